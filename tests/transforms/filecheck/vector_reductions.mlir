// RUN: mlir-lsp opt %s --lower-vector-mask --lower-vector-multi-reduction | filecheck %s
// RUN: mlir-lsp opt %s --convert-vector-to-llvm=reassociate-fp-reductions | filecheck %s --check-prefix=LLVM

// CHECK-LABEL: func.func @few_results
// CHECK-COUNT-2: vector.reduction{{ ?}}<add>
// CHECK-NEXT:    vector.from_elements
// LLVM-LABEL: func.func @few_results
// LLVM-COUNT-2: llvm.intr.vector.reduce.fadd
// LLVM:         arith.negf
func.func @few_results(%v: vector<2x8xf32>, %start: vector<2xf32>) -> vector<2xf32> {
  %sums = vector.multi_reduction <add>, %v, %start [1] : vector<2x8xf32> to vector<2xf32>
  %negated = arith.negf %sums : vector<2xf32>
  return %negated : vector<2xf32>
}

// CHECK-LABEL: func.func @few_steps
// CHECK:         arith.constant -128 : i8
// CHECK:         arith.select
// CHECK-COUNT-2: arith.maxsi {{.*}} : vector<8xi8>
func.func @few_steps(%v: vector<2x8xi8>, %start: vector<8xi8>, %mask: vector<2x8xi1>) -> vector<8xi8> {
  %most = vector.mask %mask {
    vector.multi_reduction <maxsi>, %v, %start [0] : vector<2x8xi8> to vector<8xi8>
  } : vector<2x8xi1> -> vector<8xi8>
  return %most : vector<8xi8>
}

// LLVM-LABEL: func.func @any_order
// LLVM:         llvm.intr.vector.reduce.fmul{{.*}}reassoc
func.func @any_order(%v: vector<4xf32>) -> f32 {
  %product = vector.reduction <mul>, %v : vector<4xf32> into f32
  return %product : f32
}

// RUN: mlir-lsp opt %s --convert-arith-to-llvm | filecheck %s --check-prefix=ARITH
// RUN: mlir-lsp opt %s --convert-linalg-to-loops --convert-scf-to-cf --convert-arith-to-llvm --finalize-memref-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts | filecheck %s

// ARITH: func.func @scale
// ARITH-NEXT: llvm.fmul
// ARITH-NEXT: memref.store
// ARITH-NEXT: linalg.dot

// CHECK: llvm.func @scale
// CHECK-NOT: {{arith|memref|cf|func|builtin}}.{{[a-z]}}
func.func @scale(%x: f32, %row: memref<4xf32>, %sum: memref<f32>) {
  %square = arith.mulf %x, %x : f32
  memref.store %square, %sum[] : memref<f32>
  linalg.dot ins(%row, %row : memref<4xf32>, memref<4xf32>) outs(%sum : memref<f32>)
  return
}

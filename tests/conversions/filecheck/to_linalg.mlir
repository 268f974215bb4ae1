// RUN: mlir-lsp opt %s --convert-elementwise-to-linalg --convert-tensor-to-linalg | filecheck %s
// RUN: mlir-lsp opt %s --linalg-generalize-named-ops | filecheck %s --check-prefix=GENERIC

// CHECK-LABEL: @compare
// CHECK: %[[N:.*]] = tensor.dim %a
// CHECK-NEXT: %[[E:.*]] = tensor.empty(%[[N]]) : tensor<?xi1>
// CHECK-NEXT: %r = linalg.generic {{.*}} ins(%a, %a : {{.*}}) outs(%[[E]] :
// CHECK: arith.cmpf olt, %{{.*}} : f32
func.func @compare(%a: tensor<?xf32>) -> tensor<?xi1> {
  %r = arith.cmpf olt, %a, %a : tensor<?xf32>
  return %r : tensor<?xi1>
}

// CHECK-LABEL: @pad
// CHECK-NEXT: %[[E:.*]] = tensor.empty() : tensor<7xf32>
// CHECK-NEXT: %[[F:.*]] = linalg.fill ins(%x : f32) outs(%[[E]] :
// CHECK-NEXT: %r = tensor.insert_slice %a into %[[F]][1] [4] [1]
func.func @pad(%a: tensor<4xf32>, %x: f32) -> tensor<7xf32> {
  %r = tensor.pad %a low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<7xf32>
  return %r : tensor<7xf32>
}

// GENERIC-LABEL: @named
// GENERIC-NEXT: linalg.generic {{.*}}iterator_types = ["parallel", "reduction"]{{.*}}mine
// GENERIC: arith.mulf
// GENERIC: linalg.generic {{.*}}iterator_types = ["parallel"]
// GENERIC: math.exp
func.func @named(%m: memref<2x3xf32>, %v: memref<3xf32>, %o: memref<2xf32>) {
  linalg.matvec {mine} ins(%m, %v : memref<2x3xf32>, memref<3xf32>) outs(%o : memref<2xf32>)
  linalg.map { math.exp } ins(%o : memref<2xf32>) outs(%o : memref<2xf32>)
  return
}

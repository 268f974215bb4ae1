// RUN: mlir-lsp opt %s --convert-linalg-to-loops | filecheck %s
// RUN: mlir-lsp opt %s --convert-linalg-to-affine-loops | filecheck %s --check-prefix=AFFINE
// RUN: mlir-lsp opt %s --convert-linalg-to-parallel-loops | filecheck %s --check-prefix=PARALLEL

// CHECK-LABEL: @window
// CHECK: %[[N:.*]] = memref.dim %o
// CHECK: scf.for %[[I:.*]] = %c0 to %[[N]] step %c1
// CHECK-NEXT: scf.for %[[K:.*]] = %c0 to %c3 step %c1
// CHECK-NEXT: %[[AT:.*]] = arith.addi %[[I]], %[[K]]
// CHECK-NEXT: memref.load %a[%[[AT]]]
// CHECK: memref.store %{{.*}}, %o[%[[I]]]
// AFFINE-LABEL: @window
// AFFINE: affine.for %[[I:.*]] = 0 to %
// AFFINE-NEXT: affine.for %[[K:.*]] = 0 to 3
// AFFINE-NEXT: affine.load %a[%[[I]] + %[[K]]]
// PARALLEL-LABEL: @window
// PARALLEL: scf.parallel
// PARALLEL-NEXT: scf.for
func.func @window(%a: memref<?xf32>, %k: memref<3xf32>, %o: memref<?xf32>) {
  linalg.conv_1d ins(%a, %k : memref<?xf32>, memref<3xf32>) outs(%o : memref<?xf32>)
  return
}

// AFFINE-LABEL: @no_affine_bound
// AFFINE-NOT: affine.for
// AFFINE: memref.store
func.func @no_affine_bound(%n: index, %x: f32) {
  scf.for %i = %n to %n step %n {
    %m = memref.alloca(%i) : memref<?xf32>
    linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)
  }
  return
}

// CHECK-LABEL: @parallel_in_name_only
// CHECK: scf.for %[[I:.*]] = %c0
// CHECK: arith.addi %{{.*}}, %[[I]]
// PARALLEL-LABEL: @parallel_in_name_only
// PARALLEL-NOT: scf.parallel
// PARALLEL: scf.for
func.func @parallel_in_name_only(%a: memref<4xindex>, %o: memref<index>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["parallel"]}
      ins(%a : memref<4xindex>) outs(%o : memref<index>) {
  ^bb0(%x: index, %sum: index):
    %i = linalg.index 0 : index
    %y = arith.addi %sum, %i : index
    linalg.yield %y : index
  }
  return
}

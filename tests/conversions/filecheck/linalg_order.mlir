// RUN: mlir-lsp opt %s --convert-linalg-to-loops="rows-innermost distinct-arguments" | filecheck %s

// CHECK-LABEL: @apart
// CHECK: scf.for %[[I:.*]] = %c0 to %c4
// CHECK-NEXT: scf.for %[[K:.*]] = %c0 to %c2
// CHECK-NEXT: scf.for %[[J:.*]] = %c0 to %c16
// CHECK: memref.store %{{.*}}, %c[%[[I]], %[[J]]]
func.func @apart(%a: memref<4x2xf32>, %b: memref<2x16xf32>, %c: memref<4x16xf32>) {
  linalg.matmul ins(%a, %b : memref<4x2xf32>, memref<2x16xf32>) outs(%c : memref<4x16xf32>)
  return
}

// CHECK-LABEL: @overlapping
// CHECK: scf.for %[[I:.*]] = %c0
// CHECK-NEXT: scf.for %[[J:.*]] = %c0
// CHECK-NEXT: scf.for
// CHECK: memref.store %{{.*}}, %c[%[[I]], %[[J]]]
func.func @overlapping(%a: memref<16x16xf32>, %c: memref<16x16xf32>) {
  linalg.matmul ins(%a, %c : memref<16x16xf32>, memref<16x16xf32>) outs(%c : memref<16x16xf32>)
  return
}

func.func private @note(f32)

// CHECK-LABEL: @with_effects
// CHECK: scf.for %{{.*}} = %c0 to %c16
// CHECK-NEXT: scf.for %{{.*}} = %c0 to %c2
func.func @with_effects(%a: memref<2x16xf32>, %c: memref<16xf32>) {
  linalg.generic {
    indexing_maps = [affine_map<(j, k) -> (k, j)>, affine_map<(j, k) -> (j)>],
    iterator_types = ["parallel", "reduction"]
  } ins(%a : memref<2x16xf32>) outs(%c : memref<16xf32>) {
  ^bb0(%x: f32, %sum: f32):
    func.call @note(%x) : (f32) -> ()
    linalg.yield %x : f32
  }
  return
}

// RUN: mlir-lsp opt %s --affine-loop-tile=tile-sizes=4,3 | filecheck %s

// CHECK-LABEL: @rectangle
// CHECK-NEXT: affine.for %tile_i = 0 to 8 step 4 {
// CHECK-NEXT: affine.for %tile_j = 1 to %n step 6 {
// CHECK-NEXT: affine.for %i = affine_map<(d0) -> (d0)>(%tile_i) to affine_map<(d0) -> (d0 + 4)>(%tile_i) {
// CHECK-NEXT: affine.for %j = {{.*}} to min affine_map<(d0)[s0] -> (d0 + 6, s0)>(%tile_j)[%n] step 2 {
// CHECK: } {mine = "kept"}
func.func @rectangle(%m: memref<9x?xf32>, %n: index) {
  affine.for %i = 0 to 8 {
    affine.for %j = 1 to %n step 2 {
      %x = affine.load %m[%i, %j] : memref<9x?xf32>
      affine.store %x, %m[%i + 1, %j] : memref<9x?xf32>
    } {mine = "kept"}
  }
  return
}

// CHECK-LABEL: @triangle
// CHECK: affine.for %tile_j = affine_map<(d0) -> (-d0 + 5)>(%tile_i) to 9 step 3 {
// CHECK: affine.for %j = max affine_map<(d0, d1) -> (d1, -d0 + 8)>(%i, %tile_j) to min
func.func @triangle(%m: memref<9x9xf32>, %x: f32) {
  affine.for %i = 0 to 9 {
    affine.for %j = affine_map<(d) -> (8 - d)>(%i) to 9 {
      affine.store %x, %m[%i, %j] : memref<9x9xf32>
    }
  }
  return
}

// RUN: mlir-lsp opt %s --affine-super-vectorize=virtual-vector-size=4 | filecheck %s

// The dependence spans a whole vector.
// CHECK-LABEL: @far
// CHECK-NEXT: affine.for %i = 0 to 8 step 4 {
// CHECK: %x = vector.transfer_read %m[%i], {{.*}} {in_bounds = [true]} : memref<99xi32>, vector<4xi32>
// CHECK: arith.constant dense<[0, 1, 2, 3]> : vector<4xindex>
// CHECK: arith.index_cast {{.*}} : vector<4xindex> to vector<4xi32>
// CHECK: vector.transfer_write %y
// CHECK-NEXT: } {mine}
// CHECK-NEXT: affine.for %i = 8 to 10 {
func.func @far(%m: memref<99xi32>) {
  affine.for %i = 0 to 10 {
    %x = affine.load %m[%i] : memref<99xi32>
    %k = arith.index_cast %i : index to i32
    %y = arith.addi %x, %k : i32
    affine.store %y, %m[%i + 4] : memref<99xi32>
  } {mine}
  return
}

// The inner loop carries a sum, so the outer one is taken.
// CHECK-LABEL: @rows
// CHECK-NEXT: affine.for %i = 0 to 8 step 4 {
// CHECK: affine.for %j = 0 to 8 iter_args(%sum = {{.*}}) -> (vector<4xf32>) {
// CHECK: vector.transfer_read %a[%i, %j], {{.*}} permutation_map = affine_map<(d0, d1) -> (d0)>
// CHECK-NEXT: %y = affine.load %v[%j]
// CHECK-NEXT: vector.broadcast %y : f32 to vector<4xf32>
func.func @rows(%a: memref<8x8xf32>, %v: memref<8xf32>, %out: memref<8xf32>, %zero: f32) {
  affine.for %i = 0 to 8 {
    %total = affine.for %j = 0 to 8 iter_args(%sum = %zero) -> f32 {
      %x = affine.load %a[%i, %j] : memref<8x8xf32>
      %y = affine.load %v[%j] : memref<8xf32>
      %next = math.fma %x, %y, %sum : f32
      affine.yield %next : f32
    }
    affine.store %total, %out[%i] : memref<8xf32>
  }
  return
}

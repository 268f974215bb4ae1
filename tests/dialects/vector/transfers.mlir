func.func @valid(%m: memref<?x?xf32>, %i: index, %x: f32, %t: tensor<9x9xf32>, %rows: memref<5xvector<8xf32>>, %r: vector<8xf32>, %k: vector<[8]x4xi1>, %one: vector<1xi1>) {
  %0 = vector.transfer_read %m[%i, %i], %x {in_bounds = [true, false]} : memref<?x?xf32>, vector<4x8xf32>
  %1 = vector.transfer_read %m[%i, %i], %x, %k {permutation_map = affine_map<(a, b) -> (b, 0, a)>} : memref<?x?xf32>, vector<4x2x[8]xf32>
  %2 = vector.transfer_read %m[%i, %i], %x, %one {permutation_map = affine_map<(a, b) -> (0)>} : memref<?x?xf32>, vector<8xf32>
  %3 = vector.transfer_read %rows[%i], %r : memref<5xvector<8xf32>>, vector<4x8xf32>
  %4 = vector.transfer_read %t[%i, %i], %x : tensor<9x9xf32>, vector<f32>
  %5 = vector.transfer_write %0, %t[%i, %i] : vector<4x8xf32>, tensor<9x9xf32>
  vector.transfer_write %r, %m[%i, %i] {permutation_map = affine_map<(a, b) -> (a)>} : vector<8xf32>, memref<?x?xf32>
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %x: f32) {
  %0 = vector.transfer_read %m[%i, %i], %x : memref<?x?xf32> // error[syntax]: requires two types
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %x: f32) {
  %0 = vector.transfer_read %m[%i, %i], %x : memref<?x?xf32>, f32 // error[result-type]: requires vector type
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %x: f32) {
  %0 = vector.transfer_read %m[%i, %i], %x : memref<?x?xf32>, vector<2x2x2xf32> // error[invalid-op]: expected a custom permutation_map
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %x: f32) {
  %0 = vector.transfer_read %m[%i], %x : memref<?x?xf32>, vector<8xf32> // error[arity]: requires 2 indices
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %x: f32) {
  %0 = vector.transfer_read %m[%i, %i], %x {permutation_map = affine_map<(a) -> (a)>} : memref<?x?xf32>, vector<8xf32> // error[invalid-op]: input dims
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %x: f32) {
  %0 = vector.transfer_read %m[%i, %i], %x {permutation_map = affine_map<(a, b) -> (a, b)>} : memref<?x?xf32>, vector<8xf32> // error[invalid-op]: result dims
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %x: f32) {
  %0 = vector.transfer_read %m[%i, %i], %x {permutation_map = affine_map<(a, b) -> (a + b)>} : memref<?x?xf32>, vector<8xf32> // error[invalid-op]: projected permutation_map
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %x: f32) {
  %0 = vector.transfer_read %m[%i, %i], %x {permutation_map = affine_map<(a, b) -> (a, a)>} : memref<?x?xf32>, vector<4x8xf32> // error[invalid-op]: more than once
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %x: f32) {
  %0 = vector.transfer_read %m[%i, %i], %x {in_bounds = [true]} : memref<?x?xf32>, vector<4x8xf32> // error[invalid-op]: in_bounds
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %x: f32) {
  %0 = vector.transfer_read %m[%i, %i], %x {masked = [true]} : memref<?x?xf32>, vector<8xf32> // error[invalid-op]: has been removed
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %x: f32) {
  %0 = vector.transfer_read %m[%i, %i], %x : memref<?x?xf32>, vector<3xf16> // error[type-relation]: integral multiple
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %x: f32, %k: vector<4x8xi1>) {
  %0 = vector.transfer_read %m[%i, %i], %x, %k {permutation_map = affine_map<(a, b) -> (b, a)>} : memref<?x?xf32>, vector<4x8xf32> // error[type-mismatch]: vector<8x4xi1>
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %r: vector<8xf32>) {
  vector.transfer_write %r, %m[%i, %i] {permutation_map = affine_map<(a, b) -> (0)>} : vector<8xf32>, memref<?x?xf32> // error[invalid-op]: broadcast dimensions
  return
}

// -----

func.func @f(%m: memref<5xvector<8xf32>>, %i: index, %r: vector<8xf32>, %k: vector<8xi1>) {
  vector.transfer_write %r, %m[%i], %k : vector<8xf32>, memref<5xvector<8xf32>> // error[invalid-op]: masks with vector element type
  return
}

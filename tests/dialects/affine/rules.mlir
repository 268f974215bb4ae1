func.func @f(%n: index) {
  %0 = "affine.apply"(%n) <{map = affine_map<(d0) -> (d0, d0)>}> : (index) -> index // error[invalid-op]: one value
  return
}

// -----

func.func @f(%n: index, %m: index) {
  %0 = affine.min affine_map<(d0) -> (d0)>(%n, %m) // error[arity]: but gets 2
  return
}

// -----

func.func @f(%n: index) {
  %0 = affine.max affine_map<(d0) -> ()>(%n) // error[invalid-op]: at least one result
  return
}

// -----

func.func @f(%M: memref<8x8xf32>, %n: index) {
  %0 = affine.load %M[%n] : memref<8x8xf32> // error[arity]: has rank 2, but gets 1 subscript
  return
}

// -----

func.func @f(%A: memref<?xf32>, %f: f32) {
  "affine.store"(%f, %A) <{map = affine_map<(d0) -> (d0)>}> : (f32, memref<?xf32>) -> () // error[arity]: but gets 0
  return
}

// -----

func.func @f(%A: memref<?xf32>) {
  %0 = "affine.load"(%A) <{map = affine_map<() -> (0)>}> : (memref<?xf32>) -> i32 // error[type-relation]: 'f32', not 'i32'
  return
}

// -----

func.func @f(%A: memref<?xf32>, %w: i32) {
  "affine.store"(%w, %A) <{map = affine_map<() -> (0)>}> : (i32, memref<?xf32>) -> () // error[type-relation]: value to store
  return
}

// -----

func.func @f(%A: memref<?xf32>) {
  %0 = affine.vector_load %A[0] : memref<?xf32>, vector<4xi32> // error[type-relation]: same elemental type
  return
}

// -----

func.func @f(%t: tensor<8xf32>, %n: index) {
  affine.dma_wait %t[0], %n : tensor<8xf32> // error[operand-type]: DMA tag to be of memref type
  return
}

// -----

func.func @f(%tag: memref<1xi32>, %n: index, %w: i32) {
  "affine.dma_wait"(%tag, %w, %n) {tag_map = affine_map<(d0) -> (d0)>} : (memref<1xi32>, i32, index) -> () // error[operand-type]: 'index' type
  return
}

// -----

func.func @f(%n: index) {
  %0 = affine.delinearize_index %n into (2, 2) : index // error[arity]: an index for each basis element
  return
}

// -----

func.func @f(%n: index) {
  %0:2 = affine.delinearize_index %n into (2, 0) : index, index // error[invalid-op]: non-positive
  return
}

// -----

func.func @f(%n: index) {
  %0 = affine.linearize_index [%n] by (2, 2) : index // error[arity]: a basis element for each index
  return
}

// -----

func.func @f() {
  affine.for %i = max affine_map<() -> ()>() to 8 { // error[invalid-op]: at least one result
  }
  return
}

// -----

func.func @f(%f: f32) {
  %0 = affine.for %i = 0 to 8 iter_args(%x = %f) -> f32 { // error[signature-mismatch]: the implicit 'affine.yield'
  }
  return
}

// -----

func.func @f(%w: i32, %f: f32) {
  %0 = affine.for %i = 0 to 8 iter_args(%x = %f) -> f32 {
    affine.yield %w : i32 // error[signature-mismatch]: which must get 'f32'
  }
  return
}

// -----

func.func @f(%f: f32) {
  %0 = affine.if affine_set<() : (0 == 0)>() -> f32 { // error[invalid-op]: must have an else block
    affine.yield %f : f32
  }
  return
}

// -----

func.func @f() {
  affine.parallel (%i, %j) = (0) to (8) { // error[arity]: must all match
  }
  return
}

// -----

func.func @f() {
  affine.parallel (%i) = (max()) to (8) { // error[invalid-op]: at least one result
  }
  return
}

// -----

func.func @f(%f: f32) {
  %0 = affine.parallel (%i) = (0) to (8) -> f32 { // error[invalid-op]: a reduction must be specified
    affine.yield %f : f32
  }
  return
}

// -----

func.func @f(%w: i32) {
  %0 = affine.parallel (%i) = (0) to (8) reduce ("maxs") -> i32 { // error[invalid-op]: takes a signed integer
    affine.yield %w : i32
  }
  return
}

// -----

func.func @f() {
  scf.execute_region {
    affine.yield // error[wrong-parent]: only terminates
  }
  return
}

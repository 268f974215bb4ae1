func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.subview %a[0] [1] [1] : memref<4x8xf32> to memref<1xf32> // error[arity]: expected 2 offset values, got 1
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.subview %a[0, -1] [1, 1] [1, 1] : memref<4x8xf32> to memref<1xf32> // error[invalid-op]: offsets to be non-negative
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.subview %a[0, x] [1, 1] [1, 1] : memref<4x8xf32> to memref<1xf32> // error[syntax]: SSA value or integer
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.subview %a[0, 9223372036854775808] [1, 1] [1, 1] : memref<4x8xf32> to memref<1xf32> // error[syntax]: too large
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.subview %a[1, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32> // error[result-type]: 'memref<8xf32, strided<[1], offset: 8>>' (mismatch of result layout)
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.subview %a[0, 0] [2, 8] [1, 1] : memref<4x8xf32> to memref<8xf32> // error[result-type]: size mismatch
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.subview %a[0, 0] [4, 8] [1, 1] : memref<4x8xf32> to memref<1x4x8xf32> // error[result-type]: rank to be smaller or equal
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.subview %a[0, 0] [4, 8] [1, 1] : memref<4x8xf32> to memref<4x8xi32> // error[result-type]: element type to be 'f32'
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.subview %a[0, 0] [4, 8] [1, 1] : memref<4x8xf32> to memref<4x8xf32, 1> // error[result-type]: different memory spaces
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.subview %a[0, 0] [5, 8] [1, 1] : memref<4x8xf32> to memref<5x8xf32> // error[invalid-op]: runs out-of-bounds: 4 >= 4
  return
}

// -----

#halved = affine_map<(x) -> (x floordiv 2)>
func.func @f(%a: memref<4xf32, #halved>) {
  %0 = memref.subview %a[0] [1] [1] : memref<4xf32, #halved> to memref<1xf32> // error[operand-type]: not strided
  return
}

// -----

func.func @f(%a: memref<4x8xf32>, %i: index) {
  %0 = memref.reinterpret_cast %a to offset: [0], sizes: [%i], strides: [1] : memref<4x8xf32> to memref<2xf32> // error[result-type]: size = dynamic instead of 2
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.reinterpret_cast %a to offset: [1], sizes: [2], strides: [1] : memref<4x8xf32> to memref<2xf32> // error[result-type]: offset = 1 instead of 0
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.reinterpret_cast %a to offset: [0], sizes: [2], strides: [2] : memref<4x8xf32> to memref<2xf32> // error[result-type]: stride = 2 instead of 1
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.reinterpret_cast %a to offset: [0, 0], sizes: [4, 8], strides: [8, 1] : memref<4x8xf32> to memref<4x8xf32> // error[arity]: expected 1 offset values
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.transpose %a (x, y) -> (x, x) : memref<4x8xf32> to memref<4x8xf32> // error[invalid-op]: expected a permutation map
  return
}

// -----

#halved = affine_map<(x) -> (x floordiv 2)>
func.func @f(%a: memref<4xf32, #halved>) {
  %0 = memref.transpose %a (x) -> (x) : memref<4xf32, #halved> to memref<4xf32> // error[operand-type]: strided
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.transpose %a (x) -> (x) : memref<4x8xf32> to memref<4x8xf32> // error[invalid-op]: same rank
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.transpose %a (x, y) -> (y, x) : memref<4x8xf32> to memref<8x4xf32> // error[result-type]: memref<8x4xf32, strided<[1, 8]>>
  return
}

// -----

func.func @f(%a: memref<2x2x?xf32>) {
  %0 = memref.transpose %a (x, y, z) -> (y, x, z) : memref<2x2x?xf32> to memref<2x2x?xf32> // error[result-type]: strided<[?, ?, 1]>
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.collapse_shape %a [[1, 0]] : memref<4x8xf32> into memref<32xf32> // error[invalid-op]: must be contiguous
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.collapse_shape %a [[0], [1]] : memref<4x8xf32> into memref<32xf32> // error[invalid-op]: found 2, expected 1
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.collapse_shape %a [[0, 1, 2]] : memref<4x8xf32> into memref<32xf32> // error[invalid-op]: index 2 is out of bounds
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.collapse_shape %a [[0]] : memref<4x8xf32> into memref<4xf32> // error[invalid-op]: inconsistent
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.collapse_shape %a [] : memref<4x8xf32> into memref<f32> // error[result-type]: with/from ones
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.collapse_shape %a [[0, 1]] : memref<4x8xf32> into memref<?xf32> // error[result-type]: to be 32
  return
}

// -----

func.func @f(%a: memref<4x8xf32, strided<[9, 1]>>) {
  %0 = memref.collapse_shape %a [[0, 1]] : memref<4x8xf32, strided<[9, 1]>> into memref<32xf32> // error[operand-type]: non-contiguous
  return
}

// -----

func.func @f(%a: memref<32xf32, strided<[2]>>) {
  %0 = memref.expand_shape %a [[0, 1]] output_shape [4, 8] : memref<32xf32, strided<[2]>> into memref<4x8xf32> // error[result-type]: strided<[16, 2]>
  return
}

// -----

func.func @f(%a: memref<32xf32>) {
  %0 = memref.expand_shape %a [[0, 1]] output_shape [8, 4] : memref<32xf32> into memref<4x8xf32> // error[type-relation]: at pos 0
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.expand_shape %a [[0]] output_shape [32] : memref<4x8xf32> into memref<32xf32> // error[result-type]: higher (or same) rank
  return
}

// -----

func.func @f(%a: memref<4x8xf32>, %s: memref<2xindex>) {
  %0 = memref.reshape %a(%s) : (memref<4x8xf32>, memref<2xindex>) -> memref<?xf32> // error[type-relation]: length of shape operand
  return
}

// -----

func.func @f(%a: memref<8xi8>, %i: index) {
  %0 = memref.view %a[%i][] : memref<8xi8> to memref<?xf32> // error[arity]: dynamic sizes
  return
}

// -----

func.func @f(%a: memref<8xi8>, %i: index) {
  %0 = memref.view %a[%i][] : memref<8xi8> to memref<1xf32, strided<[2]>> // error[result-type]: unsupported layout
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.cast %a : memref<4x8xf32> to memref<4x8xi32> // error[result-type]: element types differ
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.cast %a : memref<4x8xf32> to memref<*xf32, 1> // error[result-type]: memory spaces differ
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.cast %a : memref<4x8xf32> to memref<4x8xf32, strided<[8, 1], offset: 1>> // error[result-type]: offsets are 0 and 1
  return
}

// -----

func.func @f(%a: memref<1xf32>) {
  %0 = memref.cast %a : memref<1xf32> to memref<1xf32, strided<[2]>> // error[result-type]: strides in dimension 0
  return
}

// -----

func.func @f(%a: memref<*xf32>) {
  %0 = memref.cast %a : memref<*xf32> to memref<*xf32> // error[result-type]: both are unranked
  return
}

// -----

func.func @f(%a: memref<4x8xf32>) {
  %0 = memref.memory_space_cast %a : memref<4x8xf32> to memref<?x8xf32, 1> // error[result-type]: memref<4x8xf32, 1>
  return
}

func.func @f(%i: index) {
  %0 = tensor.empty(%i) : tensor<4xf32> // error[arity]: has 1, expected 0
  return
}

// -----

func.func @f(%f: f32) {
  %0 = tensor.splat %f : tensor<?xf32> // error[arity]: has 0, expected 1
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %i: index) {
  %0 = tensor.extract %a[%i] : tensor<4x8xf32> // error[arity]: incorrect number of indices
  return
}

// -----

func.func @f(%f: f32, %a: tensor<4x8xf32>) {
  %0 = tensor.insert %f into %a[] : tensor<4x8xf32> // error[arity]: incorrect number of indices
  return
}

// -----

func.func @f(%f: f32) {
  %0 = tensor.generate { // error[arity]: one body argument per dimension
    tensor.yield %f : f32
  } : tensor<4xf32>
  return
}

// -----

func.func @f(%f: f32) {
  %0 = tensor.generate {
  ^bb0(%x: i32): // error[signature-mismatch]: must be index
    tensor.yield %f : f32
  } : tensor<4xf32>
  return
}

// -----

func.func @f(%n: i32) {
  %0 = tensor.generate {
    tensor.yield %n : i32 // error[signature-mismatch]: yield type
  } : tensor<f32>
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %f: f32) {
  %0 = tensor.pad %a low[1] high[0] {
  ^bb0(%x: index):
    tensor.yield %f : f32
  } : tensor<4xf32> to tensor<4xf32> // error[result-type]: inferred type 'tensor<5xf32>'
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %f: f32) {
  %0 = tensor.pad %a low[0, 0] high[0] { // error[arity]: low and high
  ^bb0(%x: index):
    tensor.yield %f : f32
  } : tensor<4xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %f: f32) {
  %0 = tensor.pad %a low[-5] high[0] { // error[invalid-op]: negative padding
  ^bb0(%x: index):
    tensor.yield %f : f32
  } : tensor<4xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %at: tensor<3x0xindex>) {
  %0 = tensor.gather %a[%at] gather_dims([]) : (tensor<4x8xf32>, tensor<3x0xindex>) -> tensor<3x8xf32> // error[attribute-constraint]: non-empty
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %at: tensor<3x3xindex>) {
  %0 = tensor.gather %a[%at] gather_dims([0, 1, 2]) : (tensor<4x8xf32>, tensor<3x3xindex>) -> tensor<3x8xf32> // error[attribute-constraint]: overflow
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %at: tensor<3x2xindex>) {
  %0 = tensor.gather %a[%at] gather_dims([0]) : (tensor<4x8xf32>, tensor<3x2xindex>) -> tensor<3x8xf32> // error[attribute-constraint]: last dimension
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %at: tensor<3x1xindex>) {
  %0 = tensor.gather %a[%at] gather_dims([-1]) : (tensor<4x8xf32>, tensor<3x1xindex>) -> tensor<3x8xf32> // error[attribute-constraint]: non-negative
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %at: tensor<3x1xindex>) {
  %0 = tensor.gather %a[%at] gather_dims([2]) : (tensor<4x8xf32>, tensor<3x1xindex>) -> tensor<3x8xf32> // error[attribute-constraint]: smaller than
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %at: tensor<3x2xindex>) {
  %0 = tensor.gather %a[%at] gather_dims([1, 0]) : (tensor<4x8xf32>, tensor<3x2xindex>) -> tensor<3x8xf32> // error[attribute-constraint]: strictly increasing
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %at: tensor<3x1xindex>) {
  %0 = tensor.gather %a[%at] gather_dims([1]) : (tensor<4x8xf32>, tensor<3x1xindex>) -> tensor<3x8xf32> // error[result-type]: rank-reduced variant 'tensor<3x4xf32>'
  return
}

// -----

func.func @f(%a: tensor<3x8xf32>, %d: tensor<4x8xf32>, %at: tensor<3x1xindex>) {
  %0 = tensor.scatter %a into %d[%at] scatter_dims([0]) : (tensor<3x8xf32>, tensor<4x8xf32>, tensor<3x1xindex>) -> tensor<4x8xf32> // error[missing-attribute]: 'unique'
  return
}

// -----

func.func @f(%a: tensor<3x4xf32>, %d: tensor<4x8xf32>, %at: tensor<3x1xindex>) {
  %0 = tensor.scatter %a into %d[%at] scatter_dims([0]) unique : (tensor<3x4xf32>, tensor<4x8xf32>, tensor<3x1xindex>) -> tensor<4x8xf32> // error[operand-type]: source type mismatch
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>) {
  %0 = tensor.cast %a : tensor<4x8xf32> to tensor<4x8xi32> // error[result-type]: element types differ
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>) {
  %0 = tensor.cast %a : tensor<4x8xf32> to tensor<?xf32> // error[result-type]: ranks or static sizes
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>) {
  %0 = tensor.bitcast %a : tensor<4x8xf32> to tensor<4x8xi16> // error[result-type]: differ in width
  return
}

// -----

func.func @f() {
  %0 = tensor.concat dim(0) : () -> tensor<0xf32> // error[arity]: at least one input
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>) {
  %0 = tensor.concat dim(0) %a : (tensor<4x8xf32>) -> tensor<4xf32> // error[type-relation]: rank of concatenated inputs
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>) {
  %0 = tensor.concat dim(2) %a : (tensor<4x8xf32>) -> tensor<4x8xf32> // error[attribute-constraint]: less than the tensor rank
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %c: tensor<4x7xf32>) {
  %0 = tensor.concat dim(0) %a, %c : (tensor<4x8xf32>, tensor<4x7xf32>) -> tensor<?x?xf32> // error[type-relation]: non-concatenated dimension 1
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>) {
  %0 = tensor.concat dim(1) %a, %a : (tensor<4x8xf32>, tensor<4x8xf32>) -> tensor<4x8xf32> // error[result-type]: tensor<4x16xf32>
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %s: tensor<1xi32>) {
  %0 = tensor.reshape %a(%s) : (tensor<4x8xf32>, tensor<1xi32>) -> tensor<30xf32> // error[result-type]: same number of elements
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %s: tensor<1xi32>) {
  %0 = tensor.reshape %a(%s) : (tensor<4x8xf32>, tensor<1xi32>) -> tensor<32xi32> // error[result-type]: element types
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %s: tensor<?xi32>) {
  %0 = tensor.reshape %a(%s) : (tensor<4x8xf32>, tensor<?xi32>) -> tensor<32xf32> // error[type-relation]: dynamic length
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>) {
  %0 = tensor.collapse_shape %a [[0, 1], []] : tensor<4x8xf32> into tensor<32x1xf32> // error[invalid-op]: must not be empty
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>) {
  %0 = tensor.collapse_shape %a [[0, 1]] : tensor<4x8xf32> into tensor<32xi32> // error[result-type]: type to be 'tensor<32xf32>'
  return
}

// -----

func.func @f(%a: tensor<*xf32>) {
  %0 = tensor.collapse_shape %a [[0, 1]] : tensor<*xf32> into tensor<?xf32> // error[operand-type]: ranked tensor
  return
}

// -----

func.func @f(%a: tensor<?x8xf32>) {
  %0 = tensor.collapse_shape %a [[0, 1]] : tensor<?x8xf32> into tensor<32xf32> // error[result-type]: to be dynamic
  return
}

// -----

func.func @f(%a: tensor<32xf32>) {
  %0 = tensor.expand_shape %a [[0, 1]] output_shape [4] : tensor<32xf32> into tensor<4x8xf32> // error[arity]: expected 2 output_shape values
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %i: index) {
  %0 = "tensor.expand_shape"(%a, %i) {reassociation = [[0]], static_output_shape = array<i64: 4>} : (tensor<4xf32>, index) -> tensor<4xf32> // error[arity]: expected 0 dynamic output_shape values
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %i: index) {
  %0 = tensor.extract_slice %a[0, 0] [2, %i] [1, 1] : tensor<4x8xf32> to tensor<2x8xf32> // error[result-type]: tensor<2x?xf32>
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>) {
  %0 = tensor.extract_slice %a[0, 8] [1, 1] [1, 1] : tensor<4x8xf32> to tensor<f32> // error[invalid-op]: offset 1 is out-of-bounds
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %d: tensor<4x8xf32>) {
  %0 = tensor.insert_slice %a into %d[0, 0] [2, 2] [1, 1] : tensor<2xf32> into tensor<4x8xf32> // error[operand-type]: tensor<2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  tensor.parallel_insert_slice %a into %a[0] [2] [1] : tensor<2xf32> into tensor<2xf32> // error[wrong-parent]: InParallelOpInterface
  return
}

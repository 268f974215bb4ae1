func.func @f(%i: index, %j: index, %b: i1) {
  %0 = bufferization.alloc_tensor(%i) size_hint=%j {memory_space = 1} : tensor<?xf32>
  %1 = bufferization.alloc_tensor() copy(%0) : tensor<?xf32>
  %2 = bufferization.to_buffer %1 read_only : tensor<?xf32> to memref<?xf32>
  %3 = bufferization.to_tensor %2 restrict writable : memref<?xf32> to tensor<?xf32>
  %4 = bufferization.materialize_in_destination %0 in %3 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.materialize_in_destination %0 in restrict writable %2 : (tensor<?xf32>, memref<?xf32>) -> ()
  %5 = memref.alloc() {bufferization.manual_deallocation} : memref<f32>
  %6:2 = bufferization.dealloc (%5 : memref<f32>) if (%b) retain (%2, %5 : memref<?xf32>, memref<f32>)
  bufferization.dealloc
  return
}

// -----

func.func @f(%t: tensor<4xf32> {bufferization.writable = true, bufferization.access = "read", bufferization.buffer_layout = strided<[2]>}) {
  return
}

// -----

func.func @f(%i: index) {
  %0 = bufferization.alloc_tensor(%i) : tensor<*xf32> // error[arity]: expected 0
  return
}

// -----

func.func @f() {
  %0 = bufferization.alloc_tensor() : tensor<?xf32> // error[arity]: dynamic sizes
  return
}

// -----

func.func @f(%i: index, %a: tensor<?xf32>) {
  %0 = bufferization.alloc_tensor(%i) copy(%a) : tensor<?xf32> // error[arity]: not needed when copying
  return
}

// -----

func.func @f(%a: tensor<?xf32>) {
  %0 = "bufferization.alloc_tensor"(%a) {operandSegmentSizes = array<i32: 0, 1, 0>} : (tensor<?xf32>) -> tensor<4xf32> // error[result-type]: `copy` and return type
  return
}

// -----

func.func @f(%a: memref<f32>, %b: i1) {
  bufferization.dealloc (%a : memref<f32>) if (%b, %b) // error[arity]: same number of conditions
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  %0 = bufferization.to_tensor %a : memref<4xf32> to tensor<?xf32> // error[result-type]: shapes do not match
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  %0 = bufferization.to_tensor %a : tensor<4xf32> to tensor<4xf32> // error[operand-type]: like a memref
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  %0 = bufferization.to_buffer %a : tensor<4xf32> to vector<4xf32> // error[result-type]: like a memref
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %d: tensor<4xf32>) {
  bufferization.materialize_in_destination %a in %d : (tensor<4xf32>, tensor<4xf32>) -> () // error[arity]: number of tensor results
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %d: tensor<4xf32>) {
  %0 = bufferization.materialize_in_destination %a in %d : (tensor<4xf32>, tensor<4xf32>) -> tensor<?xf32> // error[result-type]: type of corresponding result
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %d: tensor<4xf32>) {
  %0 = bufferization.materialize_in_destination %a in restrict %d : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> // error[invalid-op]: 'restrict' is valid only
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %d: memref<4xf32>) {
  bufferization.materialize_in_destination %a in %d : (tensor<4xf32>, memref<4xf32>) -> () // error[invalid-op]: 'writable' must be specified
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %d: memref<5xf32>) {
  bufferization.materialize_in_destination %a in writable %d : (tensor<4xf32>, memref<5xf32>) -> () // error[type-relation]: shapes are incompatible
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %d: memref<*xf32>) {
  bufferization.materialize_in_destination %a in writable %d : (tensor<4xf32>, memref<*xf32>) -> () // error[type-relation]: shapes are incompatible
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %d: f32) {
  bufferization.materialize_in_destination %a in %d : (tensor<4xf32>, f32) -> () // error[operand-type]: 
  return
}

// -----

func.func @f() {
  %0 = arith.constant {bufferization.manual_deallocation} 0 : i32 // error[attribute-constraint]: allocation and/or free
  return
}

// -----

func.func @f() {
  %0 = arith.constant {bufferization.escape} 0 : i32 // error[attribute-constraint]: not supported as an op attribute
  return
}

// -----

func.func private @f(%t: tensor<4xf32> {bufferization.writable = 1}) { // error[attribute-constraint]: boolean
  return
}

// -----

func.func private @f(tensor<4xf32> {bufferization.writable = true}) // error[attribute-constraint]: external functions

// -----

func.func private @f(%t: tensor<4xf32> {bufferization.access = "all"}) { // error[attribute-constraint]: invalid value
  return
}

// -----

func.func private @f(%t: tensor<4xf32> {bufferization.buffer_layout = 1}) { // error[attribute-constraint]: memref layout
  return
}

// -----

func.func private @f(%t: tensor<4xf32> {bufferization.other}) { // error[attribute-constraint]: not supported
  return
}

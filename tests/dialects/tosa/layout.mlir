func.func @f(%a: tensor<2x?xf32>, %b: tensor<*xf32>, %c: tensor<3x4xf32>) {
  %r = tosa.concat %a, %b, %c {axis = 0 : i32} : (tensor<2x?xf32>, tensor<*xf32>, tensor<3x4xf32>) -> tensor<9x4xf32>
  return
}
// -----
func.func @f(%a: tensor<2x4xf32>, %b: tensor<3x4xf32>) {
  %r = tosa.concat %a, %b {axis = 0 : i32} : (tensor<2x4xf32>, tensor<3x4xf32>) -> tensor<6x4xf32> // error[result-type]: 'tensor<5x4xf32>'
  return
}
// -----
func.func @f(%a: tensor<2x4xf32>, %b: tensor<3x5xf32>) {
  %r = tosa.concat %a, %b {axis = 0 : i32} : (tensor<2x4xf32>, tensor<3x5xf32>) -> tensor<5x4xf32> // error[invalid-op]: non-axis
  return
}
// -----
func.func @f(%a: tensor<4xf32>, %c: tensor<1xf32>) {
  %b = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.pad %a, %b, %c : (tensor<4xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<6xf32> // error[result-type]: calculated=7
  return
}
// -----
func.func @f(%a: tensor<4xf32>, %c: tensor<1xf32>) {
  %b = tosa.const_shape {values = dense<[1, -3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.pad %a, %b, %c : (tensor<4xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<?xf32> // error[invalid-op]: invalid padding
  return
}
// -----
func.func @f(%a: tensor<12xf32>) {
  %b = tosa.const_shape {values = dense<[-1, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.reshape %a, %b : (tensor<12xf32>, !tosa.shape<2>) -> tensor<4x3xf32>
  return
}
// -----
func.func @f(%a: tensor<12xf32>) {
  %b = tosa.const_shape {values = dense<[5, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.reshape %a, %b : (tensor<12xf32>, !tosa.shape<2>) -> tensor<5x3xf32> // error[result-type]: cannot reshape 12
  return
}
// -----
func.func @f(%a: tensor<12xf32>) {
  %b = tosa.const_shape {values = dense<[4, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.reshape %a, %b : (tensor<12xf32>, !tosa.shape<2>) -> tensor<3x4xf32> // error[result-type]: inconsistent
  return
}
// -----
func.func @f(%a: tensor<12xf32>, %b: !tosa.shape<2>) {
  %r = tosa.reshape %a, %b : (tensor<12xf32>, !tosa.shape<2>) -> tensor<4x3xf32> // error[invalid-op]: not compile time resolvable
  return
}
// -----
func.func @f(%a: tensor<4x4xf32>) {
  %b = tosa.const_shape {values = dense<[0]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %c = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.slice %a, %b, %c : (tensor<4x4xf32>, !tosa.shape<1>, !tosa.shape<2>) -> tensor<2x2xf32> // error[operand-type]: length of start
  return
}
// -----
func.func @f(%a: tensor<4xf32>) {
  %b = tosa.const_shape {values = dense<[0]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %r = tosa.tile %a, %b : (tensor<4xf32>, !tosa.shape<1>) -> tensor<?xf32> // error[invalid-op]: positive integer
  return
}
// -----
func.func @f(%a: tensor<4xf32>) {
  %r = tosa.reverse %a {axis = -1 : i32} : (tensor<4xf32>) -> tensor<4xf32> // error[attribute-constraint]: negative
  return
}
// -----
func.func @f(%a: tensor<2x3xf32>) {
  %r = tosa.transpose %a {perms = array<i32: 1, 1>} : (tensor<2x3xf32>) -> tensor<3x2xf32> // error[attribute-constraint]: permutation
  return
}
// -----
func.func @f(%a: tensor<2x3xf32>) {
  %r = tosa.transpose %a {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<2x3xf32> // error[result-type]: 'tensor<3x2xf32>'
  return
}
// -----
func.func @f(%a: tensor<2x9x3xf32>, %b: tensor<2x4xi32>) {
  %r = tosa.gather %a, %b : (tensor<2x9x3xf32>, tensor<2x4xi32>) -> tensor<2x5x3xf32> // error[type-relation]: output dimension 1
  return
}
// -----
func.func @f(%a: tensor<2x3x3xf32>, %b: tensor<2x4xi32>, %c: tensor<2x4x3xf32>) {
  %r = tosa.scatter %a, %b, %c : (tensor<2x3x3xf32>, tensor<2x4xi32>, tensor<2x4x3xf32>) -> tensor<2x3x3xf32> // error[type-relation]: K >= W
  return
}
// -----
func.func @f() {
  %a = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %b = tosa.const_shape {values = dense<[3]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %r = tosa.add_shape %a, %b : (!tosa.shape<2>, !tosa.shape<1>) -> !tosa.shape<2> // error[type-relation]: matching ranks
  return
}
// -----
func.func @f() {
  %a = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %b = tosa.const_shape {values = dense<[3]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %r = tosa.concat_shape %a, %b : (!tosa.shape<2>, !tosa.shape<1>) -> !tosa.shape<2> // error[result-type]: to be 3
  return
}
// -----
func.func @f(%a: tensor<4xf32>) {
  %r = tosa.dim %a {axis = 1 : i32} : (tensor<4xf32>) -> !tosa.shape<1> // error[attribute-constraint]: larger than axis
  return
}
// -----
func.func @f() {
  %a = tosa.const_shape {values = dense<[1, 2, 3]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %b = "tosa.const"() {values = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %c = "tosa.const"() {values = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %r = tosa.slice_shape %a, %b, %c : (!tosa.shape<3>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<2>
  return
}
// -----
func.func @f() {
  %a = tosa.const_shape {values = dense<[1, 2, 3]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %b = "tosa.const"() {values = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %c = "tosa.const"() {values = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %r = tosa.slice_shape %a, %b, %c : (!tosa.shape<3>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<2> // error[invalid-op]: start + size
  return
}
// -----
%s = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<3> // error[result-type]: to be 2

func.func @f(%a: tensor<4x6xf32>) {
  %r = tosa.reduce_max %a {axis = 1 : i32} : (tensor<4x6xf32>) -> tensor<4x1xf32>
  return
}
// -----
func.func @f(%a: tensor<4x6xf32>) {
  %r = tosa.reduce_sum %a {axis = 2 : i32} : (tensor<4x6xf32>) -> tensor<4x1xf32> // error[attribute-constraint]: larger than axis
  return
}
// -----
func.func @f(%a: tensor<4x6xf32>) {
  %r = tosa.reduce_sum %a {axis = 1 : i32} : (tensor<4x6xf32>) -> tensor<5x1xf32> // error[result-type]: 'tensor<4x1xf32>'
  return
}
// -----
func.func @f(%a: tensor<4x6xf32>) {
  %r = tosa.argmax %a {axis = 1 : i32} : (tensor<4x6xf32>) -> tensor<6xi32> // error[result-type]: 'tensor<4xi32>'
  return
}
// -----
func.func @f(%a: tensor<4x!quant.uniform<u8:f32, 0.5>>) {
  %r = tosa.clamp %a {min_val = 3 : ui8, max_val = 200 : ui8} : (tensor<4x!quant.uniform<u8:f32, 0.5>>) -> tensor<4x!quant.uniform<u8:f32, 0.5>>
  return
}
// -----
func.func @f(%a: tensor<4xf32>) {
  %r = tosa.clamp %a {min_val = 3.0 : f32, max_val = 2.0 : f32} : (tensor<4xf32>) -> tensor<4xf32> // error[attribute-constraint]: min_val <= max_val
  return
}
// -----
func.func @f(%a: tensor<4xf32>) {
  %r = tosa.clamp %a {min_val = 1.0 : f16, max_val = 2.0 : f32} : (tensor<4xf32>) -> tensor<4xf32> // error[attribute-constraint]: incompatible
  return
}
// -----
func.func @f(%a: tensor<4xi8>, %b: tensor<1xi8>, %c: tensor<1xi8>) {
  %r = tosa.mul %a, %b, %c : (tensor<4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4xi32>
  return
}
// -----
func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %c: tensor<1xi8>) {
  %r = tosa.mul %a, %b, %c : (tensor<4xi32>, tensor<4xi32>, tensor<1xi8>) -> tensor<4xi8> // error[result-type]: narrower
  return
}
// -----
func.func @f(%a: tensor<4xf32>, %b: tensor<3xf32>, %c: tensor<1xi8>) {
  %r = tosa.mul %a, %b, %c : (tensor<4xf32>, tensor<3xf32>, tensor<1xi8>) -> tensor<4xf32> // error[type-relation]: broadcast-compatible
  return
}
// -----
func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>) {
  %c = "tosa.const"() {values = dense<2> : tensor<1xi8>} : () -> tensor<1xi8>
  %r = tosa.mul %a, %b, %c : (tensor<4xf32>, tensor<4xf32>, tensor<1xi8>) -> tensor<4xf32> // error[invalid-op]: shift to be 0
  return
}
// -----
func.func @f(%a: tensor<4xf32>, %b: tensor<1xf32>, %c: tensor<1xf32>) {
  %r = tosa.negate %a, %b, %c : (tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<5xf32> // error[result-type]: same shape
  return
}
// -----
func.func @f(%a: tensor<4xi8>, %b: tensor<256xi8>) {
  %r = tosa.table %a, %b : (tensor<4xi8>, tensor<256xi8>) -> tensor<5xi8> // error[result-type]: doesn't match
  return
}
// -----
func.func @f(%a: tensor<1x2x2x!quant.uniform<i8:f32, 0.5>>, %b: tensor<1x2x2xi8>, %c: tensor<1xi8>, %d: tensor<1xi8>) {
  %r = tosa.matmul %a, %b, %c, %d : (tensor<1x2x2x!quant.uniform<i8:f32, 0.5>>, tensor<1x2x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2xi32> // error[type-relation]: both quantized
  return
}
// -----
func.func @f(%a: tensor<4xi16>, %b: tensor<1xi32>, %c: tensor<1xi8>, %e: tensor<1xi8>) {
  %d = "tosa.const"() {values = dense<32768> : tensor<1xi16>} : () -> tensor<1xi16>
  %r = tosa.rescale %a, %b, %c, %d, %e {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = true, output_unsigned = false} : (tensor<4xi16>, tensor<1xi32>, tensor<1xi8>, tensor<1xi16>, tensor<1xi8>) -> tensor<4xi8>
  return
}
// -----
func.func @f(%a: tensor<4xi16>, %b: tensor<1xi32>, %c: tensor<1xi8>, %e: tensor<1xi8>) {
  %d = "tosa.const"() {values = dense<7> : tensor<1xi16>} : () -> tensor<1xi16>
  %r = tosa.rescale %a, %b, %c, %d, %e {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<4xi16>, tensor<1xi32>, tensor<1xi8>, tensor<1xi16>, tensor<1xi8>) -> tensor<4xi8> // error[invalid-op]: input_zp of 0
  return
}
// -----
func.func @f(%a: tensor<4xi8>, %b: tensor<1xi32>, %c: tensor<1xi8>, %d: tensor<1xi8>, %e: tensor<1xi8>) {
  %r = tosa.rescale %a, %b, %c, %d, %e {scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<4xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4xi8> // error[operand-type]: i16 element type
  return
}
// -----
func.func @f(%a: tensor<4xi8>, %b: tensor<4xi32>, %c: tensor<1xi8>, %d: tensor<1xi8>, %e: tensor<1xi8>) {
  %r = tosa.rescale %a, %b, %c, %d, %e {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<4xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4xi8> // error[operand-type]: for multiplier input
  return
}
// -----
func.func @f(%a: tensor<1x4x6xf32>) {
  %r:2 = tosa.rfft2d %a : (tensor<1x4x6xf32>) -> (tensor<1x4x4xf32>, tensor<1x4x4xf32>) // error[operand-type]: power of two
  return
}
// -----
func.func @f(%a: tensor<1x4x8xf32>) {
  %r:2 = tosa.rfft2d %a : (tensor<1x4x8xf32>) -> (tensor<1x4x4xf32>, tensor<1x4x4xf32>) // error[result-type]: = 5
  return
}
// -----
func.func @f(%a: tensor<2x64xf32>) {
  %r:2 = tosa.cast_to_block_scaled %a {block_size = BLOCK_SIZE_32} : (tensor<2x64xf32>) -> (tensor<2x64xf4E2M1FN>, tensor<2x2xf8E8M0FNU>)
  return
}
// -----
func.func @f(%a: tensor<2x64xf4E2M1FN>, %b: tensor<2x3xf8E8M0FNU>) {
  %r = tosa.cast_from_block_scaled %a, %b {block_size = BLOCK_SIZE_32} : (tensor<2x64xf4E2M1FN>, tensor<2x3xf8E8M0FNU>) -> tensor<2x64xf32> // error[type-relation]: 64 / 32
  return
}
// -----
func.func @f(%a: tensor<3x2x32xf8E5M2>, %b: tensor<3x2x1xf8E8M0FNU>, %c: tensor<1x5x32xf8E5M2>, %d: tensor<1x5x1xf8E8M0FNU>) {
  %r = tosa.matmul_t_block_scaled %a, %b, %c, %d {block_size = BLOCK_SIZE_32} : (tensor<3x2x32xf8E5M2>, tensor<3x2x1xf8E8M0FNU>, tensor<1x5x32xf8E5M2>, tensor<1x5x1xf8E8M0FNU>) -> tensor<3x2x5xf32>
  return
}
// -----
func.func @f(%a: tensor<3x2x32xf8E5M2>, %b: tensor<3x2x1xf8E8M0FNU>, %c: tensor<2x5x32xf8E5M2>, %d: tensor<2x5x1xf8E8M0FNU>) {
  %r = tosa.matmul_t_block_scaled %a, %b, %c, %d {block_size = BLOCK_SIZE_32} : (tensor<3x2x32xf8E5M2>, tensor<3x2x1xf8E8M0FNU>, tensor<2x5x32xf8E5M2>, tensor<2x5x1xf8E8M0FNU>) -> tensor<3x2x5xf32> // error[type-relation]: D=2
  return
}

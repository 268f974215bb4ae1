func.func @f(%a: tensor<1x9x9x3xf32>, %b: tensor<5x3x3x3xf32>, %c: tensor<5xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %r = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32} : (tensor<1x9x9x3xf32>, tensor<5x3x3x3xf32>, tensor<5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x7x?x5xf32>
  return
}
// -----
func.func @f(%a: tensor<1x9x9x3xf32>, %b: tensor<5x3x3x3xf32>, %c: tensor<5xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %r = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32} : (tensor<1x9x9x3xf32>, tensor<5x3x3x3xf32>, tensor<5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x7x9x5xf32> // error[result-type]: calculated=7
  return
}
// -----
func.func @f(%a: tensor<1x9x9x3xf32>, %b: tensor<5x3x3x3xf32>, %c: tensor<5xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %r = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 4, 1>, dilation = array<i64: 1, 1>, acc_type = f32} : (tensor<1x9x9x3xf32>, tensor<5x3x3x3xf32>, tensor<5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x7x5xf32> // error[invalid-op]: wholly divisible
  return
}
// -----
func.func @f(%a: tensor<1x9x9x3xf32>, %b: tensor<5x3x3x3xf32>, %c: tensor<5xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %r = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 0, 1>, dilation = array<i64: 1, 1>, acc_type = f32} : (tensor<1x9x9x3xf32>, tensor<5x3x3x3xf32>, tensor<5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x7x7x5xf32> // error[attribute-constraint]: stride values
  return
}
// -----
func.func @f(%a: tensor<1x9x9x3xf32>, %b: tensor<5x3x3x3xf32>, %c: tensor<5xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %r = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f16} : (tensor<1x9x9x3xf32>, tensor<5x3x3x3xf32>, tensor<5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x7x7x5xf32> // error[attribute-constraint]: accumulator type
  return
}
// -----
func.func @f(%a: tensor<1x9x9x3xf32>, %b: tensor<5x3x3x3xf32>, %c: tensor<5xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %r = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32} : (tensor<1x9x9x3xf32>, tensor<5x3x3x3xf32>, tensor<5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x7x7x6xf32> // error[type-relation]: bias channels
  return
}
// -----
func.func @f(%a: tensor<1x9x9x3xf32>, %b: tensor<5x3x3x3xf32>, %c: tensor<5xf32>, %d: tensor<1xf16>, %e: tensor<1xf32>) {
  %r = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32} : (tensor<1x9x9x3xf32>, tensor<5x3x3x3xf32>, tensor<5xf32>, tensor<1xf16>, tensor<1xf32>) -> tensor<1x7x7x5xf32> // error[type-relation]: zero point
  return
}
// -----
func.func @f(%a: tensor<1x9x9x3xf32>, %b: tensor<5x3x3x3xf32>, %c: tensor<5xf32>, %d: tensor<1xf32>) {
  %e = "tosa.const"() {values = dense<2.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %r = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32} : (tensor<1x9x9x3xf32>, tensor<5x3x3x3xf32>, tensor<5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x7x7x5xf32> // error[invalid-op]: weight zero point must be zero
  return
}
// -----
func.func @f(%a: tensor<1x9x9x3xf32>, %b: tensor<2x4x3x1xf32>, %c: tensor<3xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %r = tosa.depthwise_conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32} : (tensor<1x9x9x3xf32>, tensor<2x4x3x1xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x8x6x3xf32>
  return
}
// -----
func.func @f(%a: tensor<1x9x9x3xf32>, %b: tensor<5x3x3x3xf32>, %c: tensor<5xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %r = tosa.transpose_conv2d %a, %b, %c, %d, %e {out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>, acc_type = f32} : (tensor<1x9x9x3xf32>, tensor<5x3x3x3xf32>, tensor<5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x19x19x5xf32>
  return
}
// -----
func.func @f(%a: tensor<1x9x9x3xf32>, %b: tensor<5x3x3x3xf32>, %c: tensor<5xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %r = tosa.transpose_conv2d %a, %b, %c, %d, %e {out_pad = array<i64: 1, 0, 0, 0>, stride = array<i64: 2, 2>, acc_type = f32} : (tensor<1x9x9x3xf32>, tensor<5x3x3x3xf32>, tensor<5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x19x19x5xf32> // error[result-type]: calculated=20
  return
}
// -----
func.func @f(%a: tensor<1x9x9x3xf32>, %b: tensor<5x3x3x3xf32>, %c: tensor<5xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %r = tosa.transpose_conv2d %a, %b, %c, %d, %e {out_pad = array<i64: -3, 0, 0, 0>, stride = array<i64: 2, 2>, acc_type = f32} : (tensor<1x9x9x3xf32>, tensor<5x3x3x3xf32>, tensor<5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x16x19x5xf32> // error[invalid-op]: out_pad > -3
  return
}
// -----
func.func @f(%a: tensor<1x6x6x2xf32>) {
  %r = tosa.max_pool2d %a {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, nan_mode = IGNORE} : (tensor<1x6x6x2xf32>) -> tensor<1x3x3x2xf32>
  return
}
// -----
func.func @f(%a: tensor<1x6x6x2xf32>) {
  %r = tosa.max_pool2d %a {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 2, 0, 0, 0>} : (tensor<1x6x6x2xf32>) -> tensor<1x4x3x2xf32> // error[invalid-op]: less than the height
  return
}
// -----
func.func @f(%a: tensor<1x6x6x2xi8>, %b: tensor<1xi8>, %c: tensor<1xi8>) {
  %r = tosa.avg_pool2d %a, %b, %c {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, acc_type = f32} : (tensor<1x6x6x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x3x3x2xi8> // error[attribute-constraint]: is not i32
  return
}
// -----
func.func @f(%a: tensor<1x3x3x2xf32>) {
  %b = tosa.const_shape {values = dense<[2, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %d = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %a, %b, %c, %d {mode = BILINEAR} : (tensor<1x3x3x2xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x5x5x2xf32>
  return
}
// -----
func.func @f(%a: tensor<1x3x3x2xf32>) {
  %b = tosa.const_shape {values = dense<[2, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %d = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %a, %b, %c, %d {mode = BILINEAR} : (tensor<1x3x3x2xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x6x5x2xf32> // error[result-type]: calculated=5
  return
}
// -----
func.func @f(%a: tensor<1x3x3x2xf32>) {
  %b = tosa.const_shape {values = dense<[2, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %d = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %a, %b, %c, %d {mode = CUBIC} : (tensor<1x3x3x2xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x5x5x2xf32> // error[attribute-constraint]: invalid mode value
  return
}

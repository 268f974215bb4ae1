func.func private @f(!quant.any<u4>)
// -----
func.func private @f(!quant.any<i8<-7:7>:bf16>)
// -----
func.func private @f(!quant.calibrated<f32<-0.5:1.5>>)
// -----
func.func private @f(!quant.uniform<ui8<1:255>:f16, 0.125:9>)
// -----
func.func @f(%a: tensor<3x2xf32>) {
  %r = quant.qcast %a : tensor<3x2xf32> to tensor<3x2x!quant.uniform<i8:f32:1, {0.5, 0.25:3}>>
  return
}
// -----
func.func @f(%a: tensor<1x4x!quant.uniform<i8:f32:{1:2}, {{0.1, 0.2:-1}}>>) {
  %r = quant.scast %a : tensor<1x4x!quant.uniform<i8:f32:{1:2}, {{0.1, 0.2:-1}}>> to tensor<1x4xi8>
  return
}
// -----
func.func private @f(!quant.linear<i8>) // error[unknown-type]: linear
// -----
func.func private @f(!quant.any<b8>) // error[invalid-type]: prefix
// -----
func.func private @f(!quant.any<i40>) // error[invalid-type]: size: 40
// -----
func.func private @f(!quant.any<u4<0:16>>) // error[invalid-type]: maximum: 16
// -----
func.func private @f(!quant.any<i4<3:3>>) // error[invalid-type]: (3:3)
// -----
func.func private @f(!quant.uniform<i8:f16, 1.0e6>) // error[invalid-type]: out of expressed type range
// -----
func.func private @f(!quant.uniform<i8:f32>) // error[syntax]: expected ','
// -----
func.func private @f(!quant.uniform<i8:f32:{0:0}, {1.0}>) // error[invalid-type]: block size
// -----
func.func private @f(!quant.uniform<i8:f32:{0:1}, {{1.0}, 2.0}>) // error[invalid-type]: not consistent
// -----
func.func private @f(!quant.calibrated<f32<2.0:1.0>>) // error[invalid-type]: min and max
// -----
func.func @f(%a: !quant.uniform<i8:f32, 0.5>) {
  %r = quant.dcast %a : !quant.uniform<i8:f32, 0.5> to f16 // error[type-relation]: expressed type
  return
}
// -----
func.func @f(%a: i16) {
  %r = quant.scast %a : i16 to !quant.uniform<i8:f32, 0.5> // error[type-relation]: storage type
  return
}
// -----
func.func @f(%a: f32) {
  %r = quant.qcast %a : f32 to !quant.uniform<i8:f32:1, {0.5, 0.25:3}> // error[type-relation]: scalar types
  return
}
// -----
func.func @f(%a: tensor<3x3xf32>) {
  %r = quant.qcast %a : tensor<3x3xf32> to tensor<3x3x!quant.uniform<i8:f32:1, {0.5, 0.25:3}>> // error[type-relation]: number of scales
  return
}
// -----
func.func @f(%a: tensor<1x5xf32>) {
  %r = quant.qcast %a : tensor<1x5xf32> to tensor<1x5x!quant.uniform<i8:f32:{1:2}, {{0.1, 0.2:-1}}>> // error[type-relation]: divisible
  return
}
// -----
func.func @f(%a: tensor<1x6xf32>) {
  %r = quant.qcast %a : tensor<1x6xf32> to tensor<1x6x!quant.uniform<i8:f32:{1:2}, {{0.1, 0.2:-1}}>> // error[type-relation]: number of blocks
  return
}

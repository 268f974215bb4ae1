spirv.module Logical GLSL450 {
  spirv.GlobalVariable @data bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.array<4 x f32, stride=4> [0])>, Uniform>
  spirv.func @copy(%from: !spirv.ptr<f32, Input>) -> f32 "None" {
    %slot = spirv.Variable : !spirv.ptr<f32, Function>
    %x = spirv.Load "Input" %from ["Aligned", 4] : f32
    spirv.Store "Function" %slot, %x : f32
    spirv.ReturnValue %x : f32
  }
}
// -----
func.func private @empty(!spirv.array<0 x f32>) // error[invalid-type]: greater than 0
// -----
func.func @past_the_end(%a: !spirv.array<2 x f32>) {
  %x = spirv.CompositeExtract %a[2 : i32] : !spirv.array<2 x f32> // error[invalid-op]: out of bounds
  return
}
// -----
func.func @wider(%a: f32) {
  %x = spirv.Bitcast %a : f32 to i64 // error[invalid-op]: bitwidth
  return
}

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
spirv.module @shader Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.SpecConstant @size spec_id(3) = 8 : i32
  spirv.SpecConstantComposite @pair (@size, @size) : vector<2xi32>
  spirv.GlobalVariable @count initializer(@size) : !spirv.ptr<i32, Private>
  spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  spirv.func @main() "DontInline" {
    %0 = spirv.mlir.addressof @count : !spirv.ptr<i32, Private>
    %1 = spirv.mlir.referenceof @size : i32
    %go = spirv.Constant true
    spirv.mlir.loop control(Unroll) {
      spirv.Branch ^header
    ^header:
      spirv.BranchConditional %go [1, 2], ^next, ^merge
    ^next:
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    spirv.mlir.selection {
      spirv.Switch %1 : i32, [default: ^merge, 1: ^case(%1 : i32)]
    ^case(%n: i32):
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @id
  spirv.ExecutionMode @main "LocalSize", 8, 1, 1
}
// -----
func.func @f() {
  spirv.mlir.selection { // error[invalid-op]: merge block
    spirv.Return
  }
  return
}
// -----
func.func @f() {
  spirv.mlir.loop { // error[invalid-op]: loop header block
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  return
}
// -----
func.func @f(%b: i1) {
  spirv.BranchConditional %b [0, 0], ^next, ^next // error[invalid-op]: both be zero
^next:
  return
}
// -----
func.func @f() {
  spirv.ExecutionMode @f "ContractionOff" // error[wrong-parent]: module-like
  return
}
// -----
func.func private @f(!spirv.array<0 x f32>) // error[invalid-type]: greater than 0
// -----
func.func private @f(!spirv.matrix<2 x f32>) // error[invalid-type]: vector
// -----
func.func private @f(!spirv.ptr<f32, Elsewhere>) // error[invalid-attribute]: Elsewhere
// -----
func.func private @f() attributes {spirv.other} // error[attribute-constraint]: unsupported 'spirv.other'
// -----
func.func private @f() attributes {a = #spirv.vce<v1.0, [Flying], []>} // error[invalid-attribute]: Flying
// -----
func.func private @f(i32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, )>}) // error[syntax]: missing binding
// -----
spirv.module Logical Unheard {} // error[invalid-attribute]: invalid memory_model
// -----
spirv.module Logical GLSL450 { // error[invalid-op]: only contain spirv
  func.func private @f()
}
// -----
spirv.module Logical GLSL450 {
  spirv.func @f() "None" // error[invalid-op]: Import
}
// -----
spirv.module Logical GLSL450 {
  spirv.func @f() -> i32 "None" {
    spirv.Return // error[signature-mismatch]: returns
  }
}
// -----
spirv.module Logical GLSL450 {
  spirv.EntryPoint "Vertex" @gone // error[undefined-symbol]: gone
}
// -----
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @g : !spirv.ptr<f32, Function> // error[invalid-op]: storage class cannot be
}
// -----
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @g initializer(@gone) : !spirv.ptr<i32, Workgroup> // error[undefined-symbol]: gone
}
// -----
spirv.module Logical GLSL450 {
  spirv.SpecConstant @c spec_id(-1) = 1 : i32 // error[invalid-op]: negative
}
// -----
spirv.module Logical GLSL450 {
  spirv.SpecConstant @c = 1 : i32
  spirv.SpecConstantComposite @d (@c) : vector<2xi32> // error[invalid-op]: needs 2 constituents
}
// -----
spirv.module Logical GLSL450 {
  spirv.SpecConstant @c = 1 : i32
  spirv.func @f() "None" {
    %0 = spirv.mlir.referenceof @c : f32 // error[signature-mismatch]: result type mismatch
    spirv.Return
  }
}

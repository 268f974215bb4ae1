func.func @memory(%f: f32, %i: i32, %p: !spirv.ptr<f32, Function>, %q: !spirv.ptr<i32, Workgroup>, %ps: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>) {
  %one = spirv.Constant 1 : i32
  %0 = spirv.Variable init(%one) : !spirv.ptr<i32, Function>
  %1 = spirv.Load "Function" %p ["Volatile|Aligned", 4] : f32
  spirv.Store "Function" %p, %f ["Volatile"] : f32
  spirv.CopyMemory "Function" %0, "Workgroup" %q ["Aligned", 4], ["Volatile"] : i32
  %2 = spirv.AccessChain %ps[%one] : !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, i32 -> !spirv.ptr<i32, Function>
  %3 = spirv.AtomicIAdd <Device> <Acquire> %q, %i : !spirv.ptr<i32, Workgroup>
  spirv.INTEL.SubgroupBlockWrite "Workgroup" %q, %i : i32
  return
}
// -----
func.func @images(%im2: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Unknown>, %f: f32, %v: vector<2xf32>, %c: vector<2xi32>, %im: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, %si: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>) {
  %0 = spirv.ImageQuerySize %im2 : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Unknown> -> vector<2xi32>
  %1 = spirv.ImageFetch %im, %c : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, vector<2xi32> -> vector<4xf32>
  %2 = spirv.ImageSampleExplicitLod %si, %v ["Lod"], %f : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, f32 -> vector<4xf32>
  return
}
// -----
func.func @f(%p: !spirv.ptr<f32, Function>) {
  %0 = spirv.Load "Nowhere" %p : f32 // error[invalid-attribute]: invalid storage_class
  return
}
// -----
func.func @f(%p: !spirv.ptr<f32, Function>) {
  %0 = spirv.Load "Function" %p ["Aligned"] : f32 // error[syntax]: expected ','
  return
}
// -----
func.func @f(%p: !spirv.ptr<f32, Function>) {
  %0 = "spirv.Load"(%p) : (!spirv.ptr<f32, Function>) -> i32 // error[invalid-op]: pointee type mismatch
  return
}
// -----
func.func @f(%p: !spirv.ptr<f32, Function>) {
  %0 = spirv.Load "Function" %p {alignment = 4 : i32} : f32 // error[invalid-op]: invalid alignment
  return
}
// -----
func.func @f() {
  %0 = spirv.Variable : f32 // error[invalid-type]: expected spirv.ptr
  return
}
// -----
func.func @f() {
  %0 = spirv.Variable : !spirv.ptr<i32, Workgroup> // error[invalid-op]: function-level variables
  return
}
// -----
func.func @f() {
  %0 = spirv.Variable bind(0, 1) : !spirv.ptr<f32, Function> // error[invalid-op]: descriptor_set
  return
}
// -----
func.func @f(%f: f32) {
  %0 = spirv.Variable init(%f) : !spirv.ptr<f32, Function> // error[invalid-op]: initializer must be
  return
}
// -----
func.func @f() {
  %0 = spirv.Variable : !spirv.ptr<!spirv.ptr<f32, PhysicalStorageBuffer>, Function> // error[invalid-op]: AliasedPointer
  return
}
// -----
func.func @f(%i: i32, %ps: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>) {
  %0 = spirv.AccessChain %ps[%i] : !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, i32 -> !spirv.ptr<f32, Function> // error[invalid-op]: integer spirv.Constant
  return
}
// -----
func.func @f(%ps: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>) {
  %n = spirv.Constant 1 : i32
  %0 = spirv.AccessChain %ps[%n] : !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, i32 -> !spirv.ptr<f32, Function> // error[invalid-op]: result type mismatch
  return
}
// -----
func.func @f(%q: !spirv.ptr<i32, Workgroup>) {
  %0 = spirv.AtomicIIncrement <Device> <Acquire|Release> %q : !spirv.ptr<i32, Workgroup> // error[invalid-op]: at most one
  return
}
// -----
func.func @f(%p: !spirv.ptr<f32, Function>) {
  %0 = spirv.PtrCastToGeneric %p : !spirv.ptr<f32, Function> to !spirv.ptr<f32, Function> // error[invalid-op]: Generic
  return
}
// -----
func.func @f(%i: i32, %ps: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>) {
  %0 = spirv.KHR.CooperativeMatrixLoad %ps, %i, <RowMajor> : !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, i32 -> !spirv.coopmatrix<8x16xf32, Subgroup, MatrixA> // error[invalid-op]: scalar or vector
  return
}
// -----
func.func @f(%im: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>) {
  %0 = spirv.ImageQuerySize %im : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown> -> vector<2xi32> // error[invalid-op]: multisampled or unsampled
  return
}
// -----
func.func @f(%im: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, %c: vector<2xi32>) {
  %0 = spirv.ImageRead %im, %c : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, vector<2xi32> -> vector<4xf32> // error[invalid-op]: NoSampler
  return
}
// -----
func.func @f(%f: f32, %v: vector<2xf32>, %si: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>) {
  %0 = spirv.ImageSampleImplicitLod %si, %v ["Lod"], %f : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, f32 -> vector<4xf32> // error[invalid-op]: only valid with
  return
}
// -----
func.func @f(%i: i32, %v: vector<2xf32>, %si: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>) {
  %0 = spirv.ImageSampleExplicitLod %si, %v ["Lod"], %i : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, i32 -> vector<4xf32> // error[invalid-op]: floating-point
  return
}

func.func @values(%f: f32, %i: i32, %v: vector<2xf32>, %w: vector<4xi32>, %m: !spirv.matrix<3 x vector<2xf32>>, %s: !spirv.struct<(f32, i32)>) {
  %0 = spirv.Constant true
  %1 = spirv.Constant dense<[1, 2]> : tensor<2xi32> : !spirv.array<2 x i32>
  %2 = spirv.Constant [1.0 : f32, 2.0 : f32] : !spirv.array<2 x f32>
  %3 = spirv.CompositeExtract %m[2 : i32, 1 : i32] : !spirv.matrix<3 x vector<2xf32>>
  %4 = spirv.CompositeInsert %i, %s[1 : i32] : i32 into !spirv.struct<(f32, i32)>
  %5 = spirv.CompositeConstruct %v, %f : (vector<2xf32>, f32) -> vector<3xf32>
  %6 = spirv.GL.FClamp %f, %f, %f : f32
  %7 = spirv.IAddCarry %i, %i : !spirv.struct<(i32, i32)>
  %8 = spirv.Transpose %m : !spirv.matrix<3 x vector<2xf32>> -> !spirv.matrix<2 x vector<3xf32>>
  %9 = spirv.VectorShuffle [3 : i32, 0 : i32] %v, %v : vector<2xf32>, vector<2xf32> -> vector<2xf32>
  %10 = spirv.SDot %i, %i, <PackedVectorFormat4x8Bit> : i32 -> i32
  %11 = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %i : i32 -> i32
  return
}
// -----
func.func @f() {
  %0 = spirv.Constant [1 : i32] : !spirv.array<1 x f32> // error[invalid-op]: value type mismatch
  return
}
// -----
func.func @f() {
  %0 = spirv.Constant dense<1> : tensor<3xi32> : !spirv.array<2 x i32> // error[invalid-op]: 2 elements
  return
}
// -----
func.func @f(%s: !spirv.struct<(f32, i32)>) {
  %0 = spirv.CompositeExtract %s[2 : i32] : !spirv.struct<(f32, i32)> // error[invalid-op]: out of bounds
  return
}
// -----
func.func @f(%f: f32, %s: !spirv.struct<(f32, i32)>) {
  %0 = spirv.CompositeInsert %f, %s[1 : i32] : f32 into !spirv.struct<(f32, i32)> // error[invalid-op]: object type mismatch
  return
}
// -----
func.func @f(%v: vector<2xf32>) {
  %0 = spirv.CompositeConstruct %v, %v : (vector<2xf32>, vector<2xf32>) -> vector<3xf32> // error[invalid-op]: incorrect number of operands
  return
}
// -----
func.func @f(%v: vector<2xf32>) {
  %0 = spirv.VectorShuffle [4 : i32, 0 : i32] %v, %v : vector<2xf32>, vector<2xf32> -> vector<2xf32> // error[invalid-op]: out of range
  return
}
// -----
func.func @f(%f: f32) {
  %0 = spirv.Bitcast %f : f32 to i64 // error[invalid-op]: bitwidth
  return
}
// -----
func.func @f(%f: f32) {
  %0 = spirv.Bitcast %f : f32 to f32 // error[invalid-op]: must be different
  return
}
// -----
func.func @f(%f: f32) {
  %0 = spirv.FConvert %f : f32 to f32 // error[invalid-op]: different bit widths
  return
}
// -----
func.func @f(%f: f32, %c: vector<2xi32>) {
  %0 = spirv.GL.Ldexp %f : f32, %c : vector<2xi32> -> f32 // error[invalid-op]: same number of elements
  return
}
// -----
func.func @f(%f: f32) {
  %0 = spirv.GL.FrexpStruct %f : f32 -> !spirv.struct<(f32, i64)> // error[invalid-op]: 32 bit
  return
}
// -----
func.func @f(%i: i32) {
  %0 = spirv.SDot %i, %i : i32 -> i32 // error[invalid-op]: Packed Vector Format
  return
}
// -----
func.func @f(%w: vector<4xi32>) {
  %0 = spirv.SDot %w, %w : vector<4xi32> -> i32 // error[invalid-op]: insufficient bit-width
  return
}
// -----
func.func @f(%f: f32, %v: vector<2xf32>) {
  %0 = spirv.VectorTimesScalar %v, %f : (vector<2xf32>, f32) -> vector<3xf32> // error[invalid-op]: result type mismatch
  return
}
// -----
func.func @f(%m: !spirv.matrix<3 x vector<2xf32>>) {
  %0 = spirv.Transpose %m : !spirv.matrix<3 x vector<2xf32>> -> !spirv.matrix<3 x vector<2xf32>> // error[invalid-op]: size mismatch
  return
}
// -----
func.func @f(%v: vector<2xf32>, %m: !spirv.matrix<3 x vector<2xf32>>) {
  %0 = spirv.MatrixTimesVector %m, %v : !spirv.matrix<3 x vector<2xf32>>, vector<2xf32> -> vector<2xf32> // error[invalid-op]: size mismatch
  return
}
// -----
func.func @f(%ca: !spirv.coopmatrix<8x16xf32, Subgroup, MatrixA>) {
  %0 = spirv.KHR.CooperativeMatrixMulAdd %ca, %ca, %ca : !spirv.coopmatrix<8x16xf32, Subgroup, MatrixA>, !spirv.coopmatrix<8x16xf32, Subgroup, MatrixA> -> !spirv.coopmatrix<8x16xf32, Subgroup, MatrixA> // error[invalid-op]: size mismatch
  return
}
// -----
func.func @f() {
  %0 = spirv.GroupNonUniformElect <Device> : i1 // error[invalid-op]: Workgroup
  return
}
// -----
func.func @f(%b: i1) {
  %0 = spirv.GroupNonUniformAll <Device> %b : i1 // error[type-relation]: execution_scope
  return
}
// -----
func.func @f(%w: vector<4xi32>) {
  %0 = spirv.GroupNonUniformBallotBitCount <Workgroup> <Reduce> %w : vector<4xi32> -> i32 // error[type-relation]: execution_scope
  return
}
// -----
func.func @f(%f: f32, %w: vector<4xi32>) {
  %0 = spirv.GroupBroadcast <Subgroup> %f, %w : f32, vector<4xi32> // error[invalid-op]: 2 or 3 components
  return
}
// -----
func.func @f(%i: i32) {
  %0 = spirv.GroupNonUniformIAdd <Subgroup> <ClusteredReduce> %i : i32 -> i32 // error[invalid-op]: cluster size operand must be provided
  return
}
// -----
func.func @f(%i: i32) {
  %0 = spirv.GroupNonUniformIAdd <Subgroup> <ClusteredReduce> %i cluster_size(%i) : i32, i32 -> i32 // error[invalid-op]: from a constant
  return
}
// -----
func.func @f(%i: i32) {
  %n = spirv.Constant 3 : i32
  %0 = spirv.GroupNonUniformIAdd <Subgroup> <ClusteredReduce> %i cluster_size(%n) : i32, i32 -> i32 // error[invalid-op]: power of two
  return
}

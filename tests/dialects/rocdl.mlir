llvm.func @f(%r: vector<4xi32>, %n: i32) {
  %0 = rocdl.raw.buffer.load %r, %n, %n, %n : f32
  rocdl.raw.buffer.atomic.fadd %0, %r, %n, %n, %n : f32
  llvm.return
}
// -----
llvm.func @f(%r: vector<4xi32>, %n: i32) {
  rocdl.raw.buffer.store %r, %n : f32 // error[arity]: expected 5
  llvm.return
}
// -----
func.func private @f() attributes {rocdl.kernel} // error[attribute-constraint]: attached to unexpected op

#shift = affine_map<(d0) -> (d0 + 1)>
!row = memref<8xf32>
!same = !row
module {
  func.func private @pick(index) -> index
  func.func @kernel(%A: !row, %B: !same, %n: index) -> f32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index loc(#where)
    %z = arith.constant 0.5 : f32
    %m = arith.addi %n, %c1 : index
    %k = arith.muli %m, %c1 : index
    affine.for %i = 0 to %k {
      %j = affine.apply #shift(%i)
      %a = affine.load %A[%j] : !row
      %p = arith.mulf %a, %z : f32
      affine.store %p, %B[%i] : !row
    }
    %sum = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %z) -> (f32) {
      %r = func.call @pick(%i) : (index) -> index
      %x = memref.load %A[%r] : !row
      %c = arith.cmpf ogt, %x, %z : f32  // a "comment" with a {
      %y = scf.if %c -> (f32) {
        %u = arith.addf %acc, %x : f32
        scf.yield %u : f32
      } else {
        scf.yield %acc : f32
      }
      scf.yield %y : f32
    }
    return %sum : f32
  }
  func.func @branches(%c: i1, %v: i32) -> i32 {
    %pair:2 = "acme.split"(%v) {text = "}"} : (i32) -> (i32, i32)
    cf.cond_br %c, ^left, ^join(%pair#1 : i32)
  ^left:
    %w = acme.loop (%t = %v,
                    %s = %pair#0) : i32 {
      %q = arith.addi %t, %s : i32
      yield %q
    }
    cf.br ^join(%w : i32)
  ^join(%out: i32):
    return %out : i32
  }
}
#where = loc("sample.py":3:4)
// -----
func.func @other() { return }

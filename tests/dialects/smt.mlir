func.func @forms(%v: !smt.bv<4>) {
  %0 = smt.eq %v, %v, %v : !smt.bv<4>
  %1 = smt.bv.concat %v, %v : !smt.bv<4>, !smt.bv<4>
  %2 = smt.bv.repeat 2 times %v : !smt.bv<4>
  %3 = smt.distinct %1, %2 : !smt.bv<8>
  %zero = smt.int.constant 0
  %nine = smt.int.constant 9
  %less = smt.int.constant -120
  %hex = smt.int.constant 0xFF
  %bits = smt.bv.constant #smt.bv<-8> : !smt.bv<4>
  %4 = smt.forall ["n"] {
  ^bb0(%n: !smt.int):
    smt.yield %3 : !smt.bool
  }
  return
}
// -----
func.func @f() {
  %0 = smt.bv.constant #smt.bv<16> : !smt.bv<4> // error[invalid-attribute]: out of range
  return
}
// -----
func.func @f(%v: !smt.bv<4>) {
  %0 = smt.eq %v : !smt.bv<4> // error[invalid-op]: at least size 2
  return
}
// -----
func.func @f(%v: !smt.bv<4>) {
  %0 = smt.bv.repeat 0 times %v : !smt.bv<4> // error[syntax]: must be positive
  return
}
// -----
func.func @f(%v: !smt.bv<4>) {
  %0 = smt.bv.extract %v from 3 : (!smt.bv<4>) -> !smt.bv<2> // error[invalid-op]: too big
  return
}
// -----
func.func @f() {
  %0 = smt.solver() : () -> i32 { // error[invalid-op]: yielded values
    smt.yield
  }
  return
}
// -----
func.func @f(%b: !smt.bool) {
  %0 = smt.exists ["n"] { // error[invalid-op]: variable name
    smt.yield %b : !smt.bool
  }
  return
}
// -----
func.func @f(%v: !smt.bv<4>) {
  %0 = smt.forall { // error[invalid-op]: yielded values
    smt.yield %v : !smt.bv<4>
  }
  return
}
// -----
func.func private @f(!smt.array<[!smt.int -> !smt.func<(!smt.int) !smt.sort<"s"[!smt.bv<4>]>>]>)
// -----
func.func private @f(!smt.array<[!smt.int -> f32]>) // error[invalid-type]: only SMT types, not 'f32'
// -----
func.func private @f(!smt.sort<"s"[!smt.func<(!smt.int) !smt.int>]>) // error[invalid-type]: other than functions
// -----
func.func @f(%b: !smt.bool) {
  %0 = smt.forall { // error[invalid-op]: not 'arith.constant'
    smt.yield %b : !smt.bool
  } patterns {
    %one = arith.constant 1 : i8
    smt.yield %b : !smt.bool
  }
  return
}
// -----
func.func private @f(!smt.bv<0>) // error[invalid-type]: width of one

func.func @spin(%a: i32, %b: i32) {
  emitc.do {
  } while {
    %less = emitc.expression %a, %b noinline : (i32, i32) -> i1 {
      %r = cmp lt, %a, %b : (i32, i32) -> i1
      yield %r : i1
    }
    yield %less : i1
  } attributes {own.mark}
  %seven = emitc.expression : () -> i32 {
    %r = "emitc.constant"() {value = 7 : i32} : () -> i32
    yield %r : i32
  }
  return
}

// -----

func.func @no_result(%a: i32) {
  emitc.expression %a : (i32) -> () { // error[syntax]: single return type
    emitc.yield %a : i32
  }
  return
}

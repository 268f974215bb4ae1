// A bare vector.print would take the next op's result for its operand.
func.func @bare_print() {
  "vector.print"() : () -> ()
  %0 = arith.constant 1 : i32
  return
}

// -----
// One result takes its type from any number of operands.
"irdl.dialect"() <{sym_name = "d"}> ({
  "irdl.type"() <{sym_name = "t"}> ({
    %0 = irdl.is f32
    %1 = irdl.is f64
    %2 = irdl.any_of(%0, %1)
  }) : () -> ()
}) : () -> ()

// -----
// A string in a format has no type of its own, and unnamed operands and results are not one group.
// Segment sizes mean nothing on an op without segments.
func.func @strings(%a: i32) -> i1 {
  %same = arith.addi %a, %a {operandSegmentSizes = array<i32: 5>} : i32
  llvm.inline_asm "nop", "" : () -> ()
  %0 = emitc.logical_not %a : i32
  return %0 : i1
}

pdl.pattern : benefit(1) {
  %t = types
  %a = attribute
  %v = operand
  %op = operation "my.op"(%v : !pdl.value) {"size" = %a} -> (%t : !pdl.range<type>)
  rewrite %op {
    %all = results of %op
    %one = results 0 of %op -> !pdl.value
    %both = range %v, %all : !pdl.value, !pdl.range<value>
    %none = range : !pdl.range<type>
    replace %op with (%both : !pdl.range<value>)
  }
}
// -----
pdl.pattern : benefit(1) {
  %v = operand // error[invalid-op]: bindable user
  %op = operation
  rewrite %op with "done"
}
// -----
pdl.pattern : benefit(1) { // error[invalid-op]: connected component
  %op = operation
  %other = operation
  rewrite %op with "done"(%other : !pdl.operation)
}
// -----
pdl.pattern : benefit(1) { // error[invalid-op]: only `pdl` operations
  %op = operation
  %c = arith.constant 1 : i32
  rewrite %op with "done"
}
// -----
pdl.pattern : benefit(1) { // error[invalid-op]: at least one
  rewrite with "done"
}
// -----
pdl.pattern : benefit(1) {
  %op = operation
  rewrite %op {
    %a = attribute // error[invalid-op]: constant value
  }
}
// -----
pdl.pattern : benefit(1) {
  %op = operation
  rewrite %op {
    %new = operation // error[invalid-op]: operation name
  }
}
// -----
pdl.pattern : benefit(1) {
  %op = operation
  rewrite %op {
    %t = type
    %new = operation "builtin.unrealized_conversion_cast" -> (%t : !pdl.type) // error[invalid-op]: not constrained
  }
}
// -----
pdl.pattern : benefit(1) {
  %op = operation
  rewrite %op // error[invalid-op]: non-empty
}
// -----
func.func private @f(!pdl.range<range<type>>) // error[invalid-type]: another range
// -----
pdl_interp.func @match(%ops: !pdl.range<operation>, %a: !pdl.attribute, %v: !pdl.value) {
  %first = pdl_interp.extract 0 of %ops : !pdl.operation
  %t = pdl_interp.get_value_type of %v : !pdl.type
  %ts = pdl_interp.create_range %t, %t : !pdl.type, !pdl.type
  %new = pdl_interp.create_operation "my.op"(%v : !pdl.value) {"size" = %a} -> (%t : !pdl.type)
  pdl_interp.foreach %op : !pdl.operation in %ops {
    pdl_interp.continue
  } -> ^end
^end:
  pdl_interp.finalize
}
// -----
pdl_interp.func @match(%t: !pdl.type) {
  pdl_interp.switch_type %t to [i1, i8](^end) -> ^end // error[arity]: number of cases
^end:
  pdl_interp.finalize
}

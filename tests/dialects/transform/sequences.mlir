module attributes {transform.with_named_sequence} {
  transform.named_sequence @match(%h: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.yield %h : !transform.any_op
  }
  transform.named_sequence @act(%h: !transform.any_op {transform.readonly}) {
    transform.yield
  }
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    transform.include @act failures(propagate) (%h) : (!transform.any_op) -> ()
    %all = transform.collect_matching @match in %h : (!transform.any_op) -> !transform.any_op
    %new = transform.foreach_match in %h @match -> @act : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
// -----
transform.sequence failures(propagate) {
^entry(%h: !transform.any_op):
  sequence %h, %h : (!transform.any_op, !transform.any_op) failures(suppress) {
  ^entry(%a: !transform.any_op, %b: !transform.any_op):
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.readonly}) { // error[invalid-op]: consumed in the body
    %g = transform.structured.generalize %h : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @a(%h: !transform.any_op {transform.readonly}) { // error[invalid-op]: recursion
    transform.include @b failures(propagate) (%h) : (!transform.any_op) -> ()
    transform.yield
  }
  transform.named_sequence @b(%h: !transform.any_op {transform.readonly}) { // error[invalid-op]: recursion
    transform.include @a failures(propagate) (%h) : (!transform.any_op) -> ()
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @a(%h: !transform.any_op) {
    transform.yield
  }
  transform.named_sequence @main(%h: !transform.any_op {transform.readonly}) {
    transform.include @a failures(propagate) (%h) : (!transform.any_op) -> () // error[signature-mismatch]: consumed/readonly status
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.readonly}) {
    transform.include @absent failures(propagate) (%h) : (!transform.any_op) -> () // error[undefined-symbol]: named transform sequence
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.yield // error[signature-mismatch]: returns 1
  }
}
// -----
transform.named_sequence @main(%h: !transform.any_op {transform.readonly}) { // error[invalid-op]: with_named_sequence
  transform.yield
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @match(%h: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.yield %h : !transform.any_op
  }
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    %new = transform.foreach_match in %h @match -> @absent : (!transform.any_op) -> !transform.any_op // error[undefined-symbol]: unresolved action
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @match(%h: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.yield %h : !transform.any_op
  }
  transform.named_sequence @main(%h: !transform.any_op {transform.readonly}) {
    %all = transform.collect_matching @match in %h : (!transform.any_op) -> !transform.param<i64> // error[signature-mismatch]: type interfaces
    transform.yield
  }
}
// -----
transform.sequence failures(propagate) { // error[invalid-op]: more than one potential consumer
^entry(%h: !transform.any_op):
  %a = transform.structured.generalize %h : (!transform.any_op) -> !transform.any_op
  %b = transform.structured.specialize %h : (!transform.any_op) -> !transform.any_op
}
// -----
transform.sequence failures(propagate) { // error[invalid-op]: TransformOpInterface
^entry(%h: !transform.any_op):
  %c = arith.constant 1 : i32
}
// -----
transform.sequence failures(propagate) { // error[signature-mismatch]: terminator operands
^entry(%h: !transform.any_op):
  yield %h : !transform.any_op
}
// -----
transform.sequence failures(propagate) {
^entry(%h: !transform.any_op):
  sequence failures(suppress) { // error[arity]: nested op
  ^entry(%a: !transform.any_op):
  }
}
// -----
transform.sequence failures(propagate) {
^entry(%h: !transform.any_op):
  foreach %h : !transform.any_op { // error[signature-mismatch]: same types
  ^entry(%a: !transform.param<i64>):
  }
}
// -----
transform.sequence failures(propagate) {
^entry(%h: !transform.any_op):
  apply_patterns to %h { // error[invalid-op]: PatternDescriptorOpInterface
    transform.print
  } : !transform.any_op
}
// -----
transform.with_pdl_patterns { // error[invalid-op]: non-pattern op
^entry(%h: !transform.any_op):
}
// -----
module attributes {transform.target_tag = 1} {} // error[attribute-constraint]: must be a string
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.readonly}) {
    transform.foreach %h : !transform.any_op {
    ^entry(%each: !transform.any_op):
      %part = transform.split_handle %each : (!transform.any_op) -> !transform.any_op
    }
    transform.yield
  }
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    %p = transform.param.constant 4 : i64 -> !transform.param<i64>
    %r = transform.apply_registered_pass "cse" with options = {z = %p, "a-b" = [1, %p]} to %h : (!transform.any_op, !transform.param<i64>, !transform.param<i64>) -> !transform.any_op
    %m:3 = transform.structured.multitile_sizes %r {dimension = 0, target_size = 8} : (!transform.any_op) -> !transform.param<i64>
    %s = transform.structured.split %r after %p {dimension = 0} : !transform.any_op, !transform.param<i64>
    %t = transform.structured.split %s after 4 {dimension = 1} : !transform.any_op
    %f:2 = transform.structured.tile_using_forall %t tile_sizes *(%p) : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op)
    %d:3 = transform.structured.pad %f#0 : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.tune.alternatives<"way"> selected_region = 0 {
      transform.yield
    }
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    transform.match.structured %h : !transform.any_op {
    ^entry(%s: !transform.any_op):
      transform.match.structured.dim %s[except(0, -1)] {parallel} : !transform.any_op
      %i = transform.match.structured.input %s[all] : (!transform.any_op) -> !transform.any_op
    }
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    transform.match.structured %h : !transform.any_op {
    ^entry(%s: !transform.any_op):
      transform.match.structured.dim %s[0] {parallel, reduction} : !transform.any_op // error[invalid-op]: mutually exclusive
    }
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    transform.match.structured %h : !transform.any_op {
    ^entry(%s: !transform.any_op):
      transform.match.structured.init %s[1, 1] : !transform.any_op // error[invalid-op]: unique
    }
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    transform.match.structured %h : !transform.any_op {
    ^entry(%s: !transform.any_op):
      transform.match.structured.body %h {passthrough} : !transform.any_op // error[invalid-op]: surrounding structured op
    }
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    transform.match.structured.body %h {passthrough} : !transform.any_op // error[wrong-parent]: expects parent op
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    %r = transform.structured.interchange %h iterator_interchange = [0, 2] : (!transform.any_op) -> !transform.any_op // error[attribute-constraint]: permutation
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    %r:2 = transform.structured.tile_using_for %h tile_sizes [2, 0, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op) // error[arity]: loops to tile (2)
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    %r:2 = transform.structured.fuse %h tile_sizes [2, 0] interchange [2, 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op) // error[invalid-op]: range [0, 2)
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    %r:3 = transform.structured.pad %h {nofold_flags = [2]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op) // error[attribute-constraint]: booleans
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    %r:3 = transform.structured.pad %h {copy_back_op = "my.copy"} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op) // error[attribute-constraint]: unsupported
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    %r:2 = transform.structured.tile_using_forall %h : (!transform.any_op) -> (!transform.any_op, !transform.any_op) // error[invalid-op]: must be specified
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    %r = transform.split_handle %h : (!transform.any_op) -> !transform.param<i64> // error[result-type]: same transform interface
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    %r = transform.num_associations %h : (!transform.any_op) -> !transform.param<i8> // error[result-type]: i64
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    %r = transform.apply_registered_pass "cse" with options = {a = 1, a = 2} to %h : (!transform.any_op) -> !transform.any_op // error[syntax]: duplicate keys
    transform.yield
  }
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%h: !transform.any_op {transform.consumed}) {
    %r = transform.tune.knob<"k"> = 3 from options = [1, 2] -> !transform.any_param // error[attribute-constraint]: not an element
    transform.yield
  }
}
// -----
func.func private @f(!transform.param<f32>) // error[invalid-type]: integer types

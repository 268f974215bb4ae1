func.func @f(%w: i32, %f: f32, %b: i1) {
  cf.assert %b, "must hold"
  cf.cond_br %b weights([1, 0]), ^bb1(%f : f32), ^bb2
^bb1(%x: f32):
  cf.switch %w : i32, [
    default: ^bb2,
    -1: ^bb1(%x : f32),
    7: ^bb2
  ]
^bb2:
  cf.switch %w : i32, [default: ^bb3(%f : f32)]
^bb3(%y: f32):
  cf.br ^bb4
^bb4:
  return
}

// -----

// The custom form has no room for a result number in the default case.
func.func @f(%w: i32) {
  %0:2 = "other.pair"() : () -> (f32, f32)
  "cf.switch"(%w, %0#1)[^bb1] <{case_operand_segments = array<i32>, operandSegmentSizes = array<i32: 1, 1, 0>}> : (i32, f32) -> ()
^bb1(%x: f32):
  return
}

// -----

func.func @f(%w: i32) {
  %0:2 = "other.pair"() : () -> (f32, f32)
  cf.switch %w : i32, [default: ^bb1(%0#1 : f32)] // error[syntax]: result number not allowed
^bb1(%x: f32):
  return
}

// -----

func.func @f() {
  cf.br ^bb1 // error[signature-mismatch]: 0 operands for successor #0, but target block has 1
^bb1(%x: f32):
  return
}

// -----

func.func @f(%w: i32, %f: f32, %b: i1) {
  cf.cond_br %b, ^bb1(%f : f32), ^bb1(%w : i32) // error[signature-mismatch]: argument #0 of successor #1
^bb1(%x: f32):
  return
}

// -----

func.func @f(%b: i1) {
  cf.cond_br %b weights([1]), ^bb1, ^bb1 // error[invalid-op]: 1 vs 2
^bb1:
  return
}

// -----

func.func @f(%b: i1) {
  cf.cond_br %b weights([0, 0]), ^bb1, ^bb1 // error[invalid-op]: cannot all be zero
^bb1:
  return
}

// -----

func.func @f(%w: i32, %f: f32) {
  cf.switch %w : i32, [default: ^bb1, 1: ^bb1, 2: ^bb1(%f : f32)] // error[signature-mismatch]: successor #2
^bb1:
  return
}

// -----

func.func @f(%w: i32) {
  cf.switch %w : i32, [default: ^bb1, 9223372036854775808: ^bb1] // error[syntax]: too large
^bb1:
  return
}

// -----

func.func @f(%w: i32) {
  "cf.switch"(%w)[^bb1, ^bb1] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi8>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> () // error[type-relation]: case value type
^bb1:
  return
}

// -----

func.func @f(%w: i32) {
  "cf.switch"(%w)[^bb1, ^bb1] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<2xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> () // error[invalid-op]: number of case values (2)
^bb1:
  return
}

func.func @f(%n: index, %m: index) {
  "scf.for"(%n, %m, %n) ({ // error[invalid-op]: induction variable to be same type
^bb0(%i: i32):
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index, %m: index, %f: f32) {
  %0 = "scf.for"(%n, %m, %n, %f) ({ // error[signature-mismatch]: the region's iter_args
^bb0(%i: index, %x: i32):
    scf.yield %f : f32
  }) : (index, index, index, f32) -> f32
  return
}

// -----

func.func @f(%n: index, %m: index, %f: f32) {
  scf.for %i = %n to %m step %n {
    scf.yield %f : f32 // error[signature-mismatch]: passes 1 value to the results, which must get 0
  }
  return
}

// -----

func.func @f(%f: f32, %b: i1) {
  %0 = scf.if %b -> f32 { // error[invalid-op]: must have an else block
    scf.yield %f : f32
  }
  return
}

// -----

func.func @f(%w: i32, %f: f32, %b: i1) {
  %0 = scf.if %b -> f32 {
    scf.yield %f : f32
  } else {
    scf.yield %w : i32 // error[signature-mismatch]: passes 'i32'
  }
  return
}

// -----

func.func @f() {
  scf.while : () -> () {
    scf.yield // error[terminator]: 'before' region to terminate with 'scf.condition'
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%f: f32, %b: i1) {
  %0 = scf.while : () -> f32 {
    scf.condition(%b) %f : f32 // error[signature-mismatch]: the 'after' region
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%w: i32, %f: f32, %b: i1) {
  scf.while (%x = %w) : (i32) -> () {
    scf.condition(%b)
  } do {
    scf.yield %f : f32 // error[signature-mismatch]: the 'before' region
  }
  return
}

// -----

func.func @f() {
  scf.execute_region { // error[invalid-op]: at least one block
  }
  return
}

// -----

func.func @f() {
  scf.execute_region {
^bb0(%x: f32): // error[invalid-op]: cannot have any arguments
    scf.yield
  }
  return
}

// -----

func.func @f(%f: f32, %b: i1) {
  %0 = scf.execute_region -> f32 {
    cf.cond_br %b, ^bb1, ^bb2
^bb1:
    scf.yield %f : f32
^bb2:
    scf.yield // error[signature-mismatch]: passes 0 values
  }
  return
}

// -----

func.func @f(%n: index) {
  scf.index_switch %n // error[invalid-op]: duplicate case value: 1
  case 1 {
    scf.yield
  }
  case 1 {
    scf.yield
  }
  default {
  }
  return
}

// -----

// Only the default region gets an implicit terminator.
func.func @f(%n: index) {
  scf.index_switch %n
  case 1 {
    %0 = arith.addi %n, %n : index // error[terminator]: 'scf.yield'
  }
  default {
  }
  return
}

// -----

func.func @f(%n: index, %w: i32, %f: f32) {
  %0 = scf.index_switch %n -> f32
  case 1 {
    scf.yield %w : i32 // error[signature-mismatch]: must get 'f32'
  }
  default {
    scf.yield %f : f32
  }
  return
}

// -----

func.func @f() {
  scf.parallel () = () to () step () { // error[invalid-op]: at least one tuple element
  }
  return
}

// -----

func.func @f(%n: index, %m: index) {
  %c0 = arith.constant 0 : index
  scf.parallel (%i) = (%n) to (%m) step (%c0) { // error[invalid-op]: must be positive
  }
  return
}

// -----

func.func @f(%n: index, %m: index, %f: f32) {
  %0 = scf.parallel (%i) = (%n) to (%m) step (%n) init (%f) -> f32 { // error[invalid-op]: number of reductions: 0
  }
  return
}

// -----

func.func @f(%n: index, %m: index, %w: i32, %f: f32) {
  %0 = scf.parallel (%i) = (%n) to (%m) step (%n) init (%w) -> i32 {
    scf.reduce(%f : f32) { // error[signature-mismatch]: must get 'i32'
    ^bb0(%x: f32, %y: f32):
      scf.reduce.return %x : f32
    }
  }
  return
}

// -----

func.func @f(%n: index, %m: index, %f: f32) {
  %0 = scf.parallel (%i) = (%n) to (%m) step (%n) init (%f) -> f32 {
    scf.reduce(%f : f32) { // error[invalid-op]: two block arguments
    ^bb0(%x: f32):
      scf.reduce.return %x : f32
    }
  }
  return
}

// -----

func.func @f(%n: index, %m: index, %w: i32, %f: f32) {
  %0 = scf.parallel (%i) = (%n) to (%m) step (%n) init (%f) -> f32 {
    scf.reduce(%f : f32) {
    ^bb0(%x: f32, %y: f32):
      scf.reduce.return %w : i32 // error[signature-mismatch]: must have type 'f32'
    }
  }
  return
}

// -----

func.func @f() {
  scf.forall (%i, %j) in (4) { // error[arity]: expected 2 upper bound values
  }
  return
}

// -----

func.func @f() {
  scf.forall (%i, %j) in (4, 4) {
  } {mapping = [#gpu.thread<x>]} // error[invalid-op]: must match op rank
  return
}

// -----

func.func @f() {
  scf.forall (%i) in (4) {
  } {mapping = [#gpu.thread<linear_dim_0>, #gpu.mask<1>, #gpu.mask<2>]} // error[invalid-op]: at most one device masking
  return
}

// -----

func.func @f() {
  scf.forall (%i) in (4) {
    scf.forall.in_parallel {
      %0 = arith.addi %i, %i : index // error[invalid-op]: expected only ParallelCombiningOpInterface
    }
  }
  return
}

// -----

func.func @f(%t: tensor<8xf32>, %u: tensor<1xf32>) {
  %0 = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %u into %t[%i] [1] [1] : tensor<1xf32> into tensor<8xf32> // error[invalid-op]: output block argument
    }
  }
  return
}

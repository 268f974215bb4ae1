func.func @f(%n: index, %m: index, %w: i32, %f: f32, %b: i1) {
  scf.for %i = %n to %m step %n {
  } {note}
  %0 = scf.for unsigned %i = %w to %w step %w iter_args(%sum = %f) -> f32 : i32 {
    scf.yield %sum : f32
  }
  scf.if %b {
  }
  %1 = scf.if %b -> f32 {
    scf.yield %0 : f32
  } else {
    scf.yield %f : f32
  }
  return
}

// -----

func.func @f(%w: i32, %f: f32, %b: i1) {
  %0 = scf.while (%x = %w) : (i32) -> f32 {
    scf.condition(%b) %f : f32
  } do {
^bb0(%y: f32):
    scf.yield %w : i32
  } attributes {note}
  scf.while : () -> () {
    scf.condition(%b)
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%n: index, %f: f32) {
  %0 = scf.execute_region -> f32 no_inline {
    cf.br ^bb1
^bb1:
    scf.yield %f : f32
  }
  scf.index_switch %n
  case -1 {
    scf.yield
  }
  case 5 {
    scf.yield
  }
  default {
  }
  return
}

// -----

func.func @f(%n: index, %m: index, %f: f32) {
  %0 = scf.parallel (%i) = (%n) to (%m) step (%n) init (%f) -> f32 {
    scf.reduce(%f : f32) {
    ^bb0(%x: f32, %y: f32):
      scf.reduce.return %x : f32
    }
  }
  scf.parallel (%i, %j) = (%n, %n) to (%m, %m) step (%n, %n) {
  }
  return
}

// -----

func.func @f(%t: tensor<8xf32>, %u: tensor<1xf32>, %n: index) {
  scf.forall (%i, %j) in (4, %n) {
  } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
  %0 = scf.forall (%i) = (1) to (%n) step (2) shared_outs(%out = %t) -> tensor<8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %u into %out[%i] [1] [1] : tensor<1xf32> into tensor<8xf32>
    }
  }
  return
}

// -----

func.func @f(%n: index, %m: index, %f: f32) {
  %0 = scf.for %i = %n to %m step %n iter_args(%x = %f) { // error[syntax]: expected '->'
    scf.yield %f : f32
  }
  return
}

// -----

func.func @f(%w: i32, %b: i1) {
  scf.while (%x = %w) : () -> () { // error[arity]: as many input types as operands
    scf.condition(%b)
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%n: index, %m: index) {
  scf.parallel (%i, %j) = (%n) to (%m) step (%n) { // error[arity]: expected 2 operands
  }
  return
}

func.func @f(%n: index, %m: index) {
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%n)[%m] {note}
  %1 = affine.min affine_map<(d0)[s0] -> (d0, s0, 4)>(%n)[%m]
  %2 = affine.max affine_map<(d0)[s0] -> (d0, s0)>(%n, %m)
  %3:3 = affine.delinearize_index %n into (%m, 4) : index, index, index
  %4 = affine.linearize_index disjoint [%3#0, %3#1] by (2, %m) : index
  return
}

// -----

// A unit property that is false is absent.
func.func @f(%n: index) {
  %0 = "affine.linearize_index"(%n) <{disjoint = false, operandSegmentSizes = array<i32: 1, 0>, static_basis = array<i64: 2>}> : (index) -> index
  return
}

// -----

func.func @f(%A: memref<?xf32>, %M: memref<8x8xf32>, %tag: memref<1xi32>, %n: index, %m: index) {
  affine.for %i = 0 to 8 {
    %0 = affine.load %M[%i, %i + symbol(%n) floordiv 2] {note} : memref<8x8xf32>
    affine.store %0, %M[3, -%i + 7] : memref<8x8xf32>
    %1 = affine.vector_load %A[%i] : memref<?xf32>, vector<4xf32>
    affine.vector_store %1, %A[%i * symbol(%n)] : memref<?xf32>, vector<4xf32>
    affine.prefetch %A[%i + 1], write, locality<3>, instr : memref<?xf32>
    affine.dma_start %A[%i], %M[%i, 0], %tag[0], %n : memref<?xf32>, memref<8x8xf32>, memref<1xi32>
    affine.dma_start %A[%i], %A[0], %tag[0], %n, %m, %m : memref<?xf32>, memref<?xf32>, memref<1xi32>
    affine.dma_start %A[%i], %A[0], %tag[0], %n, : memref<?xf32>, memref<?xf32>, memref<1xi32>
    affine.dma_wait %tag[0], %n : memref<1xi32>
  }
  return
}

// -----

// An operand that cancels out is still an operand.
func.func @f(%A: memref<?xf32>, %n: index) {
  %0 = affine.load %A[%n - %n] : memref<?xf32>
  return
}

// -----

func.func @f(%n: index, %f: f32) {
  affine.for %i = -4 to %n step 2 {
    affine.for %j = max affine_map<(d0) -> (d0, 0)>(%i) to min affine_map<()[s0] -> (s0, 9)>()[%n] {
    } {note}
    %0 = affine.for %j = affine_map<(d0) -> (d0)>(%i) to 0x10 iter_args(%sum = %f) -> f32 {
      affine.yield %sum : f32
    }
    affine.if affine_set<(d0)[s0] : (d0 - s0 >= 0)>(%i)[%n] {
    }
    %1 = affine.if affine_set<(d0) : (d0 == 0)>(%i) -> f32 {
      affine.yield %0 : f32
    } else {
      affine.yield %f : f32
    }
  }
  return
}

// -----

func.func @f(%n: index, %m: index, %w: i32, %f: f32) {
  %0:2 = affine.parallel (%i, %j) = (0, max(%n, symbol(%m) - 1)) to (min(%n, 8), %n + %m) step (1, 2) reduce ("addf", "ori") -> (f32, i32) {
    affine.yield %f, %w : f32, i32
  }
  affine.parallel () = () to () {
  }
  return
}

// -----

func.func @f(%n: index) {
  %0 = affine.apply affine_map<(d0) -> (d0)>()[%n] // error[arity]: takes 1 dimension and 0 symbols, but gets 0 and 1
  return
}

// -----

func.func @f(%n: index) {
  %0 = affine.apply affine_set<(d0) : (d0 >= 0)>(%n) // error[attribute-constraint]: expected an affine map
  return
}

// -----

func.func @f(%t: tensor<8xf32>) {
  %0 = affine.load %t[0] : tensor<8xf32> // error[operand-type]: expected a ranked memref
  return
}

// -----

func.func @f(%A: memref<?xf32>, %n: index, %m: index) {
  %0 = affine.load %A[%n * %m] : memref<?xf32> // error[non-affine-expression]
  return
}

// -----

func.func @f(%A: memref<?xf32>) {
  affine.prefetch %A[0], modify, locality<3>, data : memref<?xf32> // error[syntax]: 'read' or 'write'
  return
}

// -----

func.func @f(%A: memref<?xf32>, %tag: memref<1xi32>, %n: index, %m: index) {
  affine.dma_start %A[0], %A[0], %tag[0], %n, %m : memref<?xf32>, memref<?xf32>, memref<1xi32> // error[arity]: two stride
  return
}

// -----

func.func @f(%A: memref<?xf32>, %tag: memref<1xi32>, %n: index) {
  affine.dma_start %A[0], %A[0], %tag[0], %n : memref<?xf32>, memref<?xf32> // error[arity]: three types
  return
}

// -----

func.func @f() {
  affine.for %i = affine_map<() -> (0, 1)>() to 8 { // error[affine-bound]: requires 'max' prefix
  }
  return
}

// -----

func.func @f() {
  affine.for %i = 0 to max affine_map<() -> (8, 9)>() { // error[affine-bound]: requires 'min' prefix, not 'max'
  }
  return
}

// -----

func.func @f(%n: index) {
  affine.parallel (%i) = (min(0, %n)) to (8) { // error[affine-bound]: requires 'max' prefix, not 'min'
  }
  return
}

// -----

func.func @f(%n: index, %m: index) {
  affine.for %i = 0 to %n, %m { // error[affine-bound]: only one loop bound operand
  }
  return
}

// -----

func.func @f() {
  affine.for %i = 0 to affine_map<()[s0] -> (s0)>() { // error[arity]: symbol operand count
  }
  return
}

// -----

func.func @f() {
  affine.for %i = 0 to 8 step -1 { // error[attribute-constraint]: positive
  }
  return
}

// -----

func.func @f(%f: f32) {
  %0 = affine.for %i = 0 to 8 iter_args(%x = %f, %y = %f) -> f32 { // error[arity]: 2 values and 1 type
    affine.yield %f : f32
  }
  return
}

// -----

func.func @f(%n: index) {
  affine.parallel (%i) = (0) to (8) step (%n) { // error[syntax]: steps must be constant
  }
  return
}

// -----

func.func @f(%f: f32) {
  %0 = affine.parallel (%i) = (0) to (8) reduce ("sum") -> f32 { // error[attribute-constraint]: invalid reduction value
    affine.yield %f : f32
  }
  return
}

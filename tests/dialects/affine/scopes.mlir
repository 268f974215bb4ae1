// Anything at the top level of the scope is a symbol.
func.func @f(%A: memref<?xf32>, %I: memref<?xindex>, %n: index) {
  %0 = memref.load %I[%n] : memref<?xindex>
  affine.for %i = 0 to 8 {
    %x = affine.load %A[symbol(%0)] : memref<?xf32>
  }
  return
}

// -----

func.func @f(%A: memref<?xf32>, %n: index, %m: index) {
  affine.for %i = 0 to 8 {
    %c2 = arith.constant 2 : index
    %1 = arith.divsi %n, %c2 : index
    %0 = arith.addi %1, %m : index
    %x = affine.load %A[symbol(%0)] : memref<?xf32>
  }
  return
}

// -----

func.func @f(%A: memref<?xf32>) {
  affine.for %i = 0 to 8 {
    %1 = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
    %0 = affine.linearize_index [%1, %i] by (4) : index
    %x = affine.load %A[%0] : memref<?xf32>
  }
  return
}

// -----

func.func @f(%A: memref<?xf32>, %n: index) {
  affine.for %i = 0 to 8 {
    %c0 = arith.constant 0 : index
    %1 = memref.alloc(%n) : memref<?xf32>
    %2 = memref.cast %1 : memref<?xf32> to memref<?xf32>
    %0 = memref.dim %2, %c0 : memref<?xf32>
    %x = affine.load %A[symbol(%0)] : memref<?xf32>
  }
  return
}

// -----

func.func @f(%A: memref<?xf32>) {
  affine.for %i = 0 to 8 {
    %0 = memref.dim %A, %i : memref<?xf32>
    %x = affine.load %A[symbol(%0)] : memref<?xf32>
  }
  return
}

// -----

func.func @f(%A: memref<?xf32>, %n: index, %m: index) {
  affine.for %i = 0 to 8 {
    %0 = affine.if affine_set<() : (0 == 0)>() -> index {
      affine.yield %n : index
    } else {
      affine.yield %m : index
    }
    %x = affine.load %A[symbol(%0)] : memref<?xf32>
  }
  return
}

// -----

// affine.apply and affine.prefetch ask less of their operands.
func.func @f(%A: memref<?xf32>, %I: memref<?xindex>) {
  affine.for %i = 0 to 8 {
    %0 = memref.load %I[%i] : memref<?xindex>
    %1 = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%0)[%0]
    affine.prefetch %A[symbol(%i)], read, locality<0>, data : memref<?xf32>
  }
  return
}

// -----

// The module is a scope, too.
%n = "other.size"() : () -> index
affine.for %i = 0 to %n {
}

// -----

func.func @f() {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to %i { // error[affine-symbol]: %i is an induction variable
    }
  }
  return
}

// -----

func.func @f() {
  affine.for %i = 0 to 8 {
    %0 = affine.apply affine_map<()[s0] -> (s0)>()[%i] // error[affine-symbol]: dimensional operand
  }
  return
}

// -----

func.func @f(%A: memref<?xf32>, %I: memref<?xindex>) {
  affine.for %i = 0 to 8 {
    %0 = memref.load %I[%i] : memref<?xindex>
    %x = affine.load %A[%0] : memref<?xf32> // error[affine-dimension]: %0 is read from memory by 'memref.load'
  }
  return
}

// -----

func.func @f(%A: memref<?xf32>) {
  affine.for %i = 0 to 8 {
    %0 = "other.index"() : () -> index
    %x = affine.load %A[%0] : memref<?xf32> // error[affine-dimension]: not known to be pure
  }
  return
}

// -----

func.func @f(%A: memref<?xf32>, %n: index) {
  affine.for %i = 0 to 8 {
    %0 = arith.addi %i, %n : index
    %x = affine.load %A[%0] : memref<?xf32> // error[affine-dimension]: %0 is computed by 'arith.addi' from %i
  }
  return
}

// -----

func.func @f(%A: memref<?xf32>, %n: index, %m: index) {
  affine.for %i = 0 to 8 {
    %0 = arith.divui %n, %m : index
    %x = affine.load %A[symbol(%0)] : memref<?xf32> // error[affine-symbol]: 'arith.divui'
  }
  return
}

// -----

func.func @f(%A: memref<?xf32>, %w: i32) {
  affine.for %i = 0 to 8 {
    %0 = arith.index_cast %w : i32 to index
    %x = affine.load %A[symbol(%0)] : memref<?xf32> // error[affine-symbol]: %w, which is not an index
  }
  return
}

// -----

func.func @f(%A: memref<?xf32>) {
  affine.for %i = 0 to 8 {
    %c0 = arith.constant 0 : index
    %1 = memref.alloc(%i) : memref<?xf32>
    %0 = memref.dim %1, %c0 : memref<?xf32>
    %x = affine.load %A[symbol(%0)] : memref<?xf32> // error[affine-symbol]: %i is an induction variable
  }
  return
}

// -----

func.func @f(%A: memref<?xf32>, %n: index) {
  affine.for %i = 0 to 8 {
    %c0 = arith.constant 0 : index
    %1 = memref.alloca(%n) : memref<?xf32>
    %0 = memref.dim %1, %c0 : memref<?xf32>
    %x = affine.load %A[symbol(%0)] : memref<?xf32> // error[affine-symbol]: a size that is not known
  }
  return
}

// -----

func.func @f(%A: memref<?xf32>, %n: index, %m: index) {
  scf.for %0 = %n to %m step %n {
    %x = affine.load %A[%0] : memref<?xf32> // error[affine-dimension]: the counter of 'scf.for'
  }
  return
}

// -----

func.func @f(%A: memref<?xf32>, %n: index) {
  %r = affine.for %i = 0 to 8 iter_args(%0 = %n) -> index {
    %x = affine.load %A[%0] : memref<?xf32> // error[affine-dimension]: loop-carried
    affine.yield %0 : index
  }
  return
}

// -----

func.func @f() {
  affine.for %i = 0 to 8 {
    affine.if affine_set<()[s0] : (s0 == 0)>()[%i] { // error[affine-symbol]
    }
  }
  return
}

// -----

func.func @f() {
  affine.for %i = 0 to 8 {
    affine.parallel (%j) = (0) to (symbol(%i)) { // error[affine-symbol]
    }
  }
  return
}

// -----

func.func @f(%tag: memref<1xi32>, %n: index, %m: index) {
  scf.for %0 = %n to %m step %n {
    affine.dma_wait %tag[%0], %n : memref<1xi32> // error[affine-dimension]: valid dimension or symbol
  }
  return
}

func.func @f() {
  %0 = memref.alloc() : memref<?xf32> // error[arity]: has 0, expected 1
  return
}

// -----

func.func @f() {
  %0 = memref.alloc() : memref<4xf32, strided<[?]>> // error[arity]: symbol count: expected 1, got 0
  return
}

// -----

func.func @f(%i: index) {
  %0 = memref.alloc()[%i] : memref<4xf32> // error[arity]: symbol count: expected 0, got 1
  return
}

// -----

%0 = memref.alloca() : memref<f32> // error[wrong-parent]: AutomaticAllocationScope

// -----

func.func @f(%f: f32) {
  %0 = memref.alloca_scope -> (i32) {
    memref.alloca_scope.return %f : f32 // error[signature-mismatch]: returns 'i32'
  }
  return
}

// -----

func.func @f() {
  %0 = memref.alloca_scope -> (i32) { // error[signature-mismatch]: has 0 operands
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  %0 = memref.realloc %a : memref<4xf32> to memref<?xf32> // error[arity]: dynamic sizes
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  %0 = memref.realloc %a : memref<4xf32> to memref<8xi32> // error[result-type]: different element types
  return
}

// -----

func.func @f(%a: memref<4xf32, strided<[2]>>) {
  %0 = memref.realloc %a : memref<4xf32, strided<[2]>> to memref<8xf32> // error[operand-type]: unsupported layout
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  %0 = memref.assume_alignment %a, 12 : memref<4xf32> // error[attribute-constraint]: power of 2
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  %0 = "memref.assume_alignment"(%a) {alignment = 4 : i32} : (memref<4xf32>) -> memref<?xf32> // error[result-type]: operand's type
  return
}

// -----

func.func @f() {
  "memref.distinct_objects"() : () -> () // error[arity]: at least one operand
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  %0 = "memref.distinct_objects"(%a) : (memref<4xf32>) -> memref<?xf32> // error[type-relation]: inferred
  return
}

// -----

func.func @f(%a: memref<4x8xf32>, %i: index) {
  %0 = memref.load %a[%i] : memref<4x8xf32> // error[arity]: expected 2 but got 1
  return
}

// -----

func.func @f(%f: f32, %a: memref<f32>, %i: index) {
  memref.store %f, %a[%i] : memref<f32> // error[arity]: expected 0 but got 1
  return
}

// -----

func.func @f(%a: memref<f32>) {
  memref.prefetch %a[], fetch, locality<2>, data : memref<f32> // error[syntax]: 'read' or 'write'
  return
}

// -----

func.func @f(%a: tensor<f32>) {
  memref.prefetch %a[], read, locality<2>, data : tensor<f32> // error[invalid-type]: ranked memref
  return
}

// -----

func.func @f(%f: f32, %a: memref<f32>) {
  %0 = memref.atomic_rmw xori %f, %a[] : (f32, memref<f32>) -> f32 // error[operand-type]: expects an integer type
  return
}

// -----

func.func @f(%n: i32, %a: memref<i32>) {
  %0 = memref.atomic_rmw mulf %n, %a[] : (i32, memref<i32>) -> i32 // error[operand-type]: expects a floating-point type
  return
}

// -----

func.func @f(%a: memref<f32>) {
  %0 = memref.generic_atomic_rmw %a[] : memref<f32> { // error[arity]: single number of entry block arguments
  ^bb0(%x: f32, %y: f32):
    memref.atomic_yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %f: f32) {
  %0 = memref.generic_atomic_rmw %a[] : memref<f32> { // error[type-relation]: same type
  ^bb0(%x: i32):
    memref.atomic_yield %f : f32
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %n: i32) {
  %0 = memref.generic_atomic_rmw %a[] : memref<f32> {
  ^bb0(%x: f32):
    memref.atomic_yield %n : i32 // error[signature-mismatch]: returns 'f32'
  }
  return
}

// -----

func.func @f(%a: memref<f32>) {
  %0 = memref.generic_atomic_rmw %a[] : memref<f32> {
  ^bb0(%x: f32):
    %y = memref.load %a[] : memref<f32> // error[invalid-op]: no side effects
    memref.atomic_yield %y : f32
  }
  return
}

// -----

func.func @f(%a: memref<f32>, %i: index) {
  memref.dma_start %a[], %a[], %i, %a[], %i : memref<f32>, memref<f32>, memref<f32> // error[arity]: two stride related operands
  return
}

// -----

func.func @f(%a: memref<f32>, %i: index) {
  memref.dma_start %a[], %a[], %i, %a[] : memref<f32>, memref<f32> // error[arity]: expected 3 types
  return
}

// -----

func.func @f(%a: memref<f32>, %i: index) {
  memref.dma_start %a[], %a[%i], %i, %a[] : memref<f32>, memref<f32>, memref<f32> // error[operand-type]: tag to be of memref type
  return
}

// -----

func.func @f(%a: memref<f32>, %i: index) {
  memref.dma_start %a[], %a[], %i, %a[%i] : memref<f32>, memref<f32>, memref<f32> // error[arity]: incorrect number of operands
  return
}

// -----

func.func @f(%a: memref<f32>, %n: i32) {
  "memref.dma_start"(%a, %a, %n, %a) : (memref<f32>, memref<f32>, i32, memref<f32>) -> () // error[operand-type]: num elements to be of index type
  return
}

// -----

func.func @f(%a: memref<f32>) {
  "memref.dma_start"(%a) : (memref<f32>) -> () // error[arity]: at least 2 operands
  return
}

// -----

func.func @f(%a: memref<1xi32>, %i: index) {
  memref.dma_wait %a[], %i : memref<1xi32> // error[arity]: expected 1 but got 0
  return
}

// -----

memref.global @g : memref<?xf32> // error[invalid-type]: static shaped memref

// -----

memref.global @g : memref<f32> = "text" // error[attribute-constraint]: unit or elements

// -----

"memref.global"() {sym_name = "g", type = memref<f32>, initial_value = 1} : () -> () // error[attribute-constraint]: unit or elements

// -----

"memref.global"() {sym_name = "g", type = memref<f32>, initial_value = dense<1> : tensor<i8>} : () -> () // error[attribute-constraint]: element expected

// -----

"memref.global"() {sym_name = "g", type = memref<i8>, initial_value = dense<1> : tensor<2xi8>} : () -> () // error[attribute-constraint]: shape expected

// -----

func.func @f() {
  %0 = memref.get_global @f : memref<f32> // error[undefined-symbol]: valid global memref
  return
}

// -----

memref.global @g : memref<2xf32>
func.func @f() {
  %0 = memref.get_global @g : memref<3xf32> // error[result-type]: does not match type 'memref<2xf32>'
  return
}

// RUN: mlir-lsp opt %s --canonicalize --cse | filecheck %s

// CHECK-LABEL: @folds
// CHECK-NEXT: %[[N:.*]] = arith.constant 12 : index
// CHECK-NEXT: return %[[N]], %x
func.func @folds(%m: memref<4x?xf32>, %x: i32) -> (index, i32) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %rows = memref.dim %m, %c0 : memref<4x?xf32>
  %n = affine.apply affine_map<(i) -> (i * 3 + i mod 2)>(%rows)
  %same = arith.cmpi sle, %x, %x : i32
  %y = scf.if %same -> i32 {
    %p = arith.muli %one, %x : i32
    scf.yield %p : i32
  } else {
    scf.yield %one : i32
  }
  %unused = memref.load %m[%c0, %c0] : memref<4x?xf32>
  %buffer = memref.alloc() : memref<4xf32>
  return %n, %y : index, i32
}

// CHECK-LABEL: @stays
// CHECK: arith.divsi
// CHECK: arith.addf
// CHECK: affine.apply
// CHECK: scf.while
// CHECK: {mine}
func.func @stays(%x: f32, %go: i1) -> (i32, f32, index) {
  %zero = arith.constant 0 : i32
  %c0 = arith.constant 0 : index
  %q = arith.divsi %zero, %zero : i32
  %nothing = arith.constant 0.0 : f32
  %sum = arith.addf %x, %nothing : f32
  %r = affine.apply affine_map<()[s] -> (4 mod s)>()[%c0]
  scf.while : () -> () {
    scf.condition(%go)
  } do {
    scf.yield
  }
  scf.for %i = %c0 to %c0 step %r {
  } {mine}
  return %q, %sum, %r : i32, f32, index
}

// CHECK-LABEL: @branches
// CHECK-NEXT: cf.br ^taken(%b : i32)
// CHECK-NOT: ^never
func.func @branches(%a: i32, %b: i32) -> i32 {
  %no = arith.constant false
  cf.cond_br %no, ^never, ^taken(%b : i32)
^never:
  cf.br ^taken(%a : i32)
^taken(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @loads
// CHECK-NEXT: %a = memref.load
// CHECK-NEXT: %sum = arith.addi %a, %a
// CHECK-NEXT: scf.if
// CHECK-NEXT: memref.store %sum
// CHECK-NEXT: }
// CHECK-NEXT: %c = memref.load
func.func @loads(%m: memref<i32>, %go: i1) -> (i32, i32) {
  %a = memref.load %m[] : memref<i32>
  %b = memref.load %m[] : memref<i32>
  %sum = arith.addi %a, %b : i32
  scf.if %go {
    %again = arith.addi %b, %a : i32
    memref.store %again, %m[] : memref<i32>
  }
  %c = memref.load %m[] : memref<i32>
  return %sum, %c : i32, i32
}

// CHECK-LABEL: @not_shared
// CHECK: %m = memref.alloc
// CHECK: %n = memref.alloc
// CHECK: %p = arith.muli
// CHECK: %q = arith.muli
func.func @not_shared(%x: i32, %go: i1) -> (i32, memref<i32>, memref<i32>) {
  %m = memref.alloc() : memref<i32>
  %n = memref.alloc() : memref<i32>
  cf.cond_br %go, ^left, ^right
^left:
  %p = arith.muli %x, %x : i32
  return %p, %m, %n : i32, memref<i32>, memref<i32>
^right:
  %q = arith.muli %x, %x : i32
  return %q, %m, %n : i32, memref<i32>, memref<i32>
}

// CHECK-LABEL: @ranks
// CHECK-NEXT: %known = arith.constant 2 : index
// CHECK-NEXT: %unknown = tensor.rank
func.func @ranks(%m: memref<4x?xf32>, %t: tensor<*xf32>) -> (index, index) {
  %known = memref.rank %m : memref<4x?xf32>
  %unknown = tensor.rank %t : tensor<*xf32>
  return %known, %unknown : index, index
}

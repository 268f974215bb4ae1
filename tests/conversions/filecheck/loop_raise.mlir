// RUN: mlir-lsp opt %s --raise-scf-to-affine 2>&1 | filecheck %s
// RUN: mlir-lsp opt %s --affine-raise-from-memref | filecheck %s --check-prefix=ACCESS

// CHECK: warning[loop-skipped]: cannot raise this scf.for to affine: its step, %n, is not a positive constant
// CHECK: affine.for %i = 0 to %n step 2 {
// CHECK-NEXT: affine.for %j = 0 to min affine_map<(d0)[s0] -> (d0, s0)>(%i)[%n] step 2 {
// CHECK-NEXT: %x = affine.load %m[{{.*}}%i * 2{{.*}}] : memref<?xf32>
// CHECK-NEXT: %square = arith.muli %i, %j
// CHECK-NEXT: memref.store %x, %m[%square]
// CHECK: } {mine}
// CHECK-NEXT: scf.for %k
// CHECK-NEXT: affine.load %m[symbol(%n)]
// CHECK-NEXT: memref.store %y, %m[%k]
// ACCESS: scf.for %i
// ACCESS: memref.load %m[%place]
// ACCESS: affine.load %m[symbol(%n)]
func.func @f(%m: memref<?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %n step %c2 {
    %end = arith.minsi %i, %n : index
    scf.for %j = %c0 to %end step %c2 {
      %twice = arith.muli %c2, %i : index
      %place = arith.subi %twice, %j : index
      %x = memref.load %m[%place] : memref<?xf32>
      %square = arith.muli %i, %j : index
      memref.store %x, %m[%square] : memref<?xf32>
    }
  } {mine}
  scf.for %k = %c0 to %n step %n {
    %y = memref.load %m[%n] : memref<?xf32>
    memref.store %y, %m[%k] : memref<?xf32>
  }
  return
}

// CHECK-LABEL: func.func @counter_as_symbol
// CHECK: %sum = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%i)[%n]
// CHECK-NEXT: %product = arith.muli %i, %n
func.func @counter_as_symbol(%n: index) {
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %n step %c1 {
    %sum = affine.apply affine_map<()[a, b] -> (a + b)>()[%i, %n]
    %product = affine.apply affine_map<()[a, b] -> (a * b)>()[%i, %n]
  }
  return
}

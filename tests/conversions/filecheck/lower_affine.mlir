// RUN: mlir-lsp opt %s --lower-affine | filecheck %s

// CHECK-LABEL: @loop
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %[[UP:.*]] = arith.addi %n, %c2
// CHECK-NEXT: %c9 = arith.constant 9 : index
// CHECK-NEXT: %[[LOW:.*]] = arith.maxsi %c2, %m
// CHECK-NEXT: %[[HIGH:.*]] = arith.minsi %[[UP]], %c9
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %sum = scf.for %i = %[[LOW]] to %[[HIGH]] step %c3 iter_args(%acc = %init) -> (f32) {
// CHECK-NEXT:   %[[AT:.*]] = arith.subi %n, %i
// CHECK-NEXT:   %x = memref.load %a[%[[AT]]]
// CHECK-NEXT:   memref.store %acc, %a[%i]
// CHECK-NEXT:   scf.yield %x
// CHECK-NEXT: } {my.label = "outer"}
// CHECK-NEXT: return %sum
func.func @loop(%a: memref<?xf32>, %m: index, %n: index, %init: f32) -> f32 {
  %sum = affine.for %i = max affine_map<()[s] -> (2, s)>()[%m] to min affine_map<()[s] -> (s + 2, 9)>()[%n] step 3
      iter_args(%acc = %init) -> f32 {
    %x = affine.load %a[symbol(%n) - %i] : memref<?xf32>
    affine.store %acc, %a[%i] : memref<?xf32>
    affine.yield %x : f32
  } {my.label = "outer", unsignedCmp}
  return %sum : f32
}

// CHECK-LABEL: @shares_constants
// CHECK-NEXT: %zero = arith.constant 0
// CHECK-NEXT: %c1 = arith.constant 1
// CHECK-NEXT: scf.for %i = %zero to %n step %c1 {
// CHECK-NEXT:   scf.for %j = %zero to %i step %c1 {
func.func @shares_constants(%n: index) {
  %zero = arith.constant 0 : index
  affine.for %i = 0 to %n {
    affine.for %j = 0 to affine_map<(d) -> (d)>(%i) {
    }
  }
  return
}

// CHECK-LABEL: @condition
// CHECK: %[[A:.*]] = arith.cmpi sge, %i, %c0
// CHECK: %[[D:.*]] = arith.subi %i, %n
// CHECK: %[[B:.*]] = arith.cmpi eq, %[[D]], %c0
// CHECK: %[[BOTH:.*]] = arith.andi %[[A]], %[[B]]
// CHECK: %r = scf.if %[[BOTH]] -> (index) {
// CHECK-NEXT: scf.yield %i
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %n
func.func @condition(%i: index, %n: index) -> index {
  %r = affine.if affine_set<(d)[s] : (d >= 0, d - s == 0)>(%i)[%n] -> index {
    affine.yield %i : index
  } else {
    affine.yield %n : index
  }
  return %r : index
}

// CHECK-LABEL: @parallel
// CHECK: %[[HIGH:.*]] = arith.minsi %n, %c8
// CHECK: %[[START:.*]] = arith.constant 0xFF800000 : f32
// CHECK: %r = scf.parallel (%i, %j) = (%c0, %c1) to (%[[HIGH]], %c4) step (%c1, %c2) init (%[[START]]) -> f32 {
// CHECK:   scf.reduce(%x : f32) {
// CHECK:     arith.maximumf
// CHECK: } {my.label}
func.func @parallel(%a: memref<8x4xf32>, %n: index) -> f32 {
  %r = affine.parallel (%i, %j) = (0, 1) to (min(symbol(%n), 8), 4) step (1, 2) reduce ("maximumf") -> f32 {
    %x = affine.load %a[%i, %j] : memref<8x4xf32>
    affine.yield %x : f32
  } {my.label}
  return %r : f32
}

// CHECK-LABEL: @other_accesses
// CHECK: %v = vector.load %a[%i] : memref<64xf32>, vector<4xf32>
// CHECK: vector.store %v, %a[%c8]
// CHECK: memref.prefetch %a[%i], write, locality<2>, data
// CHECK: memref.dma_start %a[%i], %b[%c8], %n, %tag[%c0], %stride, %run :
// CHECK: memref.dma_wait %tag[%c0], %n
func.func @other_accesses(%a: memref<64xf32>, %b: memref<64xf32, 1>, %tag: memref<1xi32>, %i: index, %n: index,
                          %stride: index, %run: index) {
  %v = affine.vector_load %a[%i] : memref<64xf32>, vector<4xf32>
  affine.vector_store %v, %a[8] : memref<64xf32>, vector<4xf32>
  affine.prefetch %a[%i], write, locality<2>, data : memref<64xf32>
  affine.dma_start %a[%i], %b[8], %tag[0], %n, %stride, %run : memref<64xf32>, memref<64xf32, 1>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}

// RUN: mlir-lsp opt %s --affine-parallelize 2>&1 | filecheck %s
// RUN: mlir-lsp opt %s --affine-parallelize='parallel-reductions max-nested=1' | filecheck %s --check-prefix=SUMS

// CHECK: warning[loop-skipped]: cannot parallelize the loop over %k: {{.*}} %c[%i, %j] at %k = 1 depends on
// CHECK: warning[loop-skipped]: {{.*}} it carries %sum {{.*}} 'parallel-reductions'

// CHECK-LABEL: func.func @product
// CHECK-NEXT: affine.parallel (%i) = (0) to (4) {
// CHECK-NEXT: affine.for %k = 0 to 4 {
// CHECK-NEXT: affine.parallel (%j) = (0) to (min(symbol(%n), 4)) step (2) {
// CHECK: } {mine}
// SUMS-LABEL: func.func @product
// SUMS-NEXT: affine.parallel (%i)
// SUMS-NOT: affine.parallel
func.func @product(%a: memref<4x4xf32>, %c: memref<4x4xf32>, %n: index) {
  affine.for %i = 0 to 4 {
    affine.for %k = 0 to 4 {
      affine.for %j = 0 to min affine_map<()[s] -> (s, 4)>()[%n] step 2 {
        %x = affine.load %a[%i, %k] : memref<4x4xf32>
        affine.store %x, %c[%i, %j] : memref<4x4xf32>
      } {mine}
    }
  }
  return
}

// SUMS-LABEL: func.func @total
// SUMS-NEXT: %[[PART:.*]] = affine.parallel (%i) = (0) to (4) reduce ("addf") -> (f32) {
// SUMS: affine.yield %x : f32
// SUMS: %total = arith.addf %start, %[[PART]] : f32
func.func @total(%a: memref<4xf32>, %start: f32) -> f32 {
  %total = affine.for %i = 0 to 4 iter_args(%sum = %start) -> f32 {
    %x = affine.load %a[%i] : memref<4xf32>
    %next = arith.addf %sum, %x : f32
    affine.yield %next : f32
  }
  return %total : f32
}

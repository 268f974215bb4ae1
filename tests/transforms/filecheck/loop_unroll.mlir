// RUN: mlir-lsp opt %s --affine-loop-unroll=unroll-factor=3 | filecheck %s
// RUN: mlir-lsp opt %s --affine-loop-unroll='unroll-factor=-1 loop=pick=3' 2>&1 | filecheck %s --check-prefix=FULL
// RUN: mlir-lsp opt %s --affine-loop-unroll='unroll-factor=2 loop=least' | filecheck %s --check-prefix=GUARDED
// RUN: not mlir-lsp opt %s --affine-loop-unroll='unroll-factor=-1 loop=pick=open' 2>&1 | filecheck %s --check-prefix=OPEN
// RUN: not mlir-lsp opt %s --affine-loop-unroll=loop=typo 2>&1 | filecheck %s --check-prefix=TYPO

// FULL: warning[lost-attribute]: the loop over %i is unrolled away; its attribute 'pick' is dropped
// FULL-LABEL: func.func @sum
// FULL-NOT: affine.for
// FULL-COUNT-8: arith.addf
// FULL-LABEL: func.func @open
// FULL: affine.for %i = 0 to %n {
// OPEN: cannot unroll the loop over %i fully: its trip count is not a constant
// TYPO: 'affine-loop-unroll' finds no loop that has the attribute 'typo'

// CHECK-LABEL: @sum
// CHECK: %[[MAIN:.*]] = affine.for %i = 0 to 6 step 3 iter_args(%sum = %x)
// CHECK: %next = arith.addf %sum, %x
// CHECK-NEXT: arith.addf %next, %x
// CHECK: } {pick = 3 : i64}
// CHECK-NEXT: %[[REST:.*]] = affine.for %i = 6 to 8 iter_args(%sum = %[[MAIN]])
// CHECK: } {pick = 3 : i64}
// CHECK-NEXT: return %[[REST]]
func.func @sum(%x: f32) -> f32 {
  %total = affine.for %i = 0 to 8 iter_args(%sum = %x) -> f32 {
    %next = arith.addf %sum, %x : f32
    affine.yield %next : f32
  } {pick = 3}
  return %total : f32
}

// CHECK-LABEL: @open
// CHECK: affine.for %i = 0 to affine_map<()[s0] -> ((s0 floordiv 3) * 3)>()[%n] step 3 {
// CHECK: affine.for %i = max affine_map<()[s0] -> (0, (s0 floordiv 3) * 3)>()[%n] to %n {
func.func @open(%n: index) {
  affine.for %i = 0 to %n {
    vector.print %i : index
  } {pick = "open"}
  return
}

// CHECK-LABEL: @least
// CHECK-NOT: step
// GUARDED-LABEL: @least
// GUARDED: step 2 {
// GUARDED-NEXT: vector.print %i
// GUARDED-NEXT: affine.if affine_set<(d0)[s0] : (-d0 + s0 - 2 >= 0, -d0 + 7 >= 0)>(%i)[%n] {
func.func @least(%n: index) {
  affine.for %i = 0 to min affine_map<()[s] -> (s, 9)>()[%n] {
    vector.print %i : index
  } {least}
  return
}

// RUN: mlir-lsp opt %s --convert-scf-to-cf | filecheck %s
// RUN: mlir-lsp opt %s --convert-scf-to-cf 2>&1 | filecheck %s --check-prefix WARNING

// WARNING: warning[lost-attribute]: this loop becomes branches; its attribute 'my.label' moves
// CHECK-LABEL: @loop
// CHECK-NEXT:   cf.br ^bb1(%low, %init : i32, f32)
// CHECK-NEXT: ^bb1(%i: i32, %acc: f32):
// CHECK-NEXT:   %[[GO:.*]] = arith.cmpi ult, %i, %high
// CHECK-NEXT:   cf.cond_br %[[GO]], ^bb2, ^bb3(%acc : f32)
// CHECK-NEXT: ^bb2:
// CHECK-NEXT:   %twice = arith.addf
// CHECK-NEXT:   %[[NEXT:.*]] = arith.addi %i, %step
// CHECK-NEXT:   cf.br ^bb1(%[[NEXT]], %twice : i32, f32) {my.label}
// CHECK-NEXT: ^bb3(%r: f32):
// CHECK-NEXT:   return %r
func.func @loop(%low: i32, %high: i32, %step: i32, %init: f32) -> f32 {
  %r = scf.for unsigned %i = %low to %high step %step iter_args(%acc = %init) -> f32 : i32 {
    %twice = arith.addf %acc, %acc : f32
    scf.yield %twice : f32
  } {my.label}
  return %r : f32
}

// CHECK-LABEL: @no_else
// CHECK-NEXT:   cf.cond_br %c, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT:   call @no_else
// CHECK-NEXT:   cf.br ^bb2
func.func @no_else(%c: i1) {
  scf.if %c {
    func.call @no_else(%c) : (i1) -> ()
  }
  return
}

// Labels of the inner region clash with the function's.
// CHECK-LABEL: @region
// CHECK:   cf.cond_br %c, ^[[A:.*]], ^other
// CHECK: ^[[A]]:
// CHECK-NEXT:   cf.br ^[[END:.*]](%x : i8)
// CHECK-NEXT: ^other:
// CHECK-NEXT:   cf.br ^[[END]](%y : i8)
// CHECK-NEXT: ^[[END]](%r: i8):
// CHECK-NOT: ^[[A]]:
// CHECK: return %r
func.func @region(%c: i1, %x: i8, %y: i8) -> i8 {
  %r = scf.execute_region -> i8 {
    cf.cond_br %c, ^next, ^other
  ^next:
    scf.yield %x : i8
  ^other:
    scf.yield %y : i8
  }
  cf.br ^next
^next:
  return %r : i8
}

// CHECK-LABEL: @wide_cases
// CHECK: arith.index_cast %n : index to i64
// CHECK: 5000000000: ^bb1
func.func @wide_cases(%n: index) {
  scf.index_switch %n
  case 5000000000 {
    scf.yield
  }
  default {
    scf.yield
  }
  return
}

llvm.func @printf(!llvm.ptr {llvm.noundef}, ...) -> (i32 {llvm.signext})
llvm.func @personality(...) -> i32
llvm.func @calls(%p: !llvm.ptr, %n: i32, %c: i1) attributes {personality = @personality} {
  %0 = llvm.call tail @printf(%p, %n) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr {llvm.noundef}, i32) -> i32
  llvm.call fastcc %p(%n) ["deopt"(%n, %c : i32, i1), "cold"()] {no_unwind} : !llvm.ptr, (i32) -> ()
  %1 = llvm.call_intrinsic "llvm.bswap"(%n) : (i32) -> (i32 {llvm.noundef})
  llvm.intr.assume %c : i1
  llvm.intr.assume %c ["nonnull"(%p : !llvm.ptr)] : i1
  "llvm.not_yet_defined"() : () -> ()
  %null = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.invoke %p(%n) to ^done(%n : i32) unwind ^caught : !llvm.ptr, (i32) -> i8
^caught:
  %3 = llvm.landingpad cleanup (catch %null : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  llvm.resume %3 : !llvm.struct<(ptr, i32)>
^done(%x: i32):
  llvm.return
}
// -----
llvm.func @branches(%n: i8, %c: i1) {
  %target = llvm.blockaddress <function = @branches, tag = <id = 4>> : !llvm.ptr
  llvm.cond_br %c weights([3, 1]), ^cases, ^jump
^cases:
  llvm.switch %n : i8, ^jump [-1: ^end(%n : i8), 200: ^empty]
^empty:
  llvm.switch %n : i8, ^jump []
^jump:
  llvm.indirectbr %target : !llvm.ptr, [^cases, ^end(%n : i8)]
^end(%x: i8):
  llvm.blocktag <id = 4>
  llvm.return
}
// -----
llvm.func @takes(i32) -> f32
llvm.func @any(i32, ...)
llvm.func @f(%n: i32, %x: f32, %p: !llvm.ptr) -> i32 {
  %0 = llvm.call @takes(%x) : (f32) -> f32 // error[signature-mismatch]: operand #0 has type 'f32', but @takes takes 'i32'
  llvm.call @takes(%n) : (i32) -> () // error[signature-mismatch]: has 0 results
  llvm.call @missing() : () -> () // error[undefined-symbol]: does not reference a valid LLVM function
  llvm.call @any(%n) : (i32) -> () // error[signature-mismatch]: vararg(!llvm.func<void (i32, ...)>)
  llvm.call %p(%n) vararg(!llvm.func<void (f32, ...)>) : !llvm.ptr, (i32) -> () // error[signature-mismatch]: parameter type mismatch
  llvm.call %n() : i32, () -> () // error[operand-type]: expects a pointer as callee
  llvm.call %p() : !llvm.ptr, () -> !llvm.void // error[result-type]: non-void result type
  llvm.call %p() ["tag"(%n : i32, i32)] : !llvm.ptr, () -> () // error[arity]: types for operand bundle
  llvm.call_intrinsic "trap"() : () -> () // error[invalid-op]: must start with 'llvm.'
  llvm.inline_asm tail_call_kind = <musttail> "nop", "" : () -> () // error[invalid-op]: 'musttail' is not supported
  llvm.return %x : f32 // error[signature-mismatch]: @f returns 'i32'
}
// -----
llvm.func @f(%n: i32) {
  llvm.switch %n : i32, ^end [1: ^end(%n : i32)] // error[signature-mismatch]: branch has 1 operands for successor #1
^end:
  llvm.return
}
// -----
llvm.func @f() {
  %0 = llvm.landingpad cleanup : i32 // error[invalid-op]: function with a personality
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr) {
  llvm.invoke %p() to ^end unwind ^end : !llvm.ptr, () -> () // error[invalid-op]: should be a llvm.landingpad
^end:
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr) attributes {personality = @f} {
  %0 = llvm.landingpad : i32 // error[invalid-op]: at least one clause or cleanup
  %1 = llvm.landingpad (catch %p : !llvm.ptr) : i32 // error[invalid-op]: constant clauses expected
  llvm.resume %p : !llvm.ptr // error[invalid-op]: consistent input type
}
// -----
llvm.func @f() {
  llvm.blocktag <id = 7>
  %0 = llvm.blockaddress <function = @f, tag = <id = 8>> : !llvm.ptr // error[invalid-op]: existing block label
  llvm.br ^next
^next:
  llvm.blocktag <id = 7> // error[invalid-op]: duplicate block tag '7'
  llvm.return
}
// -----
llvm.func @f() {
  llvm.call @f() : () // error[syntax]: write '-> ()'
  llvm.return
}

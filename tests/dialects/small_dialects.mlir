async.func @later(%v: !async.value<f32>, %t: !async.token) -> (!async.token, !async.value<f32>) {
  %done, %twice = async.execute [%t] (%v as %x: !async.value<f32>) -> !async.value<f32> {
    %y = arith.addf %x, %x : f32
    async.yield %y : f32
  }
  async.await %done : !async.token
  %r = async.await %twice : !async.value<f32>
  return %r : f32
}

// -----
async.func @plain() -> f32 // error[invalid-op]: async values
async.func @wrong(%x: i32) -> !async.value<f32> {
  %done, %v = async.execute -> !async.value<f32> { // error[invalid-op]: yielded types
    async.yield %x : i32
  }
  %w = async.call @nowhere() : () -> !async.token // error[undefined-symbol]: @nowhere
  return %x : i32 // error[signature-mismatch]: returns 'f32'
}

// -----
ml_program.global private mutable @state(dense<0> : tensor<i8>) : tensor<i8>
ml_program.subgraph @step() -> tensor<i8> {
  %old, %read = ml_program.global_load_graph @state ordering(() -> !ml_program.token) : tensor<i8>
  %written = ml_program.global_store_graph @state = %old ordering(%read -> !ml_program.token) : tensor<i8>
  ml_program.output %old : tensor<i8>
}

// -----
ml_program.global private @empty : i8 // error[invalid-op]: initial value
ml_program.global private @fixed(1 : i8) : i8
ml_program.func @misuse(%x: i8) {
  ml_program.global_store @fixed = %x : i8 // error[invalid-op]: immutable
  %y = ml_program.global_load @fixed : i16 // error[invalid-op]: the global is 'i8'
  %z = ml_program.global_load @absent : i8 // error[undefined-symbol]: @absent
  ml_program.return
}

// -----
irdl.dialect @pairs {
  irdl.type @empty
  irdl.type @pair {
    %any = irdl.any
    irdl.parameters(first: %any, second: %any)
  }
  irdl.operation @join {
    %int = irdl.base "!builtin.integer"
    %pair = irdl.base @pairs::@pair
    irdl.operands(head: %int, rest: variadic %int)
    irdl.attributes {"tag" = %int}
  }
}

// -----
irdl.dialect @wrong {
  irdl.type @twice {
    %base = irdl.base "builtin.integer" // error[invalid-op]: must start with
    irdl.parameters(a: %base, a: %base) // error[invalid-op]: one name twice
  }
}

// -----
emitc.include <"stdint.h">
emitc.global static @table : !emitc.array<2xi32> = dense<[1, 2]>
emitc.func @fill(%to: !emitc.array<2xi32>, %n: i32, %go: i1) {
  for %i = %n to %n step %n : i32 {
    emitc.if %go {
      %slot = emitc.subscript %to[%i] : (!emitc.array<2xi32>, i32) -> !emitc.lvalue<i32>
      emitc.assign %i : i32 to %slot : !emitc.lvalue<i32>
    }
  }
  return
}

// -----
emitc.func private @two() -> (i32, i32) // error[invalid-op]: zero or exactly one
emitc.global extern static @both : i32 // error[invalid-op]: both static and extern
func.func private @nested(!emitc.ptr<!emitc.lvalue<i8>>) // error[invalid-type]: cannot wrap
func.func private @star(!emitc.opaque<"int*">) // error[invalid-type]: !emitc.ptr
func.func @misuse(%p: !emitc.ptr<i8>, %i: i32, %slot: !emitc.lvalue<i8>) {
  %sum = emitc.add %p, %p : (!emitc.ptr<i8>, !emitc.ptr<i8>) -> !emitc.ptr<i8> // error[invalid-op]: pointer
  %at = emitc.subscript %p[%i, %i] : (!emitc.ptr<i8>, i32, i32) -> !emitc.lvalue<i8> // error[invalid-op]: indices
  emitc.assign %i : i32 to %slot : !emitc.lvalue<i8> // error[invalid-op]: type mismatch
  emitc.call_opaque "f"(%i) {args = [1 : index]} : (i32) -> () // error[invalid-op]: out of range
  return
}

// -----
func.func @tiles(%m: memref<8x16xf32>, %i: index) {
  %tile = xegpu.create_nd_tdesc %m : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>
  xegpu.prefetch_nd %tile[%i, 0] : !xegpu.tensor_desc<8x16xf32>
  return
}

// -----

func.func private @tensors(!emitc.array<4xtensor<4xi32>>) // error[invalid-type]: invalid array element type

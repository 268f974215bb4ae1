// Generic form, groups of results, graph regions, aliases, locations and resources.
#pair = [1 : i8, 2 : i8, "text"]
!row = tensor<4xf32>
#here = loc("model.py":1:2)
module @outer attributes {acme.tag = #pair} {
  %early = "acme.use"(%late#1) : (f32) -> i32 loc(#here)
  %late:2, %last = "acme.make"() <{kept = 1}> {extra} : () -> (i32, f32, !row) loc(#below)
  "acme.graph"() ({
    %a = "acme.node"(%b) : (i1) -> i1
    %b = "acme.node"(%a) : (i1) -> i1
  }, {
  ^empty:
  }, {}) : () -> ()
  func.func private @declared(i32 {acme.in}) -> (!row {acme.out})
  func.func @blob() -> tensor<2xi8> {
    %0 = arith.constant dense_resource<bytes> : tensor<2xi8>
    return %0 : tensor<2xi8>
  }
}
#below = loc(unknown)
{-# dialect_resources: { builtin: { bytes: "0x010000000102" } } #-}

// -----
// A block may use a value that is defined further down, if that dominates it.
func.func @out_of_order(%c: i1) -> i1 {
  "acme.jump"()[^second] : () -> ()
^third:
  return %x : i1
^second:
  %x = "acme.not"(%c) : (i1) -> i1
  "acme.jump"()[^third] : () -> ()
^unreachable:
  %y = "acme.not"(%y) : (i1) -> i1
  return %y : i1
}

// -----
// A region may reuse a name that is defined later outside it.
func.func @reuse() {
  %x = "acme.scope"() ({
    %x = "acme.make"() : () -> i8
  }) : () -> i1
  return
}

// -----
func.func @names(%a: i32) {
  %a = "acme.make"() : () -> i32 // error[redefined-value]: '%a'
  %b:2 = "acme.make"() : () -> (i32, i32)
  "acme.use"(%missing) : (i32) -> () // error[undefined-value]: '%missing'
  "acme.use"(%missing) : (i32) -> ()
  "acme.use"(%b#2) : (i32) -> () // error[undefined-value]: no result #2
  "acme.use"(%b#0) : (f32) -> () // error[type-mismatch]: 'f32' vs 'i32'
  "acme.use"(%later) : (i32) -> () // error[dominance]: %later
  %later = "acme.make"() : () -> i32
  %one, %two = "acme.make"() : () -> i32 // error[syntax]: defines 1 results
  return
}

// -----
func.func @diamond(%c: i1) -> i1 {
  "acme.fork"()[^left, ^join] : () -> ()
^left:
  %x = "acme.make"() : () -> i1
  "acme.jump"()[^join] : () -> ()
^join:
  return %x : i1 // error[dominance]: %x
}

// -----
func.func @blocks() {
^entry:
  "acme.jump"()[^nowhere] : () -> () // error[undefined-block]: ^nowhere
^twice:
  "acme.jump"()[^entry] : () -> () // error[terminator]: entry block
^twice: // error[redefined-block]: ^twice
  return
}

// -----
%outside = "acme.make"() : () -> i32
func.func @isolated() -> i32 {
  return %outside : i32 // error[isolation]: %outside
}

// -----
func.func @unterminated() {
  %0 = arith.constant 1 : i32 // error[terminator]: no terminator
}
func.func @early() {
  return // error[terminator]: must be the last
  func.call @early() : () -> ()
}
func.return // error[wrong-parent]: 'func.func'

// -----
func.func private @f(i32) -> i32
func.func private @f() // error[redefined-symbol]: 'f'
func.func @undefined() // error[invalid-op]: public visibility
func.func @calls(%a: i32, %b: f32) -> f32 {
  call @g() : () -> () // error[undefined-symbol]: '@g'
  %0 = call @f(%b) : (f32) -> i32 // error[signature-mismatch]: @f takes 'i32'
  %1 = call @f(%a, %a) : (i32, i32) -> i32 // error[signature-mismatch]: 2 operands
  %2 = call @f(%a) : (i32) -> f32 // error[signature-mismatch]: @f returns 'i32'
  %3 = constant @f : () -> () // error[signature-mismatch]: mismatched type
  func.func private @nested() // error[wrong-parent]: SymbolTable
  return %a : i32 // error[signature-mismatch]: @calls returns 'f32'
}

// -----
func.func private @plain(i32 {tag}) // error[invalid-op]: dialect attributes
func.func private @said() attributes {sym_visibility = "private"} // error[syntax]: inferred attribute
"func.func"() <{sym_name = "f", function_type = (i32) -> ()}> ({ // error[invalid-op]: entry block must have 1
  func.return
}) : () -> ()
module attributes {plain} {} // error[invalid-op]: dialect-prefixed

// -----
func.func @definitions(%i: i32, %f: f32) {
  %0 = arith.addi %f, %f : f32 // error[operand-type]: but got 'f32'
  %1 = "arith.addi"(%i) : (i32) -> i32 // error[arity]: requires 2 operands
  %2 = "arith.addi"(%i, %i) : (i32, i32) -> i64 // error[type-relation]: same type
  %3 = "arith.cmpi"(%i, %i) : (i32, i32) -> i1 // error[missing-attribute]: 'predicate'
  %4 = "arith.cmpi"(%i, %i) <{predicate = 99}> : (i32, i32) -> i1 // error[attribute-constraint]: 'predicate'
  %5 = arith.nonesuch %i : i32 // error[unknown-op]: MLIR 22
  return
}

// -----
#twice = 1
#twice = 2 // error[redefined-alias]: #twice
"acme.op"() {a = #nowhere} : () -> () // error[undefined-alias]: nowhere
"acme.op"() : () -> () loc(#not_a_location) // error[undefined-alias]: as a location
#not_a_location = true
{-# dialect_resources: { arith: { key: "0x01000000" } } #-} // error[invalid-attribute]: no resources

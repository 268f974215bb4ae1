llvm.comdat @group {
  llvm.comdat_selector @first any
}
llvm.mlir.global internal constant @greeting("h\C3\A9\00")
llvm.mlir.global weak hidden thread_local unnamed_addr @count(3 : i32) comdat(@group::@first) {addr_space = 1 : i32} : i32
llvm.mlir.global common @zeros(dense<0.0> : tensor<2xf32>) : !llvm.array<2 x f32>
llvm.mlir.global @pointer() : !llvm.ptr<1> {
  %0 = llvm.mlir.addressof @count : !llvm.ptr<1>
  llvm.return %0 : !llvm.ptr<1>
}
llvm.mlir.alias private @other : !llvm.func<ptr ()> {
  %0 = llvm.mlir.addressof @pick : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.func internal local_unnamed_addr fastcc @pick() -> !llvm.ptr vscale_range(1, 16) comdat(@group::@first) {
  %0 = llvm.dso_local_equivalent @other : !llvm.ptr
  llvm.call @chosen() : () -> ()
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.ifunc external @chosen : !llvm.func<void ()>, !llvm.ptr @pick
llvm.mlir.global_ctors ctors = [@pick], priorities = [1 : i32], data = [#llvm.zero]
// -----
llvm.func private @f() // error[invalid-op]: external functions must have 'external' or 'extern_weak' linkage
// -----
llvm.func @f() -> (i8, i8) // error[invalid-type]: zero or one function result
// -----
llvm.func @f() attributes {optimize_none} { llvm.return } // error[invalid-op]: must also be no_inline
// -----
llvm.func @f() comdat(@nowhere) // error[undefined-symbol]: comdat symbol
// -----
llvm.mlir.global @g(1 : i8) // error[syntax]: type can only be omitted for string globals
// -----
llvm.mlir.global @g() : memref<f32> // error[invalid-op]: valid element type for an LLVM global
// -----
llvm.mlir.global @g("abc") : !llvm.array<4 x i8> // error[invalid-op]: '!llvm.array<3 x i8>'
// -----
llvm.mlir.global common @g([0, 1]) : !llvm.struct<(i64, i64)> // error[invalid-op]: expected zero value
// -----
llvm.mlir.global appending @g() : i8 // error[invalid-op]: expected array type
// -----
llvm.mlir.global @g() {alignment = 12} : i8 // error[invalid-op]: not a power of 2
// -----
llvm.mlir.global @g() : !llvm.target<"mine"> // error[invalid-op]: cannot be used in a global
// -----
llvm.mlir.global @g() : i8 { llvm.return } // error[invalid-op]: cannot return void
// -----
llvm.mlir.global_ctors ctors = [], priorities = [1 : i32], data = [] // error[invalid-op]: same number of elements
// -----
llvm.module_flags ["pic"] // error[invalid-op]: expected a module flag attribute
// -----
llvm.comdat @c { llvm.func @f() } // error[invalid-op]: only comdat selector symbols
// -----
llvm.mlir.global @g() : i8 {
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.load %0 : !llvm.ptr -> i8 // error[invalid-op]: side effects
  llvm.return %1 : i8
}
// -----
llvm.mlir.alias @a : i8 { // error[invalid-op]: must always return a pointer
  %0 = llvm.mlir.zero : i8
  llvm.return %0 : i8
}
// -----
llvm.mlir.global @g() {addr_space = 3 : i32} : i8
llvm.func extern_weak @maybe()
llvm.mlir.global_dtors dtors = [@maybe], priorities = [1 : i32], data = [#llvm.zero] // error[invalid-op]: does not have a definition
llvm.mlir.ifunc external @i : !llvm.func<void ()>, !llvm.ptr @maybe // error[invalid-op]: resolver must be a definition
llvm.func @f() {
  %0 = llvm.mlir.addressof @g : !llvm.ptr // error[result-type]: expected '!llvm.ptr<3>'
  %1 = llvm.mlir.addressof @h : !llvm.ptr // error[undefined-symbol]: must reference a global
  %2 = llvm.dso_local_equivalent @maybe : !llvm.ptr // error[invalid-op]: 'extern_weak' linkage not allowed
  llvm.linker_options ["-lm"] // error[wrong-parent]: must appear at the module level
  llvm.return
}

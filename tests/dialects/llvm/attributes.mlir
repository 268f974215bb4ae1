#file = #llvm.di_file<"main.c" in "/src">
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, isOptimized = false, emissionKind = Full>
#signature = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #llvm.di_null_type, #int>
#main = #llvm.di_subprogram<compileUnit = #unit, scope = #file, name = "main", subprogramFlags = "Definition|Optimized", type = #signature>
#count = #llvm.di_local_variable<scope = #main, name = "count", type = #int>
#loop = #llvm.loop_annotation<unroll = <count = 4 : i32>, mustProgress = true>
llvm.func @main(%count: i32 {llvm.range = #llvm.constant_range<i32, -1, 9>}) {
  llvm.intr.dbg.value #count #llvm.di_expression<[DW_OP_deref, DW_OP_LLVM_convert(16, DW_ATE_signed)]> = %count : i32
  llvm.br ^again
^again:
  llvm.br ^again {loop_annotation = #loop}
}
// -----
llvm.module_flags [#llvm.mlir.module_flag<max, "uwtable", 2 : i32>]
// -----
#a = #llvm.di_basic_type<tag = base_type> // error[invalid-attribute]: expected DW_TAG_
// -----
#a = #llvm.di_label<scope = #llvm.di_null_type> // error[invalid-attribute]: expected DIScopeAttr
// -----
#a = #llvm.alias_scope<id = 3, domain = <id = "d">> // error[invalid-attribute]: id of an alias scope
// -----
#a = #llvm.target_features<["avx"]> // error[invalid-attribute]: must start with '+' or '-'
// -----
#a = #llvm.mlir.module_flag<max, "level", 2.0> // error[invalid-attribute]: only integer and string values
// -----
module attributes {llvm.data_layout = "e-x32"} {} // error[attribute-constraint]: unknown specifier 'x'
// -----
func.func private @f(memref<f32> {llvm.noalias = 1}) // error[attribute-constraint]: should be a unit attribute
// -----
llvm.func @f(f32 {llvm.nonnull}) // error[attribute-constraint]: attached to non-pointer LLVM type
// -----
llvm.func @f(!llvm.ptr {llvm.byval}) // error[attribute-constraint]: should be a type attribute
// -----
llvm.func @f() -> (!llvm.ptr {llvm.nocapture}) // error[attribute-constraint]: is not a valid result attribute
// -----
module attributes {llvm.data_layout = "e-m:e-p270:32:32-i64:64-n8:16:32:64-ni:7-S128"} {
  func.func private @f(memref<f32> {llvm.noalias})
}

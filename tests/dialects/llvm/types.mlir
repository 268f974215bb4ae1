llvm.func @plain(!llvm.ptr, !llvm.ptr<3>, !llvm.token, !llvm.metadata, !llvm.ppc_fp128, !llvm.x86_amx)
llvm.func @nested(!llvm.array<2 x array<3 x struct<packed (i8, ptr<1>, vector<2x!llvm.ptr>)>>>, !llvm.struct<()>)
llvm.func @named(!llvm.struct<"handle", opaque>, !llvm.struct<"pair", (i32, struct<"inner", (f32)>)>)
llvm.func @extension(!llvm.target<"spirv.Image", void, f32, 0, 1>, !llvm.target<"aarch64.svcount">)
llvm.func @signatures() attributes {a = !llvm.func<void ()>, b = !llvm.func<ptr (i32, ...)>, c = !llvm.func<i1 (...)>}
// -----
llvm.func @spellings(%a: !llvm.struct<(ptr, array<2 x i8>)>) -> !llvm.struct<(!llvm.ptr<0>, !llvm.array<2 x i8>)> {
  llvm.return %a : !llvm<struct<(ptr<0>, array<2 x i8>)>>
}
// -----
llvm.func @recursive(%a: !llvm.struct<"tree", (struct<"leaf", (struct<"tree">)>)>) {
  %0 = llvm.freeze %a : !llvm.struct<"tree", (!llvm.struct<"leaf", (!llvm.struct<"tree">)>)>
  llvm.return
}
// -----
llvm.func @f(!llvm.ptr<f32>) // error[invalid-type]: pointers are opaque now: write '!llvm.ptr'
// -----
llvm.func @f(!llvm.struct<(ptr<struct<(i8)>, 3>)>) // error[invalid-type]: write '!llvm.ptr<3>'
// -----
llvm.func @f(!llvm.array<2 x void>) // error[invalid-type]: invalid array element type
// -----
llvm.func @f(!llvm.struct<(i32, label)>) // error[invalid-type]: invalid LLVM structure element type
// -----
llvm.func @f(!llvm.func<i32 (void)>) // error[invalid-type]: invalid function argument type
// -----
llvm.func @f(!llvm.struct<opaque>) // error[invalid-type]: only identified structs can be opaque
// -----
llvm.func @f(!llvm.struct<"list">) // error[invalid-type]: only allowed in a recursive struct
// -----
llvm.func @f(!llvm.struct<"s", (struct<"s", (i8)>)>) // error[invalid-type]: already used for an enclosing struct
// -----
llvm.func @f(!llvm.vec<4 x f32>) // error[unknown-type]: unknown LLVM type: 'vec'
// -----
llvm.func @f(!llvm.array<2 x index>) // error[invalid-type]: expected LLVM type for function arguments
// -----
llvm.func @f(!llvm.ptr<>) // error[syntax]: expected an integer
// -----
llvm.func @f(!ptr.ptr<#ptr.generic_space>) // error[invalid-type]: expected LLVM type
// -----
llvm.func @f(!ptr.ptr<#llvm.address_space<1>>)

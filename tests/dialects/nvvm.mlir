llvm.func @f(%n: i32, %x: f32, %d: f64, %c: i1, %l: i64, %p: !llvm.ptr, %g: !llvm.ptr<1>, %s: !llvm.ptr<3>, %sum: !llvm.struct<(i32, i32)>) {
  %0 = nvvm.mma.sync A[%d] B[%d] C[%d, %d] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 8, n = 8, k = 4>} : (f64, f64, f64) -> !llvm.struct<(f64, f64)>
  %1 = nvvm.wgmma.mma_async %l, %l, %sum, #nvvm.shape<m = 64, n = 8, k = 16>, D [<f16>, #nvvm.wgmma_scale_out<zero>], A [<f16>, #nvvm.wgmma_scale_in<one>, <row>], B [<f16>, #nvvm.wgmma_scale_in<one>, <col>] : !llvm.struct<(i32, i32)> -> !llvm.struct<(i32, i32)>
  %2 = nvvm.wmma.load %s, %n {m = 16 : i32, n = 16 : i32, k = 8 : i32, layout = #nvvm.mma_layout<row>, eltype = #nvvm.mma_type<tf32>, frag = #nvvm.mma_frag<a>} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32, i32, i32)>
  %3 = nvvm.ldmatrix %s {num = 1 : i32, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : (!llvm.ptr<3>) -> i32
  %4 = nvvm.shfl.sync up %n, %x, %n, %n {return_value_and_is_valid} : f32 -> !llvm.struct<(f32, i1)>
  %5 = nvvm.convert.float.to.tf32 %x {rnd = #nvvm.fp_rnd_mode<rz>}
  nvvm.cp.async.shared.global %s, %g, 8, cache = ca : !llvm.ptr<3>, !llvm.ptr<1>
  nvvm.cp.async.bulk.tensor.prefetch %p, box[%n, %n] : !llvm.ptr
  nvvm.prefetch level = L1 uniform, %p : !llvm.ptr
  llvm.return
}
// -----
llvm.func @f(%n: i32, %x: f32, %d: f64, %c: i1, %l: i64, %p: !llvm.ptr, %g: !llvm.ptr<1>, %s: !llvm.ptr<3>, %sum: !llvm.struct<(i32, i32)>) {
  %0 = nvvm.mma.sync A[%d, %d] B[%d] C[%d, %d] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 8, n = 8, k = 4>} : (f64, f64, f64) -> !llvm.struct<(f64, f64)> // error[invalid-op]: A operands
  %1 = nvvm.wgmma.mma_async %l, %l, %sum, #nvvm.shape<m = 64, n = 8, k = 16>, D [<f16>, #nvvm.wgmma_scale_out<zero>], A [<f16>, #nvvm.wgmma_scale_in<one>, <row>], B [<tf32>, #nvvm.wgmma_scale_in<one>, <col>] : !llvm.struct<(i32, i32)> -> !llvm.struct<(i32, i32)> // error[invalid-op]: f16 += f16 * tf32
  %2 = nvvm.wmma.load %s, %n {m = 16 : i32, n = 16 : i32, k = 8 : i32, layout = #nvvm.mma_layout<row>, eltype = #nvvm.mma_type<tf32>, frag = #nvvm.mma_frag<a>} : (!llvm.ptr<3>) -> !llvm.struct<(i32)> // error[result-type]: (i32, i32, i32, i32)
  %3 = nvvm.ldmatrix %s {num = 3 : i32, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : (!llvm.ptr<3>) -> i32 // error[invalid-op]: num to be 1, 2 or 4
  %4 = nvvm.shfl.sync up %n, %x, %n, %n {return_value_and_is_valid} : f32 -> f32 // error[result-type]: (f32, i1)
  %5 = nvvm.convert.float.to.tf32 %x // error[invalid-op]: rn, rz or rna
  %6 = nvvm.convert.f32x2.to.f6x2 %x, %x : i16 (f8E5M2) // error[invalid-op]: f6E2M3FN or f6E3M2FN
  %7 = nvvm.vote.sync ballot %n, %c -> i1 // error[result-type]: 'i32'
  %8 = nvvm.redux.sync fmin %n, %n : i32 -> i32 // error[invalid-op]: to be f32 for fmin
  nvvm.cp.async.shared.global %s, %g, 8, cache = cg : !llvm.ptr<3>, !llvm.ptr<1> // error[invalid-op]: byte size to be 16
  nvvm.cp.async.bulk.tensor.prefetch %p, box[] : !llvm.ptr // error[invalid-op]: between 1 and 5
  nvvm.prefetch level = L1 uniform, %g : !llvm.ptr<1> // error[invalid-op]: address space of 'addr' to be 0
  nvvm.barrier number_of_threads = %n // error[invalid-op]: barrier id is missing
  nvvm.fence.proxy {kind = #nvvm.proxy_kind<generic>} // error[invalid-op]: not a supported proxy kind
  nvvm.setmaxregister increase 100 // error[invalid-op]: multiple of 8
  llvm.return
}
// -----
llvm.func @kernel(!llvm.ptr {llvm.byval = i8, nvvm.grid_constant}) attributes {nvvm.kernel, nvvm.maxntid = array<i32: 64>}
// -----
func.func private @f() attributes {nvvm.kernel} // error[attribute-constraint]: attached to unexpected op
// -----
llvm.func @f() attributes {nvvm.reqntid = [64]} // error[attribute-constraint]: must be integer array
// -----
llvm.func @f(!llvm.ptr {nvvm.grid_constant}) attributes {nvvm.kernel} // error[attribute-constraint]: llvm.byval
// -----
#target = #nvvm.target<O = 4> // error[invalid-attribute]: between 0 and 3
// -----
#target = #nvvm.target<chip = ""> // error[invalid-attribute]: chip cannot be empty

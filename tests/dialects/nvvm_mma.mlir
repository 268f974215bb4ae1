func.func @sparse_and_scaled(%a: i32, %b: f32, %s: i16, %h: vector<2xf16>) {
  %0 = nvvm.mma.sp.sync A[%h, %h] B[%h, %h] C[%h, %h] sparseMetadata[%a] selector[%a]
    {shape = #nvvm.shape<m=16,n=8,k=16>}
    : (vector<2xf16>, vector<2xf16>, vector<2xf16>) -> !llvm.struct<(vector<2xf16>, vector<2xf16>)>
  %1 = nvvm.mma.block_scale A[%a,%a,%a,%a] B[%a,%a] C[%b,%b,%b,%b] scaleA[%a,%s,%s] scaleB[%a,%s,%s]
    {shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<e2m1>,
     multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x2>,
     blockScaleFormat = #nvvm.block_scale_format<ue8m0>, kind = #nvvm.block_scale_kind<mxf4>}
    : (i32,i32,f32) -> !llvm.struct<(f32,f32,f32,f32)>
  %2 = nvvm.mma.sp.block_scale A[%a,%a,%a,%a] B[%a,%a,%a,%a] C[%b,%b,%b,%b] sparseMetadata[%a] selector[%a] scaleA[%a,%s,%s] scaleB[%a,%s,%s]
    {shape = #nvvm.shape<m = 16, n = 8, k = 128>, multiplicandAPtxType = #nvvm.mma_type<e2m1>,
     multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x2>,
     blockScaleFormat = #nvvm.block_scale_format<ue8m0>, kind = #nvvm.block_scale_kind<mxf4>}
    : (i32,i32,f32) -> !llvm.struct<(f32,f32,f32,f32)>
  return
}

// RUN: mlir-lsp opt %s --convert-to-llvm | filecheck %s

// A private global needs no initial value.
// CHECK: llvm.mlir.global private @hidden()
memref.global "private" @hidden : memref<2xf32>

// CHECK-LABEL: llvm.func @scale(
// CHECK-SAME: %m_allocated: !llvm.ptr, %m_aligned: !llvm.ptr, %m_offset: i64, %m_size0: i64, %m_stride0: i64, %i: i64
// CHECK: %x = llvm.load
// CHECK-NEXT: %y = llvm.fmul %x, %x {fastmathFlags = #llvm.fastmath<nnan>, mine} : f32
// CHECK-NEXT: llvm.return %y : f32
// CHECK: llvm.func @_mlir_ciface_scale(%{{.*}}: !llvm.ptr, %{{.*}}: i64) -> f32
func.func @scale(%m: memref<?xf32>, %i: index) -> f32 attributes {llvm.emit_c_interface} {
  %x = memref.load %m[%i] : memref<?xf32>
  %y = arith.mulf %x, %x fastmath<nnan> {mine} : f32
  return %y : f32
}

// CHECK-LABEL: llvm.func @mixed(%n: i64)
// CHECK: builtin.unrealized_conversion_cast %n : i64 to index
// CHECK: scf.for %i
// CHECK: %[[I:.*]] = builtin.unrealized_conversion_cast %i : index to i64
// CHECK: %twice = llvm.add %[[I]], %[[I]] overflow<nsw> : i64
// CHECK: affine.for %j
// CHECK-NEXT: %zero = arith.constant 0 : index
func.func @mixed(%n: index) {
  scf.for %i = %n to %n step %n {
    %twice = arith.addi %i, %i overflow<nsw> : index
  }
  affine.for %j = 0 to 4 {
    %zero = arith.constant 0 : index
    %k = affine.apply affine_map<()[s] -> (s + 1)>()[%zero]
  }
  return
}

// CHECK-LABEL: func.func @tensors(
// CHECK: arith.addf %t, %t : tensor<2xf32>
// CHECK: cf.br ^next(
// CHECK: return
func.func @tensors(%t: tensor<2xf32>) -> tensor<2xf32> {
  %sum = arith.addf %t, %t : tensor<2xf32>
  cf.br ^next(%sum : tensor<2xf32>)
^next(%r: tensor<2xf32>):
  return %r : tensor<2xf32>
}

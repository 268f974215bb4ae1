// RUN: mlir-lsp opt %s --convert-complex-to-standard | filecheck %s
// RUN: mlir-lsp opt %s --convert-complex-to-llvm | filecheck %s --check-prefix=LLVM

// CHECK-LABEL: func.func @half
// CHECK:         complex.re %z : complex<f16>
// CHECK-NEXT:    arith.extf {{.*}} : f16 to f32
// CHECK-COUNT-4: arith.mulf {{.*}} : f32
// CHECK:         arith.truncf {{.*}} : f32 to f16
// CHECK:         complex.create
// LLVM-LABEL: func.func @half
// LLVM-COUNT-4: llvm.fmul
// LLVM:         llvm.insertvalue {{.*}} : !llvm.struct<(f16, f16)>
func.func @half(%z: complex<f16>) -> complex<f16> {
  %square = complex.mul %z, %z : complex<f16>
  return %square : complex<f16>
}

// RUN: mlir-lsp opt %s --convert-affine-for-to-gpu 2>&1 | filecheck %s
// RUN: mlir-lsp opt %s --convert-affine-for-to-gpu --gpu-kernel-outlining | filecheck %s --check-prefix=KERNEL
// RUN: mlir-lsp opt %s --convert-affine-for-to-gpu --convert-gpu-to-cpu | filecheck %s --check-prefix=CPU

// CHECK: warning[lost-attribute]: the loop over %j becomes part of a gpu.launch; its attribute 'mine' moves to the launch
// CHECK: warning[loop-skipped]: cannot map the loop over %j to the GPU: {{.*}}; it stays a loop in the kernel
// KERNEL: module attributes {gpu.container_module}
// CPU-NOT: gpu.

memref.global "private" @seen : memref<8xf32>

// CHECK-LABEL: func.func @open
// CHECK-NEXT: affine.if
// CHECK: gpu.launch blocks(%bx, %by, %bz) in (%grid_x = %{{.*}}, %grid_y = %c1, %grid_z = %c1) threads({{.*}}) in (%block_x = %c8,
// CHECK-NEXT: %i = affine.apply affine_map<(d0) -> (d0 * 2 + 1)>(%bx)
// CHECK: affine.store %x, %m[%i, %j]
// CHECK: } {mine}
// KERNEL: gpu.launch_func @open_kernel::@open_kernel {{.*}} args(%seen : memref<8xf32>, %m : memref<?x8xf32>) {mine}
// KERNEL: gpu.func @open_kernel(%seen: memref<8xf32>, %m: memref<?x8xf32>) kernel attributes {known_block_size = array<i32: 8, 1, 1>}
// KERNEL: affine.store %x, %m[%i, %j]
func.func @open(%m: memref<?x8xf32>, %n: index) {
  affine.for %i = 1 to %n step 2 {
    affine.for %j = 0 to 8 {
      %seen = memref.get_global @seen : memref<8xf32>
      %x = affine.load %seen[%j] : memref<8xf32>
      affine.store %x, %m[%i, %j] : memref<?x8xf32>
    } {mine}
  }
  return
}

// CHECK-LABEL: func.func @rows
// CHECK: gpu.launch
// CHECK-NEXT: affine.for %j = 1 to 8 {
func.func @rows(%m: memref<8x8xf32>) {
  affine.for %i = 0 to 8 {
    affine.for %j = 1 to 8 {
      %x = affine.load %m[%i, %j - 1] : memref<8x8xf32>
      affine.store %x, %m[%i, %j] : memref<8x8xf32>
    }
  }
  return
}

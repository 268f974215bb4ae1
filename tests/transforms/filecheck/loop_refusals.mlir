// RUN: not mlir-lsp opt %s --affine-loop-tile 2>&1 | filecheck %s --check-prefix=TILE
// RUN: not mlir-lsp opt %s --affine-parallelize=loop=outer 2>&1 | filecheck %s --check-prefix=PARALLEL
// RUN: not mlir-lsp opt %s --pass-pipeline='builtin.module(func.func(convert-affine-for-to-gpu))' 2>&1 | filecheck %s --check-prefix=GPU
// RUN: not mlir-lsp opt %s --affine-super-vectorize=loop=inner 2>&1 | filecheck %s --check-prefix=VECTOR
// RUN: not mlir-lsp opt %s --affine-super-vectorize=virtual-vector-size=4,4 2>&1 | filecheck %s --check-prefix=SIZES
// RUN: not mlir-lsp opt %s --affine-loop-tile=tile-sizes=0 2>&1 | filecheck %s --check-prefix=ZERO

// TILE: error[pass-refused]: cannot tile the loop over %i: the affine.load of %m[%i - 1, %j * 2 + 2] at %i = 2, %j = 0 depends on the affine.store to %m[%i, %j * 2] at %i = 1, %j = 1
// TILE: the earlier access
// TILE: the later access
// PARALLEL: cannot parallelize the loop over %i: the affine.load {{.*}} depends on the affine.store
// GPU: cannot map the loop over %i to the GPU: the affine.load {{.*}} depends on the affine.store
// VECTOR: cannot vectorize the loop over %j: its iterations do not touch neighbouring elements of %m
// SIZES: one dimension only
// ZERO: the option 'tile-sizes' takes numbers from 1 to
func.func @skewed(%m: memref<99x99xf32>) {
  affine.for %i = 1 to 9 {
    affine.for %j = 0 to 8 {
      %x = affine.load %m[%i - 1, %j * 2 + 2] : memref<99x99xf32>
      affine.store %x, %m[%i, %j * 2] : memref<99x99xf32>
    } {inner}
  } {outer}
  return
}

func.func @prefix(%m: memref<8xf32>) {
  affine.for %i = 1 to 9 {
    %before = affine.load %m[%i - 1] : memref<8xf32>
    affine.store %before, %m[%i] : memref<8xf32>
  }
  return
}

func.func @third(%large: memref<100x100xf64>, %small: memref<2xf64>) {
  %a = affine.load %small[0] : memref<2xf64>
  %b = affine.load %small[1] : memref<2xf64>
  %c = arith.divf %a, %b : f64
  affine.store %c, %small[0] : memref<2xf64>
  return
}

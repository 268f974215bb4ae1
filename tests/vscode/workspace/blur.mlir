!row = memref<8xf32>

// Each element plus the one before.
func.func @blur(%in: !row, %out: !row) {
  affine.for %i = 1 to 8 {
    %a = affine.load %in[%i - 1] : !row
    %b = affine.load %in[%i] : !row
    %sum = arith.addf %a, %b : f32
    affine.store %sum, %out[%i] : !row
  }
  return
}

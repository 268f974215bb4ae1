// The sum of 0 to 99, each scaled.
func.func @sum(%scale: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %total = affine.for %i = 0 to 100 iter_args(%acc = %zero) -> f32 {
    %n = arith.index_cast %i : index to i32
    %x = arith.sitofp %n : i32 to f32
    %step = arith.mulf %scael, %x : f32
    %next = arith.addf %acc, %step : f32
    affine.yield %next : f32
  }
  return %total : f32
}

// An example
// 1. Put the cursor on the misspelt name, and choose Quick Fix.
// 2. Put it on affine.for, and open the light bulb.
// 3. Click Run, above the function.
func.func @sum(%scale: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %total = affine.for %i = 0 to 100 iter_args(%acc = %zero) -> f32 {
    %next = arith.addf %acc, %scael : f32
    affine.yield %next : f32
  }
  return %total : f32
}

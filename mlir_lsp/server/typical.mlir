// Checked at start-up, to load the commonest dialects and compile the commonest formats.
#same = affine_map<(d0, d1) -> (d0, d1)>
func.func @loops(%m: memref<4xf32>, %n: index) -> f32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  affine.for %i = 0 to 3 {
    %j = affine.apply affine_map<(d0) -> (d0 mod 2)>(%i)
    %x = affine.load %m[%j + 1] : memref<4xf32>
    affine.store %x, %m[%i] : memref<4xf32>
  }
  %sum = scf.for %i = %c1 to %n step %c1 iter_args(%partial = %one) -> (f32) {
    %x = memref.load %m[%i] : memref<4xf32>
    %more = arith.cmpf ogt, %x, %one : f32
    scf.if %more {
      %y = func.call @loops(%m, %i) : (memref<4xf32>, index) -> f32
      memref.store %y, %m[%i] : memref<4xf32>
    }
    %next = arith.addf %partial, %x : f32
    scf.yield %next : f32
  }
  return %sum : f32
}
func.func @tensors(%x: f32) -> tensor<2x2xf32> {
  %a = arith.constant dense<1.0> : tensor<2x2xf32>
  %e = tensor.empty() : tensor<2x2xf32>
  %f = linalg.fill ins(%x : f32) outs(%e : tensor<2x2xf32>) -> tensor<2x2xf32>
  %p = linalg.matmul ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%f : tensor<2x2xf32>) -> tensor<2x2xf32>
  %q = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel", "parallel"]} outs(%p : tensor<2x2xf32>) {
  ^bb0(%old: f32):
    %new = arith.mulf %old, %x : f32
    linalg.yield %new : f32
  } -> tensor<2x2xf32>
  return %q : tensor<2x2xf32>
}
// Wrong on purpose, to load the advice that comes with errors.
func.func @wrong(%x: f32) {
  %y = arith.muli %x, %x : f32
  return
}

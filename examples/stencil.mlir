// Smooths a row of numbers: each inner one becomes the mean of itself and its two neighbours.
// In an editor, put the cursor on a loop to lower it, or click Run above @main.

func.func @smooth(%in: memref<8xf32>, %out: memref<8xf32>) {
  %three = arith.constant 3.0 : f32
  affine.for %i = 1 to 7 {
    %left = affine.load %in[%i - 1] : memref<8xf32>
    %middle = affine.load %in[%i] : memref<8xf32>
    %right = affine.load %in[%i + 1] : memref<8xf32>
    %pair = arith.addf %left, %middle : f32
    %sum = arith.addf %pair, %right : f32
    %mean = arith.divf %sum, %three : f32
    affine.store %mean, %out[%i] : memref<8xf32>
  }
  return
}

memref.global "private" constant @spikes : memref<8xf32> = dense<[0.0, 3.0, 0.0, 9.0, 0.0, 0.0, 6.0, 0.0]>

func.func @main() {
  %in = memref.get_global @spikes : memref<8xf32>
  %out = memref.alloca() : memref<8xf32>
  call @smooth(%in, %out) : (memref<8xf32>, memref<8xf32>) -> ()
  affine.for %i = 1 to 7 {
    %value = affine.load %out[%i] : memref<8xf32>
    vector.print %value : f32
  }
  return
}

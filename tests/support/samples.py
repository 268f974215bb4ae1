"""Small programs that tests of several files work on."""

MATMUL = """func.func @main() {
  %a = arith.constant dense<1.5> : tensor<8x8xf32>
  %b = arith.addf %a, %a : tensor<8x8xf32>
  %c = linalg.matmul ins(%a, %b : tensor<8x8xf32>, tensor<8x8xf32>) outs(%a : tensor<8x8xf32>) -> tensor<8x8xf32>
  %i = arith.constant 1 : index
  %pad = arith.constant 0.0 : f32
  %v = vector.transfer_read %c[%i, %i], %pad : tensor<8x8xf32>, vector<2x2xf32>
  vector.print %v : vector<2x2xf32>
  return
}
"""

AFFINE_LOOP = """func.func @f(%a: memref<8xindex>, %n: index) -> index {
  %sum = arith.addi %n, %n : index
  %r = affine.for %i = 0 to %n iter_args(%acc = %sum) -> index {
    %x = affine.load %a[%i floordiv 2] : memref<8xindex>
    affine.yield %x : index
  }
  return %r : index
}
"""


def find(module, name):
    return next(op for op in module.op.walk() if op.name == name)

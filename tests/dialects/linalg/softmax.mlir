func.func @f(%a: tensor<2x?xf32>, %b: tensor<2x4xf32>) {
  %r = linalg.softmax dimension(1) ins(%a : tensor<2x?xf32>) outs(%b : tensor<2x4xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @f(%a: memref<2xf32>, %b: memref<3xf32>) {
  linalg.softmax dimension(0) ins(%a : memref<2xf32>) outs(%b : memref<3xf32>) // error[type-relation]: incompatible output shape
  return
}

// -----

func.func @f(%a: memref<2xf32>) {
  linalg.softmax dimension(1) ins(%a : memref<2xf32>) outs(%a : memref<2xf32>) // error[invalid-op]: incorrect dimension
  return
}

func.func @f(%a: tensor<4xf32>) {
  %r = linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xf32>) {
  linalg.map ins(%a : memref<4xf32>) outs(%b : memref<4xf32>) (%x: f32, %y: f32) {
    %d = arith.subf %y, %x : f32
    linalg.yield %d : f32
  }
  return
}

// -----

func.func @f(%a: tensor<2x4xf32>, %b: tensor<2xf32>) {
  %r = linalg.reduce { arith.subf } ins(%a : tensor<2x4xf32>) outs(%b : tensor<2xf32>) dimensions = [1]
  return
}

// -----

func.func @f(%a: memref<2x4xf32>, %b: memref<f32>) {
  linalg.reduce ins(%a : memref<2x4xf32>) outs(%b : memref<f32>) dimensions = [0, 1] {tag} (%x: f32, %y: f32) {
    %d = arith.subf %x, %y : f32
    linalg.yield %d : f32
  }
  return
}

// -----

func.func @f(%a: tensor<2x?xf32>, %b: tensor<?x2xf32>) {
  %r = linalg.transpose ins(%a : tensor<2x?xf32>) outs(%b : tensor<?x2xf32>) permutation = [1, 0]
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %b: tensor<2x4xf32>) {
  %r = linalg.broadcast ins(%a : tensor<2xf32>) outs(%b : tensor<2x4xf32>) dimensions = [1]
  return
}

// -----

func.func @f(%a: memref<?xf32>, %b: memref<4xf32>) {
  linalg.map { math.exp } ins(%a : memref<?xf32>) outs(%b : memref<4xf32>) // error[type-relation]: shape of input [?]
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  linalg.map { arith.addi } ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>) // error[type-relation]: arith.addi
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  linalg.map { arith.plus } ins(%a : memref<4xf32>) outs(%a : memref<4xf32>) // error[unknown-op]: arith.plus
  return
}

// -----

func.func @f(%a: memref<2x4xf32>, %b: memref<2xf32>) {
  linalg.reduce { arith.addf } ins(%a : memref<2x4xf32>) outs(%b : memref<2xf32>) dimensions = [2] // error[invalid-op]: range [0, 1]
  return
}

// -----

func.func @f(%a: memref<2x4xf32>, %b: memref<2xf32>) {
  linalg.reduce { arith.addf } ins(%a : memref<2x4xf32>) outs(%b : memref<2xf32>) dimensions = [0] // error[type-relation]: after reduction [4]
  return
}

// -----

func.func @f(%a: memref<2x4xf32>, %b: memref<2xf32>) {
  linalg.reduce { arith.addf } ins(%a : memref<2x4xf32>) outs(%b : memref<2xf32>) dimensions = [0, 1] // error[type-relation]: init rank 1
  return
}

// -----

func.func @f(%a: memref<2xf32>, %b: memref<3xf32>, %c: memref<f32>) {
  linalg.reduce { arith.addf } ins(%a, %b : memref<2xf32>, memref<3xf32>) outs(%c, %c : memref<f32>, memref<f32>) dimensions = [0] // error[type-relation]: same shapes
  return
}

// -----

func.func @f(%a: memref<2x2xf32>) {
  linalg.transpose ins(%a : memref<2x2xf32>) outs(%a : memref<2x2xf32>) permutation = [1, 1] // error[invalid-op]: permutation is not valid
  return
}

// -----

func.func @f(%a: memref<2x2xf32>) {
  linalg.transpose ins(%a : memref<2x2xf32>) outs(%a : memref<2x2xf32>) permutation = [0] // error[invalid-op]: size of permutation 1
  return
}

// -----

func.func @f(%a: memref<2x2xf32>, %b: memref<2xf32>) {
  linalg.transpose ins(%a : memref<2x2xf32>) outs(%b : memref<2xf32>) permutation = [1, 0] // error[type-relation]: input rank 2
  return
}

// -----

func.func @f(%a: memref<2x3xf32>) {
  linalg.transpose ins(%a : memref<2x3xf32>) outs(%a : memref<2x3xf32>) permutation = [1, 0] // error[type-relation]: dim(result, 0) = 2
  return
}

// -----

func.func @f(%a: memref<2xf32>, %b: memref<2xi32>) {
  linalg.transpose ins(%a : memref<2xf32>) outs(%b : memref<2xi32>) permutation = [0] // error[type-relation]: type of yield operand
  return
}

// -----

func.func @f(%a: memref<2xf32>, %b: memref<2x4xf32>) {
  linalg.broadcast ins(%a : memref<2xf32>) outs(%b : memref<2x4xf32>) dimensions = [] // error[invalid-op]: does not match init rank
  return
}

// -----

func.func @f(%a: memref<2xf32>, %b: memref<2x4xf32>) {
  linalg.broadcast ins(%a : memref<2xf32>) outs(%b : memref<2x4xf32>) dimensions = [2] // error[invalid-op]: out of range
  return
}

// -----

func.func @f(%a: memref<2xf32>, %b: memref<2x4xf32>) {
  linalg.broadcast ins(%a : memref<2xf32>) outs(%b : memref<2x4xf32>) dimensions = [0] // error[type-relation]: should match init dim 1
  return
}

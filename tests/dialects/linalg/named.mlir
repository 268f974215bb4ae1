func.func @f(%v: f32, %t: tensor<4xf32>) {
  %r = linalg.fill ins(%v : f32) outs(%t : tensor<4xf32>) {tag} -> tensor<4xf32>
  return
}

// -----

func.func @f(%a: memref<1x4x2xf32>, %w: memref<2xf32>, %b: memref<1x3x2xf32>) {
  linalg.pooling_nwc_max {strides = dense<1> : tensor<1xi64>} ins(%a, %w : memref<1x4x2xf32>, memref<2xf32>) outs(%b : memref<1x3x2xf32>)
  return
}

// -----

#id = affine_map<(i) -> (i)>
func.func @f(%a: f32, %b: memref<4xf32>) {
  linalg.elementwise kind=#linalg.elementwise_kind<exp> indexing_maps = [affine_map<(i) -> ()>, #id] ins(%a : f32) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<?xf32>, %b: memref<?xf32>, %c: memref<?xf32>) {
  "linalg.add"(%a, %b, %c) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %z: f32):
    %p = arith.mulf %x, %y : f32
    %s = arith.addf %p, %z : f32
    linalg.yield %s : f32
  }) : (memref<?xf32>, memref<?xf32>, memref<?xf32>) -> ()
  return
}

// -----

func.func @f(%a: memref<?xf32>, %b: memref<?xf32>, %c: memref<?xf32>) {
  "linalg.conv_1d"(%a, %b, %c) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %z: f32):
    %p = arith.mulf %x, %y : f32
    %s = arith.addf %p, %z : f32
    linalg.yield %s : f32
  }) {linalg.memoized_indexing_maps = [affine_map<(w, k) -> (w + k)>, affine_map<(w, k) -> (k)>, affine_map<(w, k) -> (w)>]} : (memref<?xf32>, memref<?xf32>, memref<?xf32>) -> ()
  return
}

// -----

func.func @f(%a: memref<?xf32>, %b: memref<?xf32>, %c: memref<?xf32>) {
  "linalg.conv_1d"(%a, %b, %c) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %z: f32):
    %p = arith.mulf %x, %y : f32
    %s = arith.addf %p, %z : f32
    linalg.yield %s : f32
  }) {linalg.memoized_indexing_maps = [affine_map<(w, k) -> (w * 2)>, affine_map<(w, k) -> (k)>, affine_map<(w, k) -> (w)>]} : (memref<?xf32>, memref<?xf32>, memref<?xf32>) -> () // error[invalid-op]: unexpected input index map
  return
}

// -----

func.func @f(%a: memref<?xf32>, %b: memref<?xf32>, %c: memref<?xf32>) {
  "linalg.conv_1d"(%a, %b, %c) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %z: f32):
    %p = arith.mulf %x, %y : f32
    %s = arith.addf %p, %z : f32
    linalg.yield %s : f32
  }) {linalg.memoized_indexing_maps = [affine_map<(w, k) -> (w + k)>, affine_map<(w, k) -> (k + 1)>, affine_map<(w, k) -> (w)>]} : (memref<?xf32>, memref<?xf32>, memref<?xf32>) -> () // error[invalid-op]: projected permutations
  return
}

// -----

func.func @f(%v: f64, %t: memref<4xf32>) {
  linalg.fill ins(%v : f64) outs(%t : memref<4xf32>) // error[type-relation]: expected fill value type ('f64')
  return
}

// -----

func.func @f(%v: memref<f32>, %t: memref<4xf32>) {
  linalg.fill ins(%v : memref<f32>) outs(%t : memref<4xf32>) // error[operand-type]: scalar input
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xf32>) {
  linalg.add ins(%a : memref<4xf32>) outs(%b : memref<4xf32>) // error[arity]: 2 inputs and 1 output
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xi32>) {
  linalg.add ins(%a, %b : memref<4xf32>, memref<4xi32>) outs(%a : memref<4xf32>) // error[type-relation]: all floats or all integers
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xf64>) {
  linalg.add ins(%a, %b : memref<4xf32>, memref<4xf64>) outs(%a : memref<4xf32>) // error[type-relation]: arith.addf
  return
}

// -----

func.func @f(%a: memref<4xi1>) {
  linalg.sub ins(%a, %a : memref<4xi1>, memref<4xi1>) outs(%a : memref<4xi1>) // error[type-relation]: sub with bools
  return
}

// -----

func.func @f(%a: memref<4xi32>) {
  linalg.exp ins(%a : memref<4xi32>) outs(%a : memref<4xi32>) // error[type-relation]: takes a float
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xf64>) {
  linalg.exp ins(%a : memref<4xf32>) outs(%b : memref<4xf64>) // error[type-relation]: type of yield operand
  return
}

// -----

func.func @f(%a: memref<4xf32>, %w: memref<3xf32>, %b: memref<3xf32>) {
  linalg.conv_1d ins(%a, %w : memref<4xf32>, memref<3xf32>) outs(%b : memref<3xf32>) // error[type-relation]: greater than or equal to 5
  return
}

// -----

func.func @f(%a: memref<1x4x2xf32>, %w: memref<2xf32>, %b: memref<1x3x2xf32>) {
  linalg.pooling_nwc_sum {strides = dense<0> : tensor<1xi64>} ins(%a, %w : memref<1x4x2xf32>, memref<2xf32>) outs(%b : memref<1x3x2xf32>) // error[invalid-op]: strides cannot be 0
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xf32>) {
  "linalg.copy"(%a, %b) <{operandSegmentSizes = array<i32: 1, 1>}> : (memref<4xf32>, memref<4xf32>) -> () // error[arity]: requires one region
  return
}

// -----

func.func private @f() attributes {linalg.inplaceable} // error[attribute-constraint]: not supported by the linalg dialect

// -----

// In generic form, the kind need not fit the operands.
func.func @f(%a: tensor<2xf32>) {
  %r = "linalg.elementwise"(%a, %a) <{kind = #linalg.elementwise_kind<add>, indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %r = "linalg.elementwise"(%a, %a, %a) <{kind = #linalg.elementwise_kind<exp>, indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %z: f32):
    linalg.yield %x : f32
  }) : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @f(%a: tensor<2x3x1x5xf32>, %b: tensor<6x1x5x2xf32>) {
  %r = linalg.winograd_filter_transform fmr(F_4_3) ins(%a : tensor<2x3x1x5xf32>) outs(%b : tensor<6x1x5x2xf32>) -> tensor<6x1x5x2xf32>
  return
}

// -----

func.func @f(%a: tensor<2x10x?x5xf32>, %b: tensor<6x6x2x?x2x5xf32>) {
  %r = linalg.winograd_input_transform fmr(F_4_3) ins(%a : tensor<2x10x?x5xf32>) outs(%b : tensor<6x6x2x?x2x5xf32>) -> tensor<6x6x2x?x2x5xf32>
  return
}

// -----

func.func @f(%a: tensor<6x1x2x3x7x5xf32>, %b: tensor<7x8x3x5xf32>) {
  %r = linalg.winograd_output_transform fmr(F_4_3) ins(%a : tensor<6x1x2x3x7x5xf32>) outs(%b : tensor<7x8x3x5xf32>) -> tensor<7x8x3x5xf32>
  return
}

// -----

func.func @f(%a: tensor<2x4x3x5xf32>, %b: tensor<6x6x5x2xf32>) {
  %r = linalg.winograd_filter_transform fmr(F_4_3) ins(%a : tensor<2x4x3x5xf32>) outs(%b : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32> // error[operand-type]: filter height
  return
}

// -----

func.func @f(%a: tensor<2x1x1x5xf32>, %b: tensor<1x1x5x2xf32>) {
  %r = linalg.winograd_filter_transform fmr(F_4_3) ins(%a : tensor<2x1x1x5xf32>) outs(%b : tensor<1x1x5x2xf32>) -> tensor<1x1x5x2xf32> // error[operand-type]: either filter height or width
  return
}

// -----

func.func @f(%a: tensor<2x3x3x5xf32>, %b: tensor<6x6x2x5xf32>) {
  %r = linalg.winograd_filter_transform fmr(F_4_3) ins(%a : tensor<2x3x3x5xf32>) outs(%b : tensor<6x6x2x5xf32>) -> tensor<6x6x2x5xf32> // error[type-relation]: must be [6, 6, 5, 2]
  return
}

// -----

func.func @f(%a: tensor<2x10x10x5xf32>, %b: tensor<6x6x2x3x2x5xf32>) {
  %r = linalg.winograd_input_transform fmr(F_4_3) ins(%a : tensor<2x10x10x5xf32>) outs(%b : tensor<6x6x2x3x2x5xf32>) -> tensor<6x6x2x3x2x5xf32> // error[type-relation]: must be [6, 6, 2, 2, 2, 5]
  return
}

// -----

func.func @f(%a: tensor<6x5x2x3x7x5xf32>, %b: tensor<7x8x3x5xf32>) {
  %r = linalg.winograd_output_transform fmr(F_4_3) ins(%a : tensor<6x5x2x3x7x5xf32>) outs(%b : tensor<7x8x3x5xf32>) -> tensor<7x8x3x5xf32> // error[operand-type]: input width
  return
}

// -----

func.func @f(%a: tensor<6x6x2x3x7x5xf32>, %b: tensor<7x8x3x5xf32>) {
  %r = linalg.winograd_output_transform fmr(F_4_3) ins(%a : tensor<6x6x2x3x7x5xf32>) outs(%b : tensor<7x8x3x5xf32>) -> tensor<7x8x3x5xf32> // error[type-relation]: must be [7, 8, 12, 5]
  return
}

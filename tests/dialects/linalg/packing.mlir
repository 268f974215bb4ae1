func.func @f(%a: tensor<8x3xf32>, %b: tensor<3x2x4xf32>) {
  %r = linalg.pack %a outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<8x3xf32> -> tensor<3x2x4xf32>
  return
}

// -----

func.func @f(%a: tensor<7xf32>, %b: tensor<2x4xf32>, %p: f32) {
  %r = linalg.pack %a padding_value(%p : f32) inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<7xf32> -> tensor<2x4xf32>
  return
}

// -----

func.func @f(%a: tensor<2x?xf32>, %b: tensor<7xf32>, %tile: index) {
  %r = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [%tile] into %b : tensor<2x?xf32> -> tensor<7xf32>
  return
}

// -----

func.func @f(%a: tensor<8xf32>, %b: tensor<2x4xf32>) {
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [0] into %b : tensor<8xf32> -> tensor<2x4xf32> // error[invalid-op]: zero tile
  return
}

// -----

func.func @f(%a: tensor<?xf32>, %b: tensor<?x?xf32>) {
  %tile = arith.constant 0 : index
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [%tile] into %b : tensor<?xf32> -> tensor<?x?xf32> // error[invalid-op]: zero tile
  return
}

// -----

func.func @f(%a: tensor<8xf32>, %b: tensor<2x4xf32>) {
  %r = linalg.pack %a inner_dims_pos = [1] inner_tiles = [4] into %b : tensor<8xf32> -> tensor<2x4xf32> // error[invalid-op]: invalid inner_dims_pos
  return
}

// -----

func.func @f(%a: tensor<8x3xf32>, %b: tensor<2x3x4xf32>) {
  %r = linalg.pack %a outer_dims_perm = [1, 1] inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<8x3xf32> -> tensor<2x3x4xf32> // error[invalid-op]: invalid outer_dims_perm
  return
}

// -----

func.func @f(%a: tensor<8x3xf32>, %b: tensor<2x3x4xf32>) {
  %r = linalg.pack %a outer_dims_perm = [1] inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<8x3xf32> -> tensor<2x3x4xf32> // error[invalid-op]: permutation or empty
  return
}

// -----

func.func @f(%a: tensor<8x3xf32>, %b: tensor<2x3x4xf32>) {
  %r = linalg.pack %a inner_dims_pos = [0, 1] inner_tiles = [4] into %b : tensor<8x3xf32> -> tensor<2x3x4xf32> // error[invalid-op]: must equal the number
  return
}

// -----

func.func @f(%a: tensor<8xf32>, %b: tensor<8xf32>) {
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<8xf32> -> tensor<8xf32> // error[type-relation]: packed rank
  return
}

// -----

func.func @f(%a: tensor<8xf32>, %b: tensor<2x?xf32>) {
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<8xf32> -> tensor<2x?xf32> // error[type-relation]: mismatch in inner tile
  return
}

// -----

func.func @f(%a: tensor<3x4xf32>, %b: tensor<8xf32>) {
  %r = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<3x4xf32> -> tensor<8xf32> // error[type-relation]: expected 'tensor<2x4xf32>'
  return
}

// -----

func.func @f(%a: tensor<7xf32>, %b: tensor<2x4xf32>, %p: i32) {
  %r = linalg.pack %a padding_value(%p : i32) inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<7xf32> -> tensor<2x4xf32> // error[type-relation]: padding_value
  return
}

// -----

func.func @f(%a: tensor<7xf32>, %b: tensor<2x4xf32>) {
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<7xf32> -> tensor<2x4xf32> // error[invalid-op]: invalid tile factor
  return
}

// -----

func.func @f(%a: tensor<7xf32>, %b: tensor<2x?xf32>, %tile: index) {
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [%tile] into %b : tensor<7xf32> -> tensor<2x?xf32> // error[invalid-op]: invalid tile factor
  return
}

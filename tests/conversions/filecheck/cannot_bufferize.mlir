// RUN: not mlir-lsp opt %s --split-input-file --one-shot-bufferize=bufferize-function-boundaries 2>&1 | filecheck %s

// CHECK: .mlir:5:3: error[pass-failed]: 'arith.negf' on tensors cannot be bufferized: run convert-elementwise-to-linalg
func.func @elementwise(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = arith.negf %t : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// CHECK: .mlir:12:1: error[pass-failed]: @outside cannot be bufferized: it returns a tensor, and has no body
func.func private @outside() -> tensor<4xf32>

// -----

// CHECK: .mlir:18:3: error[pass-refused]: 'bufferization.materialize_in_destination' cannot write to the buffer
func.func @still_needed(%a: tensor<4xf32>, %b: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %r = bufferization.materialize_in_destination %a in %b : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %r, %b : tensor<4xf32>, tensor<4xf32>
}

// -----

// CHECK: .mlir:27:3: error[pass-failed]: 'func.constant' of a function on tensors cannot be bufferized
func.func private @takes(tensor<4xf32>)
func.func @by_address() {
  %f = func.constant @takes : (tensor<4xf32>) -> ()
  return
}

// -----

// CHECK: .mlir:35:3: error[pass-failed]: this needs a copy, and a new buffer cannot have the layout of
func.func @padded_rows(%t: tensor<?x?xf32>) {
  %m = bufferization.to_buffer %t : tensor<?x?xf32> to memref<?x?xf32, strided<[10, 1]>>
  return
}

// RUN: mlir-lsp opt %s --one-shot-bufferize="allow-unknown-ops free-buffers" | filecheck %s

// CHECK-LABEL: @boundaries(%t: tensor<4xf32>
// CHECK-NEXT: %[[M:.*]] = bufferization.to_buffer %t read_only
// CHECK: memref.copy %[[M]], %a
// CHECK: %[[T:.*]] = bufferization.to_tensor %a
// CHECK-NEXT: %b = arith.addf %[[T]], %t
// CHECK-NOT: memref.dealloc
// CHECK: return %b
func.func @boundaries(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %a = tensor.insert %x into %t[%i] : tensor<4xf32>
  %b = arith.addf %a, %t : tensor<4xf32>
  return %b : tensor<4xf32>
}

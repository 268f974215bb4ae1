shape.function_library @shapes {
  func @same(%a: !shape.shape) -> !shape.shape {
    return %a : !shape.shape
  }
} mapping {math.absf = @same}
func.func @forms(%w: !shape.witness, %x: index) {
  %s = shape.const_shape [2, 3] : tensor<2xindex>
  %0 = shape.assuming %w -> (index) {
    shape.assuming_yield %x : index
  }
  %1 = shape.reduce(%s, %x) : tensor<2xindex> -> index {
  ^bb0(%at: index, %extent: index, %so_far: index):
    shape.yield %extent : index
  }
  return
}
// -----
func.func @f(%s: !shape.size) {
  %0 = shape.add %s, %s : !shape.size, !shape.size -> index // error[invalid-op]: error values
  return
}
// -----
func.func @f(%h: !shape.shape) {
  %0 = shape.cstr_broadcastable %h : !shape.shape // error[invalid-op]: at least 2
  return
}
// -----
func.func @f(%h: !shape.shape, %x: index) {
  %0 = shape.reduce(%h, %x) : !shape.shape -> index { // error[invalid-op]: arguments
  ^bb0(%a: index, %b: index, %c: index):
    shape.yield %c : index
  }
  return
}

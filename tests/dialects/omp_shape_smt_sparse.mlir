func.func @loop(%n: i32) {
  %s = shape.const_shape [2, 3] : tensor<2xindex>
  omp.wsloop {
    omp.loop_nest (%i) : i32 = (%n) to (%n) inclusive step (%n) {
      omp.yield
    }
  }
  return
}
// -----
func.func @sum(%a: !shape.size) {
  %x = shape.add %a, %a : !shape.size, !shape.size -> index // error[invalid-op]: error values
  return
}
// -----
func.func @resize(%a: tensor<4xf32>) {
  %x = sparse_tensor.convert %a : tensor<4xf32> to tensor<5xf32> // error[invalid-op]: dimension 0
  return
}
// -----
func.func @solve() {
  %x = smt.solver() : () -> i32 { // error[invalid-op]: yielded values
    smt.yield
  }
  return
}

func.func @main() {
  %signal = toy.constant dense<[10.0, 20.0, 30.0]> : tensor<3xf64>
  %shift = toy.constant dense<2.0> : tensor<f64>
  %late = toy.delay %signal by %shift : tensor<3xf64>, tensor<f64>
  toy.print %late : tensor<3xf64>
  return
}

// The signal plus itself, delayed by a shift that is given when it is run.
func.func @echo(%places: f64) {
  %signal = toy.constant dense<[10.0, 20.0, 30.0]> : tensor<3xf64>
  %shift = tensor.from_elements %places : tensor<f64>
  %late = toy.delay %signal by %shift : tensor<3xf64>, tensor<f64>
  %both = toy.add %signal, %late : tensor<3xf64>
  toy.print %both : tensor<3xf64>
  return
}

func.func @f(%c: tensor<i1>, %a: tensor<f32>) {
  %w = tosa.while_loop (%x = %a) : (tensor<f32>) -> tensor<f32> {
    tosa.yield %c : tensor<i1>
  } do {
  ^body(%y: tensor<f32>):
    tosa.yield %y : tensor<f32>
  }
  %i = tosa.cond_if %c : tensor<i1> -> tensor<f32> {
    tosa.yield %a : tensor<f32>
  } else {
    tosa.yield %a : tensor<f32>
  }
  return
}
// -----
func.func @f(%c: tensor<i1>, %a: tensor<f32>) {
  %i = tosa.cond_if %c (%x = %a) : tensor<i1> (tensor<f32>) -> tensor<f32> {
  ^then(%x: tensor<f32>):
    tosa.yield %x : tensor<f32>
  } else {
  ^else(%x: tensor<f32>):
    tosa.yield %x : tensor<f32>
  }
  return
}
// -----
func.func @f(%c: tensor<i1>, %a: tensor<f32>) {
  %w = tosa.while_loop (%x = %a) : (tensor<f32>) -> tensor<f32> { // error[signature-mismatch]: boolean tensor
    tosa.yield %x : tensor<f32>
  } do {
  ^body(%y: tensor<f32>):
    tosa.yield %y : tensor<f32>
  }
  return
}
// -----
func.func @f(%c: tensor<i1>, %a: tensor<f32>) {
  %i = tosa.cond_if %c : tensor<i1> -> tensor<f16> { // error[signature-mismatch]: same element type
    tosa.yield %a : tensor<f32>
  } else {
    tosa.yield %a : tensor<f32>
  }
  return
}
// -----
tosa.variable @sum = dense<0.0> : tensor<f32>
tosa.variable @rows : tensor<?x2xi8>
func.func @f(%c: tensor<i1>, %a: tensor<f32>) {
  tosa.variable_write @sum, %a : tensor<f32>
  return
}
// -----
func.func @f(%c: tensor<i1>, %a: tensor<f32>) {
  tosa.variable_write @sum, %a : tensor<f32> // error[undefined-symbol]: has not been declared
  return
}
// -----
tosa.variable @sum : tensor<2xf32>
func.func @f(%c: tensor<i1>, %a: tensor<f32>) {
  %v = tosa.variable_read @sum : tensor<f32> // error[type-relation]: same shapes
  return
}

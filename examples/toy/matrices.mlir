func.func @main() {
  %wide = toy.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf64>
  %tall = toy.transpose %wide : tensor<2x3xf64> -> tensor<3x2xf64>
  %squares = toy.mul %tall, %tall : tensor<3x2xf64>
  %sum = toy.add %squares, %tall : tensor<3x2xf64>
  toy.print %sum : tensor<3x2xf64>
  return
}

func.func @f(%x: tensor<3xf64>) -> tensor<4xf64> {
  %zero = arith.constant 0.0 : f64
  %padded = tensor.pad %x low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %zero : f64
  } : tensor<3xf64> to tensor<4xf64>
  return %padded : tensor<4xf64>
}

func.func @f(%x: tensor<4xf64>, %init: tensor<4xf64>) -> tensor<4xf64> {
  %y = linalg.negf ins(%x : tensor<4xf64>) outs(%init : tensor<4xf64>) -> tensor<4xf64>
  return %y : tensor<4xf64>
}

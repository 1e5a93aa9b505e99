func.func @f(%x: tensor<4xf32>, %y: tensor<2xf32>) -> tensor<6xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %minus = linalg.negf ins(%x : tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %both = tensor.concat dim(0) %minus, %y : (tensor<4xf32>, tensor<2xf32>) -> tensor<6xf32>
  return %both : tensor<6xf32>
}

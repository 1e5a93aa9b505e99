func.func @f(%x: tensor<4xf64>) -> tensor<4xf64> {
  %copy = bufferization.alloc_tensor() copy(%x) : tensor<4xf64>
  return %copy : tensor<4xf64>
}

func.func @main(%x: tensor<4xf32>, %fill: f32) -> tensor<9xf32> {
  %inner = tensor.pad %x low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<4xf32> to tensor<6xf32>
  %outer = tensor.pad %inner low[3] high[0] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<6xf32> to tensor<9xf32>
  return %outer : tensor<9xf32>
}

func.func @f(%x: tensor<3xf32>, %init: tensor<f32>) -> tensor<f32> {
  %lowest = arith.constant 0xFF800000 : f32
  %tile = tensor.pad %x low[0] high[61] {
  ^bb0(%i: index):
    tensor.yield %lowest : f32
  } : tensor<3xf32> to tensor<64xf32>
  %max = linalg.reduce { arith.maximumf } ins(%tile : tensor<64xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %max : tensor<f32>
}

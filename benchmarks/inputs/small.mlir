// Two pads of one value, in a form that all three tools read.
func.func @main(%image: tensor<1x8x8xf32>) -> tensor<1x12x12xf32> {
  %zero = arith.constant 0.0 : f32
  %inner = tensor.pad %image low[0, 1, 1] high[0, 1, 1] {
  ^bb0(%n: index, %y: index, %x: index):
    tensor.yield %zero : f32
  } : tensor<1x8x8xf32> to tensor<1x10x10xf32>
  %outer = tensor.pad %inner low[0, 1, 1] high[0, 1, 1] {
  ^bb0(%n: index, %y: index, %x: index):
    tensor.yield %zero : f32
  } : tensor<1x10x10xf32> to tensor<1x12x12xf32>
  %scale = arith.constant dense<0.5> : tensor<1x12x12xf32>
  %bias = arith.constant dense<1.0> : tensor<1x12x12xf32>
  %square = arith.mulf %outer, %outer : tensor<1x12x12xf32>
  %scaled = arith.mulf %square, %scale : tensor<1x12x12xf32>
  %shifted = arith.addf %scaled, %bias : tensor<1x12x12xf32>
  %sum = arith.addf %shifted, %outer : tensor<1x12x12xf32>
  %largest = arith.maximumf %sum, %bias : tensor<1x12x12xf32>
  func.return %largest : tensor<1x12x12xf32>
}

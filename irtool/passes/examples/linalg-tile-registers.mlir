// options: vector-bits=128 min-points=0
func.func @f(%a: tensor<8x4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.reduce { arith.addf } ins(%a : tensor<8x4xf32>) outs(%b : tensor<4xf32>) dimensions = [0]
  return %0 : tensor<4xf32>
}

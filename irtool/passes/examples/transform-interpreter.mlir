!op = !transform.any_op
func.func @f(%a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<8xf32> {
  %0 = linalg.exp ins(%a : tensor<8xf32>) outs(%b : tensor<8xf32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %exp = transform.structured.match ops{["linalg.exp"]} in %root : (!op) -> !op
    %tile, %loop = transform.structured.tile_using_for %exp tile_sizes [4] : (!op) -> (!op, !op)
    transform.yield
  }
}

#id = affine_map<(d0) -> (d0)>
#each = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
func.func @f(%x: tensor<8xf32>, %init: tensor<8xf32>) -> tensor<8xf32> {
  %negated = linalg.generic #each ins(%x : tensor<8xf32>) outs(%init : tensor<8xf32>) {
  ^bb0(%in: f32, %out: f32):
    %0 = arith.negf %in : f32
    linalg.yield %0 : f32
  } -> tensor<8xf32>
  %power = linalg.generic #each ins(%negated : tensor<8xf32>) outs(%init : tensor<8xf32>) {
  ^bb0(%in: f32, %out: f32):
    %0 = math.exp %in : f32
    linalg.yield %0 : f32
  } -> tensor<8xf32>
  return %power : tensor<8xf32>
}

#id = affine_map<(d0, d1) -> (d0, d1)>
#each = {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
func.func @f(%x: memref<1x8xf32>, %y: memref<1x8xf32>) {
  linalg.generic #each ins(%x : memref<1x8xf32>) outs(%y : memref<1x8xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

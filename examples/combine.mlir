// The combine kernel of split-KV attention: merges 4 partial results for each of 8 query rows.
// As on a GPU, the splits are padded to 64. A row that is all -inf gives lse = -inf and out = 0.
#split = affine_map<(r, s) -> (r, s)>
#row = affine_map<(r, s) -> (r)>
#each = affine_map<(r) -> (r)>
func.func @combine(%part_lse: tensor<8x4xf32>, %part_out: tensor<8x4x128xf32>)
    -> (tensor<8xf32>, tensor<8x128xf32>) {
  %zero = arith.constant 0.0 : f32
  %none = arith.constant 0xFF800000 : f32
  %l = tensor.pad %part_lse low[0, 0] high[0, 60] {
  ^bb0(%r: index, %s: index):
    tensor.yield %none : f32
  } : tensor<8x4xf32> to tensor<8x64xf32>
  %o = tensor.pad %part_out low[0, 0, 0] high[0, 60, 0] {
  ^bb0(%r: index, %s: index, %d: index):
    tensor.yield %zero : f32
  } : tensor<8x4x128xf32> to tensor<8x64x128xf32>
  %rows = tensor.empty() : tensor<8xf32>
  %tile = tensor.empty() : tensor<8x64xf32>
  %heads = tensor.empty() : tensor<8x128xf32>

  %lowest = linalg.fill ins(%none : f32) outs(%rows : tensor<8xf32>) -> tensor<8xf32>
  %m = linalg.reduce { arith.maxnumf } ins(%l : tensor<8x64xf32>) outs(%lowest : tensor<8xf32>)
      dimensions = [1]
  %e = linalg.generic {indexing_maps = [#split, #row, #split],
                       iterator_types = ["parallel", "parallel"]}
      ins(%l, %m : tensor<8x64xf32>, tensor<8xf32>) outs(%tile : tensor<8x64xf32>) {
  ^bb0(%x: f32, %top: f32, %unused: f32):
    %is_empty = arith.cmpf oeq, %top, %none : f32
    %shifted = arith.subf %x, %top : f32
    %power = math.exp %shifted : f32
    %share = arith.select %is_empty, %zero, %power : f32
    linalg.yield %share : f32
  } -> tensor<8x64xf32>
  %nothing = linalg.fill ins(%zero : f32) outs(%rows : tensor<8xf32>) -> tensor<8xf32>
  %z = linalg.reduce { arith.addf } ins(%e : tensor<8x64xf32>) outs(%nothing : tensor<8xf32>)
      dimensions = [1]
  %lse = linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel"]}
      ins(%z, %m : tensor<8xf32>, tensor<8xf32>) outs(%rows : tensor<8xf32>) {
  ^bb0(%total: f32, %top: f32, %unused: f32):
    %is_empty = arith.cmpf oeq, %total, %zero : f32
    %log = math.log %total : f32
    %shifted = arith.addf %log, %top : f32
    %merged = arith.select %is_empty, %none, %shifted : f32
    linalg.yield %merged : f32
  } -> tensor<8xf32>

  %w = linalg.generic {indexing_maps = [#split, #row, #split],
                       iterator_types = ["parallel", "parallel"]}
      ins(%l, %lse : tensor<8x64xf32>, tensor<8xf32>) outs(%tile : tensor<8x64xf32>) {
  ^bb0(%x: f32, %merged: f32, %unused: f32):
    %is_empty = arith.cmpf oeq, %merged, %none : f32
    %shifted = arith.subf %x, %merged : f32
    %power = math.exp %shifted : f32
    %weight = arith.select %is_empty, %zero, %power : f32
    linalg.yield %weight : f32
  } -> tensor<8x64xf32>
  %blank = linalg.fill ins(%zero : f32) outs(%heads : tensor<8x128xf32>) -> tensor<8x128xf32>
  %out = linalg.generic {indexing_maps = [affine_map<(r, s, d) -> (r, s)>,
                                          affine_map<(r, s, d) -> (r, s, d)>,
                                          affine_map<(r, s, d) -> (r, d)>],
                         iterator_types = ["parallel", "reduction", "parallel"]}
      ins(%w, %o : tensor<8x64xf32>, tensor<8x64x128xf32>) outs(%blank : tensor<8x128xf32>) {
  ^bb0(%weight: f32, %part: f32, %before: f32):
    %term = arith.mulf %weight, %part : f32
    %after = arith.addf %before, %term : f32
    linalg.yield %after : f32
  } -> tensor<8x128xf32>
  return %lse, %out : tensor<8xf32>, tensor<8x128xf32>
}

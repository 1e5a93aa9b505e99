// C += A * B, for a cluster with eight compute cores.
func.func @matmul(%a: tensor<64x16xf64>, %b: tensor<16x8xf64>, %c: tensor<64x8xf64>) -> tensor<64x8xf64>
    attributes {hal.executable.target = #hal.executable.target<"quidditch", "static", {compute_cores = 8 : i32}>} {
  %result = linalg.matmul ins(%a, %b : tensor<64x16xf64>, tensor<16x8xf64>)
                          outs(%c : tensor<64x8xf64>) -> tensor<64x8xf64>
  return %result : tensor<64x8xf64>
}

// C += A * B, in tiles of 32 rows. Eight threads share each tile, four rows apiece.
func.func @matmul(%a: tensor<64x16xf64>, %b: tensor<16x8xf64>, %c: tensor<64x8xf64>) -> tensor<64x8xf64>
    attributes {hal.executable.target = #hal.executable.target<"quidditch", "static", {compute_cores = 8 : i32}>} {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  %result = scf.for %tile = %c0 to %c64 step %c32 iter_args(%sum = %c) -> tensor<64x8xf64> {
    %next = scf.forall (%offset) = (0) to (32) step (4) shared_outs(%out = %sum) -> tensor<64x8xf64> {
      %row = arith.addi %tile, %offset : index
      %lhs = tensor.extract_slice %a[%row, 0] [4, 16] [1, 1] : tensor<64x16xf64> to tensor<4x16xf64>
      %old = tensor.extract_slice %out[%row, 0] [4, 8] [1, 1] : tensor<64x8xf64> to tensor<4x8xf64>
      %new = linalg.matmul ins(%lhs, %b : tensor<4x16xf64>, tensor<16x8xf64>)
                           outs(%old : tensor<4x8xf64>) -> tensor<4x8xf64>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %new into %out[%row, 0] [4, 8] [1, 1] : tensor<4x8xf64> into tensor<64x8xf64>
      }
    }
    scf.yield %next : tensor<64x8xf64>
  }
  return %result : tensor<64x8xf64>
}

func.func @f(%x: tensor<4xi32>, %y: tensor<4xi32>) -> tensor<6xi32> {
  %zero = arith.constant 0 : i32
  %sum = arith.addi %x, %y : tensor<4xi32>
  %padded = tensor.pad %sum low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %zero : i32
  } : tensor<4xi32> to tensor<6xi32>
  return %padded : tensor<6xi32>
}

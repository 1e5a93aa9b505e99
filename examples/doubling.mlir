// A dense layer whose output is doubled twice, in a loop that counts in bytes.
func.func private @dense(%x: tensor<4x4xf32>, %w: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %zero = arith.constant dense<0.0> : tensor<4x4xf32>
  %y = linalg.matmul ins(%x, %w : tensor<4x4xf32>, tensor<4x4xf32>)
      outs(%zero : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

func.func private @double(%x: tensor<4x4xf32>, %from: i8, %to: i8) -> tensor<4x4xf32> {
  %y = scf.for %i = %from to %to step %to iter_args(%t = %x) -> tensor<4x4xf32> : i8 {
    %twice = arith.addf %t, %t : tensor<4x4xf32>
    scf.yield %twice : tensor<4x4xf32>
  }
  return %y : tensor<4x4xf32>
}

func.func @main(%x: tensor<4x4xf32>, %w: tensor<4x4xf32>, %bias: tensor<4x4xf32>)
    -> tensor<4x4xf32> {
  %from = arith.constant -100 : i8
  %to = arith.constant 100 : i8
  %0 = call @dense(%x, %w) : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
  %1 = call @double(%0, %from, %to) : (tensor<4x4xf32>, i8, i8) -> tensor<4x4xf32>
  %2 = arith.addf %1, %bias : tensor<4x4xf32>
  %3 = math.absf %2 : tensor<4x4xf32>
  return %3 : tensor<4x4xf32>
}

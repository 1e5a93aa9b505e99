// inputs: n1 u1 n0.1
module @jit_sn attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<2048x1000xf32>, %arg1: tensor<1000xf32>, %arg2: tensor<1000xf32>) -> (tensor<2048x1000xf32> {jax.result_info = "result"}) {
    %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %0 = stablehlo.reduce(%arg0 init: %cst) applies stablehlo.add across dimensions = [1] : (tensor<2048x1000xf32>, tensor<f32>) -> tensor<2048xf32>
    %1 = stablehlo.broadcast_in_dim %0, dims = [0] : (tensor<2048xf32>) -> tensor<2048x1xf32>
    %cst_0 = stablehlo.constant dense<1.000000e+03> : tensor<f32>
    %2 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f32>) -> tensor<2048x1xf32>
    %3 = stablehlo.divide %1, %2 : tensor<2048x1xf32>
    %4 = stablehlo.broadcast_in_dim %3, dims = [0, 1] : (tensor<2048x1xf32>) -> tensor<2048x1000xf32>
    %5 = stablehlo.subtract %arg0, %4 : tensor<2048x1000xf32>
    %6 = stablehlo.multiply %5, %5 : tensor<2048x1000xf32>
    %cst_1 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %7 = stablehlo.reduce(%6 init: %cst_1) applies stablehlo.add across dimensions = [1] : (tensor<2048x1000xf32>, tensor<f32>) -> tensor<2048xf32>
    %8 = stablehlo.broadcast_in_dim %7, dims = [0] : (tensor<2048xf32>) -> tensor<2048x1xf32>
    %cst_2 = stablehlo.constant dense<1.000000e+03> : tensor<f32>
    %9 = stablehlo.broadcast_in_dim %cst_2, dims = [] : (tensor<f32>) -> tensor<2048x1xf32>
    %10 = stablehlo.divide %8, %9 : tensor<2048x1xf32>
    %11 = stablehlo.broadcast_in_dim %3, dims = [0, 1] : (tensor<2048x1xf32>) -> tensor<2048x1000xf32>
    %12 = stablehlo.subtract %arg0, %11 : tensor<2048x1000xf32>
    %cst_3 = stablehlo.constant dense<9.99999974E-6> : tensor<f32>
    %13 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f32>) -> tensor<2048x1xf32>
    %14 = stablehlo.add %10, %13 : tensor<2048x1xf32>
    %15 = stablehlo.rsqrt %14 : tensor<2048x1xf32>
    %16 = stablehlo.broadcast_in_dim %15, dims = [0, 1] : (tensor<2048x1xf32>) -> tensor<2048x1000xf32>
    %17 = stablehlo.multiply %12, %16 : tensor<2048x1000xf32>
    %18 = stablehlo.broadcast_in_dim %arg1, dims = [1] : (tensor<1000xf32>) -> tensor<1x1000xf32>
    %19 = stablehlo.broadcast_in_dim %18, dims = [0, 1] : (tensor<1x1000xf32>) -> tensor<2048x1000xf32>
    %20 = stablehlo.multiply %17, %19 : tensor<2048x1000xf32>
    %21 = stablehlo.broadcast_in_dim %arg2, dims = [1] : (tensor<1000xf32>) -> tensor<1x1000xf32>
    %22 = stablehlo.broadcast_in_dim %21, dims = [0, 1] : (tensor<1x1000xf32>) -> tensor<2048x1000xf32>
    %23 = stablehlo.add %20, %22 : tensor<2048x1000xf32>
    %cst_4 = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %24 = stablehlo.reduce(%23 init: %cst_4) applies stablehlo.maximum across dimensions = [1] : (tensor<2048x1000xf32>, tensor<f32>) -> tensor<2048xf32>
    %cst_5 = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %25 = stablehlo.broadcast_in_dim %cst_5, dims = [] : (tensor<f32>) -> tensor<2048xf32>
    %26 = stablehlo.maximum %25, %24 : tensor<2048xf32>
    %27 = stablehlo.broadcast_in_dim %26, dims = [0] : (tensor<2048xf32>) -> tensor<2048x1xf32>
    %28 = stablehlo.broadcast_in_dim %27, dims = [0, 1] : (tensor<2048x1xf32>) -> tensor<2048x1000xf32>
    %29 = stablehlo.subtract %23, %28 : tensor<2048x1000xf32>
    %30 = stablehlo.exponential %29 : tensor<2048x1000xf32>
    %cst_6 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %31 = stablehlo.reduce(%30 init: %cst_6) applies stablehlo.add across dimensions = [1] : (tensor<2048x1000xf32>, tensor<f32>) -> tensor<2048xf32>
    %32 = stablehlo.broadcast_in_dim %31, dims = [0] : (tensor<2048xf32>) -> tensor<2048x1xf32>
    %33 = stablehlo.broadcast_in_dim %32, dims = [0, 1] : (tensor<2048x1xf32>) -> tensor<2048x1000xf32>
    %34 = stablehlo.divide %30, %33 : tensor<2048x1000xf32>
    return %34 : tensor<2048x1000xf32>
  }
}

// inputs: n1 n0.08 n0.06 n0.03
module @jit_unet attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<1x48x48x16xf32>, %arg1: tensor<3x3x16x32xf32>, %arg2: tensor<3x3x32x64xf32>, %arg3: tensor<3x3x96x32xf32>) -> (tensor<1x48x48x32xf32> {jax.result_info = "result"}) {
    %0 = stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {stride = [1, 1], pad = [[1, 1], [1, 1]], lhs_dilate = [1, 1], rhs_dilate = [1, 1], reverse = [false, false]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64, precision_config = [#stablehlo<precision DEFAULT>, #stablehlo<precision DEFAULT>]} : (tensor<1x48x48x16xf32>, tensor<3x3x16x32xf32>) -> tensor<1x48x48x32xf32>
    %1 = stablehlo.reshape %0 : (tensor<1x48x48x32xf32>) -> tensor<1x48x48x8x4xf32>
    %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %2 = stablehlo.reduce(%1 init: %cst) applies stablehlo.add across dimensions = [1, 2, 4] : (tensor<1x48x48x8x4xf32>, tensor<f32>) -> tensor<1x8xf32>
    %3 = stablehlo.broadcast_in_dim %2, dims = [0, 3] : (tensor<1x8xf32>) -> tensor<1x1x1x8x1xf32>
    %cst_0 = stablehlo.constant dense<9.216000e+03> : tensor<f32>
    %4 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f32>) -> tensor<1x1x1x8x1xf32>
    %5 = stablehlo.divide %3, %4 : tensor<1x1x1x8x1xf32>
    %6 = stablehlo.broadcast_in_dim %5, dims = [0, 1, 2, 3, 4] : (tensor<1x1x1x8x1xf32>) -> tensor<1x48x48x8x4xf32>
    %7 = stablehlo.subtract %1, %6 : tensor<1x48x48x8x4xf32>
    %8 = stablehlo.multiply %7, %7 : tensor<1x48x48x8x4xf32>
    %cst_1 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %9 = stablehlo.reduce(%8 init: %cst_1) applies stablehlo.add across dimensions = [1, 2, 4] : (tensor<1x48x48x8x4xf32>, tensor<f32>) -> tensor<1x8xf32>
    %10 = stablehlo.broadcast_in_dim %9, dims = [0, 3] : (tensor<1x8xf32>) -> tensor<1x1x1x8x1xf32>
    %cst_2 = stablehlo.constant dense<9.216000e+03> : tensor<f32>
    %11 = stablehlo.broadcast_in_dim %cst_2, dims = [] : (tensor<f32>) -> tensor<1x1x1x8x1xf32>
    %12 = stablehlo.divide %10, %11 : tensor<1x1x1x8x1xf32>
    %13 = stablehlo.broadcast_in_dim %5, dims = [0, 1, 2, 3, 4] : (tensor<1x1x1x8x1xf32>) -> tensor<1x48x48x8x4xf32>
    %14 = stablehlo.subtract %1, %13 : tensor<1x48x48x8x4xf32>
    %cst_3 = stablehlo.constant dense<9.99999974E-6> : tensor<f32>
    %15 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f32>) -> tensor<1x1x1x8x1xf32>
    %16 = stablehlo.add %12, %15 : tensor<1x1x1x8x1xf32>
    %17 = stablehlo.rsqrt %16 : tensor<1x1x1x8x1xf32>
    %18 = stablehlo.broadcast_in_dim %17, dims = [0, 1, 2, 3, 4] : (tensor<1x1x1x8x1xf32>) -> tensor<1x48x48x8x4xf32>
    %19 = stablehlo.multiply %14, %18 : tensor<1x48x48x8x4xf32>
    %20 = stablehlo.reshape %19 : (tensor<1x48x48x8x4xf32>) -> tensor<1x48x48x32xf32>
    %21 = call @silu(%20) : (tensor<1x48x48x32xf32>) -> tensor<1x48x48x32xf32>
    %cst_4 = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %22 = stablehlo.broadcast_in_dim %cst_4, dims = [] : (tensor<f32>) -> tensor<f32>
    %23 = "stablehlo.reduce_window"(%21, %22) <{base_dilations = array<i64: 1, 1, 1, 1>, padding = dense<0> : tensor<4x2xi64>, window_dilations = array<i64: 1, 1, 1, 1>, window_dimensions = array<i64: 1, 2, 2, 1>, window_strides = array<i64: 1, 2, 2, 1>}> ({
    ^bb0(%arg4: tensor<f32>, %arg5: tensor<f32>):
      %33 = stablehlo.maximum %arg4, %arg5 : tensor<f32>
      stablehlo.return %33 : tensor<f32>
    }) : (tensor<1x48x48x32xf32>, tensor<f32>) -> tensor<1x24x24x32xf32>
    %24 = stablehlo.convolution(%23, %arg2) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {stride = [1, 1], pad = [[1, 1], [1, 1]], lhs_dilate = [1, 1], rhs_dilate = [1, 1], reverse = [false, false]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64, precision_config = [#stablehlo<precision DEFAULT>, #stablehlo<precision DEFAULT>]} : (tensor<1x24x24x32xf32>, tensor<3x3x32x64xf32>) -> tensor<1x24x24x64xf32>
    %cst_5 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %25 = stablehlo.broadcast_in_dim %cst_5, dims = [] : (tensor<f32>) -> tensor<1x24x24x64xf32>
    %26 = stablehlo.maximum %24, %25 : tensor<1x24x24x64xf32>
    %27 = stablehlo.broadcast_in_dim %26, dims = [0, 1, 3, 4] : (tensor<1x24x24x64xf32>) -> tensor<1x24x2x24x64xf32>
    %28 = stablehlo.reshape %27 : (tensor<1x24x2x24x64xf32>) -> tensor<1x48x24x64xf32>
    %29 = stablehlo.broadcast_in_dim %28, dims = [0, 1, 2, 4] : (tensor<1x48x24x64xf32>) -> tensor<1x48x24x2x64xf32>
    %30 = stablehlo.reshape %29 : (tensor<1x48x24x2x64xf32>) -> tensor<1x48x48x64xf32>
    %31 = stablehlo.concatenate %21, %30, dim = 3 : (tensor<1x48x48x32xf32>, tensor<1x48x48x64xf32>) -> tensor<1x48x48x96xf32>
    %32 = stablehlo.convolution(%31, %arg3) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {stride = [1, 1], pad = [[1, 1], [1, 1]], lhs_dilate = [1, 1], rhs_dilate = [1, 1], reverse = [false, false]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64, precision_config = [#stablehlo<precision DEFAULT>, #stablehlo<precision DEFAULT>]} : (tensor<1x48x48x96xf32>, tensor<3x3x96x32xf32>) -> tensor<1x48x48x32xf32>
    return %32 : tensor<1x48x48x32xf32>
  }
  func.func private @silu(%arg0: tensor<1x48x48x32xf32>) -> tensor<1x48x48x32xf32> {
    %0 = stablehlo.negate %arg0 : tensor<1x48x48x32xf32>
    %1 = stablehlo.exponential %0 : tensor<1x48x48x32xf32>
    %cst = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %2 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<1x48x48x32xf32>
    %3 = stablehlo.add %2, %1 : tensor<1x48x48x32xf32>
    %cst_0 = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %4 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f32>) -> tensor<1x48x48x32xf32>
    %5 = stablehlo.divide %4, %3 : tensor<1x48x48x32xf32>
    %6 = stablehlo.multiply %arg0, %5 : tensor<1x48x48x32xf32>
    return %6 : tensor<1x48x48x32xf32>
  }
}

// inputs: n1 n0.2041 n0.1 u1 u1 n0.1 n0.3333 n0.1 u1 u1 n0.1 n0.08333 n0.1 u1 u1 n0.1
module @jit_mobilenet_block attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<2x56x56x24xf32>, %arg1: tensor<1x1x24x144xf32>, %arg2: tensor<144xf32>, %arg3: tensor<144xf32>, %arg4: tensor<144xf32>, %arg5: tensor<144xf32>, %arg6: tensor<3x3x1x144xf32>, %arg7: tensor<144xf32>, %arg8: tensor<144xf32>, %arg9: tensor<144xf32>, %arg10: tensor<144xf32>, %arg11: tensor<1x1x144x24xf32>, %arg12: tensor<24xf32>, %arg13: tensor<24xf32>, %arg14: tensor<24xf32>, %arg15: tensor<24xf32>) -> (tensor<2x56x56x24xf32> {jax.result_info = "result"}) {
    %0 = stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {stride = [1, 1], pad = [[0, 0], [0, 0]], lhs_dilate = [1, 1], rhs_dilate = [1, 1], reverse = [false, false]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64, precision_config = [#stablehlo<precision DEFAULT>, #stablehlo<precision DEFAULT>]} : (tensor<2x56x56x24xf32>, tensor<1x1x24x144xf32>) -> tensor<2x56x56x144xf32>
    %1 = stablehlo.broadcast_in_dim %arg2, dims = [3] : (tensor<144xf32>) -> tensor<1x1x1x144xf32>
    %2 = stablehlo.broadcast_in_dim %1, dims = [0, 1, 2, 3] : (tensor<1x1x1x144xf32>) -> tensor<2x56x56x144xf32>
    %3 = stablehlo.subtract %0, %2 : tensor<2x56x56x144xf32>
    %cst = stablehlo.constant dense<9.99999974E-6> : tensor<f32>
    %4 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<144xf32>
    %5 = stablehlo.add %arg3, %4 : tensor<144xf32>
    %6 = stablehlo.rsqrt %5 : tensor<144xf32>
    %7 = stablehlo.multiply %arg4, %6 : tensor<144xf32>
    %8 = stablehlo.broadcast_in_dim %7, dims = [3] : (tensor<144xf32>) -> tensor<1x1x1x144xf32>
    %9 = stablehlo.broadcast_in_dim %8, dims = [0, 1, 2, 3] : (tensor<1x1x1x144xf32>) -> tensor<2x56x56x144xf32>
    %10 = stablehlo.multiply %3, %9 : tensor<2x56x56x144xf32>
    %11 = stablehlo.broadcast_in_dim %arg5, dims = [3] : (tensor<144xf32>) -> tensor<1x1x1x144xf32>
    %12 = stablehlo.broadcast_in_dim %11, dims = [0, 1, 2, 3] : (tensor<1x1x1x144xf32>) -> tensor<2x56x56x144xf32>
    %13 = stablehlo.add %10, %12 : tensor<2x56x56x144xf32>
    %c = stablehlo.constant dense<0> : tensor<i32>
    %c_0 = stablehlo.constant dense<6> : tensor<i32>
    %14 = call @clip(%13, %c, %c_0) : (tensor<2x56x56x144xf32>, tensor<i32>, tensor<i32>) -> tensor<2x56x56x144xf32>
    %15 = stablehlo.convolution(%14, %arg6) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {stride = [1, 1], pad = [[1, 1], [1, 1]], lhs_dilate = [1, 1], rhs_dilate = [1, 1], reverse = [false, false]} {batch_group_count = 1 : i64, feature_group_count = 144 : i64, precision_config = [#stablehlo<precision DEFAULT>, #stablehlo<precision DEFAULT>]} : (tensor<2x56x56x144xf32>, tensor<3x3x1x144xf32>) -> tensor<2x56x56x144xf32>
    %16 = stablehlo.broadcast_in_dim %arg7, dims = [3] : (tensor<144xf32>) -> tensor<1x1x1x144xf32>
    %17 = stablehlo.broadcast_in_dim %16, dims = [0, 1, 2, 3] : (tensor<1x1x1x144xf32>) -> tensor<2x56x56x144xf32>
    %18 = stablehlo.subtract %15, %17 : tensor<2x56x56x144xf32>
    %cst_1 = stablehlo.constant dense<9.99999974E-6> : tensor<f32>
    %19 = stablehlo.broadcast_in_dim %cst_1, dims = [] : (tensor<f32>) -> tensor<144xf32>
    %20 = stablehlo.add %arg8, %19 : tensor<144xf32>
    %21 = stablehlo.rsqrt %20 : tensor<144xf32>
    %22 = stablehlo.multiply %arg9, %21 : tensor<144xf32>
    %23 = stablehlo.broadcast_in_dim %22, dims = [3] : (tensor<144xf32>) -> tensor<1x1x1x144xf32>
    %24 = stablehlo.broadcast_in_dim %23, dims = [0, 1, 2, 3] : (tensor<1x1x1x144xf32>) -> tensor<2x56x56x144xf32>
    %25 = stablehlo.multiply %18, %24 : tensor<2x56x56x144xf32>
    %26 = stablehlo.broadcast_in_dim %arg10, dims = [3] : (tensor<144xf32>) -> tensor<1x1x1x144xf32>
    %27 = stablehlo.broadcast_in_dim %26, dims = [0, 1, 2, 3] : (tensor<1x1x1x144xf32>) -> tensor<2x56x56x144xf32>
    %28 = stablehlo.add %25, %27 : tensor<2x56x56x144xf32>
    %c_2 = stablehlo.constant dense<0> : tensor<i32>
    %c_3 = stablehlo.constant dense<6> : tensor<i32>
    %29 = call @clip(%28, %c_2, %c_3) : (tensor<2x56x56x144xf32>, tensor<i32>, tensor<i32>) -> tensor<2x56x56x144xf32>
    %30 = stablehlo.convolution(%29, %arg11) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {stride = [1, 1], pad = [[0, 0], [0, 0]], lhs_dilate = [1, 1], rhs_dilate = [1, 1], reverse = [false, false]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64, precision_config = [#stablehlo<precision DEFAULT>, #stablehlo<precision DEFAULT>]} : (tensor<2x56x56x144xf32>, tensor<1x1x144x24xf32>) -> tensor<2x56x56x24xf32>
    %31 = stablehlo.broadcast_in_dim %arg12, dims = [3] : (tensor<24xf32>) -> tensor<1x1x1x24xf32>
    %32 = stablehlo.broadcast_in_dim %31, dims = [0, 1, 2, 3] : (tensor<1x1x1x24xf32>) -> tensor<2x56x56x24xf32>
    %33 = stablehlo.subtract %30, %32 : tensor<2x56x56x24xf32>
    %cst_4 = stablehlo.constant dense<9.99999974E-6> : tensor<f32>
    %34 = stablehlo.broadcast_in_dim %cst_4, dims = [] : (tensor<f32>) -> tensor<24xf32>
    %35 = stablehlo.add %arg13, %34 : tensor<24xf32>
    %36 = stablehlo.rsqrt %35 : tensor<24xf32>
    %37 = stablehlo.multiply %arg14, %36 : tensor<24xf32>
    %38 = stablehlo.broadcast_in_dim %37, dims = [3] : (tensor<24xf32>) -> tensor<1x1x1x24xf32>
    %39 = stablehlo.broadcast_in_dim %38, dims = [0, 1, 2, 3] : (tensor<1x1x1x24xf32>) -> tensor<2x56x56x24xf32>
    %40 = stablehlo.multiply %33, %39 : tensor<2x56x56x24xf32>
    %41 = stablehlo.broadcast_in_dim %arg15, dims = [3] : (tensor<24xf32>) -> tensor<1x1x1x24xf32>
    %42 = stablehlo.broadcast_in_dim %41, dims = [0, 1, 2, 3] : (tensor<1x1x1x24xf32>) -> tensor<2x56x56x24xf32>
    %43 = stablehlo.add %40, %42 : tensor<2x56x56x24xf32>
    %44 = stablehlo.add %43, %arg0 : tensor<2x56x56x24xf32>
    return %44 : tensor<2x56x56x24xf32>
  }
  func.func private @clip(%arg0: tensor<2x56x56x144xf32>, %arg1: tensor<i32>, %arg2: tensor<i32>) -> tensor<2x56x56x144xf32> {
    %0 = stablehlo.convert %arg1 : (tensor<i32>) -> tensor<f32>
    %1 = stablehlo.broadcast_in_dim %0, dims = [] : (tensor<f32>) -> tensor<2x56x56x144xf32>
    %2 = stablehlo.maximum %1, %arg0 : tensor<2x56x56x144xf32>
    %3 = stablehlo.convert %arg2 : (tensor<i32>) -> tensor<f32>
    %4 = stablehlo.broadcast_in_dim %3, dims = [] : (tensor<f32>) -> tensor<2x56x56x144xf32>
    %5 = stablehlo.minimum %4, %2 : tensor<2x56x56x144xf32>
    return %5 : tensor<2x56x56x144xf32>
  }
}

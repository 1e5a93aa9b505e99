// inputs: n1
module @jit_stencil attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<1536x1536xf32>) -> (tensor<1536x1536xf32> {jax.result_info = "result"}) {
    %c = stablehlo.constant dense<0> : tensor<i32>
    %0 = call @_pad(%arg0, %c) : (tensor<1536x1536xf32>, tensor<i32>) -> tensor<1538x1538xf32>
    %1 = stablehlo.slice %0 [0:1536, 1:1537] : (tensor<1538x1538xf32>) -> tensor<1536x1536xf32>
    %2 = stablehlo.slice %0 [2:1538, 1:1537] : (tensor<1538x1538xf32>) -> tensor<1536x1536xf32>
    %3 = stablehlo.add %1, %2 : tensor<1536x1536xf32>
    %4 = stablehlo.slice %0 [1:1537, 0:1536] : (tensor<1538x1538xf32>) -> tensor<1536x1536xf32>
    %5 = stablehlo.add %3, %4 : tensor<1536x1536xf32>
    %6 = stablehlo.slice %0 [1:1537, 2:1538] : (tensor<1538x1538xf32>) -> tensor<1536x1536xf32>
    %7 = stablehlo.add %5, %6 : tensor<1536x1536xf32>
    %cst = stablehlo.constant dense<4.000000e+00> : tensor<f32>
    %8 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<1536x1536xf32>
    %9 = stablehlo.multiply %8, %arg0 : tensor<1536x1536xf32>
    %10 = stablehlo.subtract %7, %9 : tensor<1536x1536xf32>
    %cst_0 = stablehlo.constant dense<2.000000e-01> : tensor<f32>
    %11 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f32>) -> tensor<1536x1536xf32>
    %12 = stablehlo.multiply %11, %10 : tensor<1536x1536xf32>
    %13 = stablehlo.add %arg0, %12 : tensor<1536x1536xf32>
    %c_1 = stablehlo.constant dense<0> : tensor<i32>
    %14 = call @_pad(%13, %c_1) : (tensor<1536x1536xf32>, tensor<i32>) -> tensor<1538x1538xf32>
    %15 = stablehlo.slice %14 [0:1536, 1:1537] : (tensor<1538x1538xf32>) -> tensor<1536x1536xf32>
    %16 = stablehlo.slice %14 [2:1538, 1:1537] : (tensor<1538x1538xf32>) -> tensor<1536x1536xf32>
    %17 = stablehlo.add %15, %16 : tensor<1536x1536xf32>
    %18 = stablehlo.slice %14 [1:1537, 0:1536] : (tensor<1538x1538xf32>) -> tensor<1536x1536xf32>
    %19 = stablehlo.add %17, %18 : tensor<1536x1536xf32>
    %20 = stablehlo.slice %14 [1:1537, 2:1538] : (tensor<1538x1538xf32>) -> tensor<1536x1536xf32>
    %21 = stablehlo.add %19, %20 : tensor<1536x1536xf32>
    %cst_2 = stablehlo.constant dense<4.000000e+00> : tensor<f32>
    %22 = stablehlo.broadcast_in_dim %cst_2, dims = [] : (tensor<f32>) -> tensor<1536x1536xf32>
    %23 = stablehlo.multiply %22, %13 : tensor<1536x1536xf32>
    %24 = stablehlo.subtract %21, %23 : tensor<1536x1536xf32>
    %cst_3 = stablehlo.constant dense<2.000000e-01> : tensor<f32>
    %25 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f32>) -> tensor<1536x1536xf32>
    %26 = stablehlo.multiply %25, %24 : tensor<1536x1536xf32>
    %27 = stablehlo.add %13, %26 : tensor<1536x1536xf32>
    %c_4 = stablehlo.constant dense<0> : tensor<i32>
    %28 = call @_pad(%27, %c_4) : (tensor<1536x1536xf32>, tensor<i32>) -> tensor<1538x1538xf32>
    %29 = stablehlo.slice %28 [0:1536, 1:1537] : (tensor<1538x1538xf32>) -> tensor<1536x1536xf32>
    %30 = stablehlo.slice %28 [2:1538, 1:1537] : (tensor<1538x1538xf32>) -> tensor<1536x1536xf32>
    %31 = stablehlo.add %29, %30 : tensor<1536x1536xf32>
    %32 = stablehlo.slice %28 [1:1537, 0:1536] : (tensor<1538x1538xf32>) -> tensor<1536x1536xf32>
    %33 = stablehlo.add %31, %32 : tensor<1536x1536xf32>
    %34 = stablehlo.slice %28 [1:1537, 2:1538] : (tensor<1538x1538xf32>) -> tensor<1536x1536xf32>
    %35 = stablehlo.add %33, %34 : tensor<1536x1536xf32>
    %cst_5 = stablehlo.constant dense<4.000000e+00> : tensor<f32>
    %36 = stablehlo.broadcast_in_dim %cst_5, dims = [] : (tensor<f32>) -> tensor<1536x1536xf32>
    %37 = stablehlo.multiply %36, %27 : tensor<1536x1536xf32>
    %38 = stablehlo.subtract %35, %37 : tensor<1536x1536xf32>
    %cst_6 = stablehlo.constant dense<2.000000e-01> : tensor<f32>
    %39 = stablehlo.broadcast_in_dim %cst_6, dims = [] : (tensor<f32>) -> tensor<1536x1536xf32>
    %40 = stablehlo.multiply %39, %38 : tensor<1536x1536xf32>
    %41 = stablehlo.add %27, %40 : tensor<1536x1536xf32>
    return %41 : tensor<1536x1536xf32>
  }
  func.func private @_pad(%arg0: tensor<1536x1536xf32>, %arg1: tensor<i32>) -> tensor<1538x1538xf32> {
    %0 = stablehlo.convert %arg1 : (tensor<i32>) -> tensor<f32>
    %1 = stablehlo.pad %arg0, %0, low = [1, 1], high = [1, 1], interior = [0, 0] : (tensor<1536x1536xf32>, tensor<f32>) -> tensor<1538x1538xf32>
    return %1 : tensor<1538x1538xf32>
  }
}

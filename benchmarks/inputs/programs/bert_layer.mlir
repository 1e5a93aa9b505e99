// inputs: n1 n0.05 n0.05 n0.05 n0.05 u1 n0.1 n0.05 n0.1 n0.025 n0.1 u1 n0.1
module @jit_bert attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<2x128x384xf32>, %arg1: tensor<384x384xf32>, %arg2: tensor<384x384xf32>, %arg3: tensor<384x384xf32>, %arg4: tensor<384x384xf32>, %arg5: tensor<384xf32>, %arg6: tensor<384xf32>, %arg7: tensor<384x1536xf32>, %arg8: tensor<1536xf32>, %arg9: tensor<1536x384xf32>, %arg10: tensor<384xf32>, %arg11: tensor<384xf32>, %arg12: tensor<384xf32>) -> (tensor<2x128x384xf32> {jax.result_info = "result"}) {
    %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [2] x [0], precision = [DEFAULT, DEFAULT] : (tensor<2x128x384xf32>, tensor<384x384xf32>) -> tensor<2x128x384xf32>
    %1 = stablehlo.reshape %0 : (tensor<2x128x384xf32>) -> tensor<2x128x6x64xf32>
    %2 = stablehlo.dot_general %arg0, %arg2, contracting_dims = [2] x [0], precision = [DEFAULT, DEFAULT] : (tensor<2x128x384xf32>, tensor<384x384xf32>) -> tensor<2x128x384xf32>
    %3 = stablehlo.reshape %2 : (tensor<2x128x384xf32>) -> tensor<2x128x6x64xf32>
    %4 = stablehlo.dot_general %arg0, %arg3, contracting_dims = [2] x [0], precision = [DEFAULT, DEFAULT] : (tensor<2x128x384xf32>, tensor<384x384xf32>) -> tensor<2x128x384xf32>
    %5 = stablehlo.reshape %4 : (tensor<2x128x384xf32>) -> tensor<2x128x6x64xf32>
    %6 = stablehlo.dot_general %1, %3, batching_dims = [0, 2] x [0, 2], contracting_dims = [3] x [3], precision = [DEFAULT, DEFAULT] : (tensor<2x128x6x64xf32>, tensor<2x128x6x64xf32>) -> tensor<2x6x128x128xf32>
    %cst = stablehlo.constant dense<1.250000e-01> : tensor<f32>
    %7 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<2x6x128x128xf32>
    %8 = stablehlo.multiply %6, %7 : tensor<2x6x128x128xf32>
    %cst_0 = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %9 = stablehlo.reduce(%8 init: %cst_0) applies stablehlo.maximum across dimensions = [3] : (tensor<2x6x128x128xf32>, tensor<f32>) -> tensor<2x6x128xf32>
    %cst_1 = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %10 = stablehlo.broadcast_in_dim %cst_1, dims = [] : (tensor<f32>) -> tensor<2x6x128xf32>
    %11 = stablehlo.maximum %10, %9 : tensor<2x6x128xf32>
    %12 = stablehlo.broadcast_in_dim %11, dims = [0, 1, 2] : (tensor<2x6x128xf32>) -> tensor<2x6x128x1xf32>
    %13 = stablehlo.broadcast_in_dim %12, dims = [0, 1, 2, 3] : (tensor<2x6x128x1xf32>) -> tensor<2x6x128x128xf32>
    %14 = stablehlo.subtract %8, %13 : tensor<2x6x128x128xf32>
    %15 = stablehlo.exponential %14 : tensor<2x6x128x128xf32>
    %cst_2 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %16 = stablehlo.reduce(%15 init: %cst_2) applies stablehlo.add across dimensions = [3] : (tensor<2x6x128x128xf32>, tensor<f32>) -> tensor<2x6x128xf32>
    %17 = stablehlo.broadcast_in_dim %16, dims = [0, 1, 2] : (tensor<2x6x128xf32>) -> tensor<2x6x128x1xf32>
    %18 = stablehlo.broadcast_in_dim %17, dims = [0, 1, 2, 3] : (tensor<2x6x128x1xf32>) -> tensor<2x6x128x128xf32>
    %19 = stablehlo.divide %15, %18 : tensor<2x6x128x128xf32>
    %20 = stablehlo.dot_general %5, %19, batching_dims = [0, 2] x [0, 1], contracting_dims = [1] x [3], precision = [DEFAULT, DEFAULT] : (tensor<2x128x6x64xf32>, tensor<2x6x128x128xf32>) -> tensor<2x6x64x128xf32>
    %21 = stablehlo.transpose %20, dims = [0, 3, 1, 2] : (tensor<2x6x64x128xf32>) -> tensor<2x128x6x64xf32>
    %22 = stablehlo.reshape %21 : (tensor<2x128x6x64xf32>) -> tensor<2x128x384xf32>
    %23 = stablehlo.dot_general %22, %arg4, contracting_dims = [2] x [0], precision = [DEFAULT, DEFAULT] : (tensor<2x128x384xf32>, tensor<384x384xf32>) -> tensor<2x128x384xf32>
    %24 = stablehlo.add %arg0, %23 : tensor<2x128x384xf32>
    %cst_3 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %25 = stablehlo.reduce(%24 init: %cst_3) applies stablehlo.add across dimensions = [2] : (tensor<2x128x384xf32>, tensor<f32>) -> tensor<2x128xf32>
    %26 = stablehlo.broadcast_in_dim %25, dims = [0, 1] : (tensor<2x128xf32>) -> tensor<2x128x1xf32>
    %cst_4 = stablehlo.constant dense<3.840000e+02> : tensor<f32>
    %27 = stablehlo.broadcast_in_dim %cst_4, dims = [] : (tensor<f32>) -> tensor<2x128x1xf32>
    %28 = stablehlo.divide %26, %27 : tensor<2x128x1xf32>
    %29 = stablehlo.broadcast_in_dim %28, dims = [0, 1, 2] : (tensor<2x128x1xf32>) -> tensor<2x128x384xf32>
    %30 = stablehlo.subtract %24, %29 : tensor<2x128x384xf32>
    %31 = stablehlo.multiply %30, %30 : tensor<2x128x384xf32>
    %cst_5 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %32 = stablehlo.reduce(%31 init: %cst_5) applies stablehlo.add across dimensions = [2] : (tensor<2x128x384xf32>, tensor<f32>) -> tensor<2x128xf32>
    %33 = stablehlo.broadcast_in_dim %32, dims = [0, 1] : (tensor<2x128xf32>) -> tensor<2x128x1xf32>
    %cst_6 = stablehlo.constant dense<3.840000e+02> : tensor<f32>
    %34 = stablehlo.broadcast_in_dim %cst_6, dims = [] : (tensor<f32>) -> tensor<2x128x1xf32>
    %35 = stablehlo.divide %33, %34 : tensor<2x128x1xf32>
    %36 = stablehlo.broadcast_in_dim %28, dims = [0, 1, 2] : (tensor<2x128x1xf32>) -> tensor<2x128x384xf32>
    %37 = stablehlo.subtract %24, %36 : tensor<2x128x384xf32>
    %cst_7 = stablehlo.constant dense<9.99999974E-6> : tensor<f32>
    %38 = stablehlo.broadcast_in_dim %cst_7, dims = [] : (tensor<f32>) -> tensor<2x128x1xf32>
    %39 = stablehlo.add %35, %38 : tensor<2x128x1xf32>
    %40 = stablehlo.rsqrt %39 : tensor<2x128x1xf32>
    %41 = stablehlo.broadcast_in_dim %40, dims = [0, 1, 2] : (tensor<2x128x1xf32>) -> tensor<2x128x384xf32>
    %42 = stablehlo.multiply %37, %41 : tensor<2x128x384xf32>
    %43 = stablehlo.broadcast_in_dim %arg5, dims = [2] : (tensor<384xf32>) -> tensor<1x1x384xf32>
    %44 = stablehlo.broadcast_in_dim %43, dims = [0, 1, 2] : (tensor<1x1x384xf32>) -> tensor<2x128x384xf32>
    %45 = stablehlo.multiply %42, %44 : tensor<2x128x384xf32>
    %46 = stablehlo.broadcast_in_dim %arg6, dims = [2] : (tensor<384xf32>) -> tensor<1x1x384xf32>
    %47 = stablehlo.broadcast_in_dim %46, dims = [0, 1, 2] : (tensor<1x1x384xf32>) -> tensor<2x128x384xf32>
    %48 = stablehlo.add %45, %47 : tensor<2x128x384xf32>
    %49 = stablehlo.dot_general %48, %arg7, contracting_dims = [2] x [0], precision = [DEFAULT, DEFAULT] : (tensor<2x128x384xf32>, tensor<384x1536xf32>) -> tensor<2x128x1536xf32>
    %50 = stablehlo.broadcast_in_dim %arg8, dims = [2] : (tensor<1536xf32>) -> tensor<1x1x1536xf32>
    %51 = stablehlo.broadcast_in_dim %50, dims = [0, 1, 2] : (tensor<1x1x1536xf32>) -> tensor<2x128x1536xf32>
    %52 = stablehlo.add %49, %51 : tensor<2x128x1536xf32>
    %53 = stablehlo.multiply %52, %52 : tensor<2x128x1536xf32>
    %54 = stablehlo.multiply %53, %52 : tensor<2x128x1536xf32>
    %cst_8 = stablehlo.constant dense<4.471500e-02> : tensor<f32>
    %55 = stablehlo.broadcast_in_dim %cst_8, dims = [] : (tensor<f32>) -> tensor<2x128x1536xf32>
    %56 = stablehlo.multiply %55, %54 : tensor<2x128x1536xf32>
    %57 = stablehlo.add %52, %56 : tensor<2x128x1536xf32>
    %cst_9 = stablehlo.constant dense<0.797884583> : tensor<f32>
    %58 = stablehlo.broadcast_in_dim %cst_9, dims = [] : (tensor<f32>) -> tensor<2x128x1536xf32>
    %59 = stablehlo.multiply %58, %57 : tensor<2x128x1536xf32>
    %60 = stablehlo.tanh %59 : tensor<2x128x1536xf32>
    %cst_10 = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %61 = stablehlo.broadcast_in_dim %cst_10, dims = [] : (tensor<f32>) -> tensor<2x128x1536xf32>
    %62 = stablehlo.add %61, %60 : tensor<2x128x1536xf32>
    %cst_11 = stablehlo.constant dense<5.000000e-01> : tensor<f32>
    %63 = stablehlo.broadcast_in_dim %cst_11, dims = [] : (tensor<f32>) -> tensor<2x128x1536xf32>
    %64 = stablehlo.multiply %63, %62 : tensor<2x128x1536xf32>
    %65 = stablehlo.multiply %52, %64 : tensor<2x128x1536xf32>
    %66 = stablehlo.dot_general %65, %arg9, contracting_dims = [2] x [0], precision = [DEFAULT, DEFAULT] : (tensor<2x128x1536xf32>, tensor<1536x384xf32>) -> tensor<2x128x384xf32>
    %67 = stablehlo.add %48, %66 : tensor<2x128x384xf32>
    %68 = stablehlo.broadcast_in_dim %arg10, dims = [2] : (tensor<384xf32>) -> tensor<1x1x384xf32>
    %69 = stablehlo.broadcast_in_dim %68, dims = [0, 1, 2] : (tensor<1x1x384xf32>) -> tensor<2x128x384xf32>
    %70 = stablehlo.add %67, %69 : tensor<2x128x384xf32>
    %cst_12 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %71 = stablehlo.reduce(%70 init: %cst_12) applies stablehlo.add across dimensions = [2] : (tensor<2x128x384xf32>, tensor<f32>) -> tensor<2x128xf32>
    %72 = stablehlo.broadcast_in_dim %71, dims = [0, 1] : (tensor<2x128xf32>) -> tensor<2x128x1xf32>
    %cst_13 = stablehlo.constant dense<3.840000e+02> : tensor<f32>
    %73 = stablehlo.broadcast_in_dim %cst_13, dims = [] : (tensor<f32>) -> tensor<2x128x1xf32>
    %74 = stablehlo.divide %72, %73 : tensor<2x128x1xf32>
    %75 = stablehlo.broadcast_in_dim %74, dims = [0, 1, 2] : (tensor<2x128x1xf32>) -> tensor<2x128x384xf32>
    %76 = stablehlo.subtract %70, %75 : tensor<2x128x384xf32>
    %77 = stablehlo.multiply %76, %76 : tensor<2x128x384xf32>
    %cst_14 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %78 = stablehlo.reduce(%77 init: %cst_14) applies stablehlo.add across dimensions = [2] : (tensor<2x128x384xf32>, tensor<f32>) -> tensor<2x128xf32>
    %79 = stablehlo.broadcast_in_dim %78, dims = [0, 1] : (tensor<2x128xf32>) -> tensor<2x128x1xf32>
    %cst_15 = stablehlo.constant dense<3.840000e+02> : tensor<f32>
    %80 = stablehlo.broadcast_in_dim %cst_15, dims = [] : (tensor<f32>) -> tensor<2x128x1xf32>
    %81 = stablehlo.divide %79, %80 : tensor<2x128x1xf32>
    %82 = stablehlo.broadcast_in_dim %74, dims = [0, 1, 2] : (tensor<2x128x1xf32>) -> tensor<2x128x384xf32>
    %83 = stablehlo.subtract %70, %82 : tensor<2x128x384xf32>
    %cst_16 = stablehlo.constant dense<9.99999974E-6> : tensor<f32>
    %84 = stablehlo.broadcast_in_dim %cst_16, dims = [] : (tensor<f32>) -> tensor<2x128x1xf32>
    %85 = stablehlo.add %81, %84 : tensor<2x128x1xf32>
    %86 = stablehlo.rsqrt %85 : tensor<2x128x1xf32>
    %87 = stablehlo.broadcast_in_dim %86, dims = [0, 1, 2] : (tensor<2x128x1xf32>) -> tensor<2x128x384xf32>
    %88 = stablehlo.multiply %83, %87 : tensor<2x128x384xf32>
    %89 = stablehlo.broadcast_in_dim %arg11, dims = [2] : (tensor<384xf32>) -> tensor<1x1x384xf32>
    %90 = stablehlo.broadcast_in_dim %89, dims = [0, 1, 2] : (tensor<1x1x384xf32>) -> tensor<2x128x384xf32>
    %91 = stablehlo.multiply %88, %90 : tensor<2x128x384xf32>
    %92 = stablehlo.broadcast_in_dim %arg12, dims = [2] : (tensor<384xf32>) -> tensor<1x1x384xf32>
    %93 = stablehlo.broadcast_in_dim %92, dims = [0, 1, 2] : (tensor<1x1x384xf32>) -> tensor<2x128x384xf32>
    %94 = stablehlo.add %91, %93 : tensor<2x128x384xf32>
    return %94 : tensor<2x128x384xf32>
  }
}

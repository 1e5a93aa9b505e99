// Each op is written as jaxlib prints it, so only these comments are lost.
// RUN: grep -v '^//' %s > %t
// RUN: irtool %s | grep . | diff %t -
// RUN: irtool %s --mlir-print-op-generic | irtool | grep . | diff %t -
// RUN: irtool %s --remarks 2>&1 | not grep foreign
module {
  sdy.mesh @m = <["x"=2]>
  func.func private @g(%arg0: tensor<2xf32>) -> tensor<2xf32> {
    return %arg0 : tensor<2xf32>
  }
  func.func @elementwise(%arg0: tensor<2xf32>, %arg1: tensor<2xi32>, %arg2: tensor<i1>, %arg3: tensor<f32>, %arg4: tensor<2xcomplex<f32>>, %arg5: tensor<?xf32>) {
    %0 = stablehlo.exponential %arg0 {result_accuracy = #stablehlo.result_accuracy<atol = 1.000000e+00, rtol = 5.000000e-01, ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
    %1 = stablehlo.log %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<2xf32>
    %2 = stablehlo.tanh %arg0 : (tensor<2xf32>) -> tensor<?xf32>
    %3 = stablehlo.compare LT, %arg0, %arg0, TOTALORDER : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
    %4 = stablehlo.compare NE, %arg1, %arg1 : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi1>
    %5 = stablehlo.select %arg2, %arg0, %arg5 : (tensor<i1>, tensor<2xf32>, tensor<?xf32>) -> tensor<2xf32>
    %6 = stablehlo.select %arg2, %arg3, %arg3 : tensor<i1>, tensor<f32>
    %7 = stablehlo.clamp %arg3, %arg0, %arg3 : (tensor<f32>, tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
    %8 = stablehlo.clamp %arg0, %arg0, %arg0 : tensor<2xf32>
    %9 = stablehlo.complex %arg0, %arg0 : tensor<2xcomplex<f32>>
    %10 = stablehlo.abs %arg4 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
    %11 = stablehlo.is_finite %arg0 : (tensor<2xf32>) -> tensor<2xi1>
    %12 = stablehlo.convert %arg0 : tensor<2xf32>
    %13 = stablehlo.convert %arg0 : (tensor<2xf32>) -> tensor<2xi32>
    %14 = stablehlo.bitcast_convert %arg0 : (tensor<2xf32>) -> tensor<2xf32>
    %15 = stablehlo.bitcast_convert %arg0 : (tensor<2xf32>) -> tensor<f64>
    %16 = stablehlo.reduce_precision %arg0, format = e5m2 {x} : tensor<2xf32>
    %c = stablehlo.constant {x} dense<1> : tensor<2xi32>
    return
  }
  func.func @control(%arg0: tensor<2xf32>, %arg1: tensor<i1>, %arg2: tensor<i32>, %arg3: !stablehlo.token) {
    %0 = stablehlo.after_all  : !stablehlo.token
    %1 = stablehlo.after_all %arg3, %arg3 : !stablehlo.token
    %2 = stablehlo.create_token : !stablehlo.token
    stablehlo.optimization_barrier {x}()
    %3:2 = stablehlo.optimization_barrier {x} %arg0, %arg3 : tensor<2xf32>, !stablehlo.token
    %4 = stablehlo.tuple  {x} : tuple<>
    %5 = stablehlo.tuple %arg0 {x} : tuple<tensor<2xf32>>
    %6 = stablehlo.get_tuple_element %5[0] {x} : (tuple<tensor<2xf32>>) -> tensor<2xf32>
    %7:2 = stablehlo.while(%iterArg = %arg1, %iterArg_0 = %arg0) : tensor<i1>, tensor<2xf32> attributes {x}
    cond {
      stablehlo.return %iterArg {y} : tensor<i1>
    } do {
      %13 = func.call @g(%iterArg_0) : (tensor<2xf32>) -> tensor<2xf32>
      stablehlo.return %iterArg, %13 : tensor<i1>, tensor<2xf32>
    }
    stablehlo.while()
    cond {
      stablehlo.return %arg1 : tensor<i1>
    } do {
      stablehlo.return 
    }
    %8 = "stablehlo.if"(%arg1) ({
      stablehlo.return %arg0 : tensor<2xf32>
    }, {
      stablehlo.return %3#0 : tensor<2xf32>
    }) : (tensor<i1>) -> tensor<2xf32>
    %9 = "stablehlo.case"(%arg2) ({
      stablehlo.return %arg0 : tensor<2xf32>
    }) : (tensor<i32>) -> tensor<2xf32>
    %10 = stablehlo.composite "a.b" %arg0 {composite_attributes = {a}, decomposition = @g, version = 1 : i32} : (tensor<2xf32>) -> tensor<2xf32>
    %11 = stablehlo.composite "a.b" %arg0 ({
      stablehlo.return 
    }) {decomposition = @g} : (tensor<2xf32>) -> tensor<2xf32>
    %12 = stablehlo.custom_call @"a b"(%arg0) {api_version = 2 : i32, backend_config = "", called_computations = [@g]} : (tensor<2xf32>) -> tensor<2xf32>
    stablehlo.custom_call @a() {has_side_effect = true} : () -> ()
    return
  }
  func.func @devices(%arg0: tensor<2xf32>, %arg1: !stablehlo.token) {
    %0 = stablehlo.partition_id : tensor<ui32>
    %1:2 = "stablehlo.infeed"(%arg1) <{infeed_config = ""}> : (!stablehlo.token) -> (tensor<2xf32>, !stablehlo.token)
    %2 = "stablehlo.outfeed"(%arg0, %arg1) <{outfeed_config = ""}> : (tensor<2xf32>, !stablehlo.token) -> !stablehlo.token
    %3 = "stablehlo.send"(%arg0, %arg1) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 2>, is_host_transfer = true}> : (tensor<2xf32>, !stablehlo.token) -> !stablehlo.token
    %4 = "stablehlo.collective_permute"(%arg0) <{source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<2xf32>) -> tensor<2xf32>
    %5 = "stablehlo.all_gather"(%arg0) <{all_gather_dim = 0 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<2xf32>) -> tensor<4xf32>
    %6 = sdy.sharding_constraint %arg0 <@m, [{"x", ?}p1]> {x} : tensor<2xf32>
    %7 = sdy.reshard %arg0 <@m, [{}], replicated={"x"}> : tensor<2xf32>
    %8 = sdy.sharding_constraint %arg0 <mesh<["x"=4], device_ids=[3, 2, 1, 0]>, [{"x":(1)2}], unreduced={"x":(2)2}> : tensor<2xf32>
    sdy.sharding_group %arg0 group_id=1 : tensor<2xf32>
    %9 = sdy.propagation_barrier %arg0 allowed_direction=NONE : tensor<2xf32>
    return
  }
  func.func @chlo(%arg0: tensor<2xf32>, %arg1: tensor<f32>, %arg2: tensor<i1>) {
    %0 = chlo.broadcast_add %arg0, %arg1 {broadcast_dimensions = array<i64>} : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
    %1 = chlo.broadcast_compare %arg0, %arg1 {compare_type = #chlo<comparison_type FLOAT>, comparison_direction = #chlo<comparison_direction LT>} : (tensor<2xf32>, tensor<f32>) -> tensor<2xi1>
    %2 = chlo.broadcast_select %arg2, %arg0, %arg1 : (tensor<i1>, tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
    %3 = "chlo.constant_like"(%arg0) <{value = 1.000000e+00 : f32}> : (tensor<2xf32>) -> tensor<2xf32>
    %4 = chlo.constant dense<1.000000e+00> : tensor<2xf32>
    %5 = chlo.zeta %arg0, %arg0 : tensor<2xf32>, tensor<2xf32> -> tensor<2xf32>
    %6 = chlo.is_inf %arg0 : tensor<2xf32> -> tensor<2xi1>
    %values, %indices = chlo.top_k(%arg0, k = 1) {x} : tensor<2xf32> -> (tensor<1xf32>, tensor<1xi32>)
    return
  }
}

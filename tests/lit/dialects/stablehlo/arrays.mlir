// The rarer forms of the array ops, exactly as jaxlib prints them. A foreign op would have no
// generic form to go through.
// RUN: grep . %s | grep -v '^//' > %t
// RUN: irtool --mlir-print-op-generic %s | irtool | grep . | diff - %t
module {
  func.func @broadcast(%arg0: tensor<3xf32>) {
    %0 = stablehlo.broadcast %arg0, sizes = [2] : (tensor<3xf32>) -> tensor<2x3xf32>
    return
  }
  func.func @dynamic_iota(%arg0: tensor<2xi64>) {
    %0 = stablehlo.dynamic_iota %arg0, dim = 0 : (tensor<2xi64>) -> tensor<?x?xf32>
    return
  }
  func.func @dynamic_reshape(%arg0: tensor<2x3xf32>, %arg1: tensor<2xi64>) {
    %0 = stablehlo.dynamic_reshape %arg0, %arg1 : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<?x2xf32>
    return
  }
  func.func @dynamic_broadcast_in_dim(%arg0: tensor<3xf32>, %arg1: tensor<2xi64>) {
    %0 = stablehlo.dynamic_broadcast_in_dim %arg0, %arg1, dims = [1] {known_nonexpanding_dimensions = array<i64: 0>} : (tensor<3xf32>, tensor<2xi64>) -> tensor<?x3xf32>
    return
  }
  func.func @set_dimension_size(%arg0: tensor<3xf32>, %arg1: tensor<i32>) {
    %0 = stablehlo.set_dimension_size %arg0, %arg1, dim = 0 : (tensor<3xf32>, tensor<i32>) -> tensor<?xf32, #stablehlo.bounds<3>>
    return
  }
  func.func @reverse(%arg0: tensor<3xf32>) {
    %0 = stablehlo.reverse %arg0, dims = [0] : (tensor<3xf32>) -> tensor<?xf32>
    return
  }
  func.func @slice(%arg0: tensor<2x3xf32>) {
    %0 = stablehlo.slice %arg0 [0:2, 0:3:2] {note} : (tensor<2x3xf32>) -> tensor<2x2xf32>
    return
  }
  func.func @slice_of_scalar(%arg0: tensor<f32>) {
    %0 = stablehlo.slice %arg0 [] : (tensor<f32>) -> tensor<f32>
    return
  }
  func.func @dynamic_update_slice_of_scalar(%arg0: tensor<f32>) {
    %0 = stablehlo.dynamic_update_slice %arg0, %arg0 : (tensor<f32>, tensor<f32>) -> tensor<f32>
    return
  }
  func.func @real_dynamic_slice(%arg0: tensor<2x3xf32>, %arg1: tensor<2xi64>) {
    %0 = stablehlo.real_dynamic_slice %arg0, %arg1, %arg1, %arg1 : (tensor<2x3xf32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<?x?xf32>
    return
  }
  func.func @dynamic_pad(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>, %arg2: tensor<2xi64>) {
    %0 = stablehlo.dynamic_pad %arg0, %arg1, %arg2, %arg2, %arg2 : (tensor<2x3xf32>, tensor<f32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<?x?xf32>
    return
  }
  func.func @reduce(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
    %0 = stablehlo.reduce(%arg0 init: %arg1) applies stablehlo.maximum across dimensions = [0] {note} : (tensor<2x3xf32>, tensor<f32>) -> tensor<3xf32>
    return
  }
  func.func @dot(%arg0: tensor<2x3xf32>, %arg1: tensor<3xf32>) {
    %0 = stablehlo.dot %arg0, %arg1, precision = [HIGH, DEFAULT] : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2xf32>
    return
  }
  func.func @dot_general(%arg0: tensor<3xf32>) {
    %0 = stablehlo.dot_general %arg0, %arg0, batching_dims = [0] x [0], contracting_dims = [] x [], algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
    return
  }
  func.func @einsum(%arg0: tensor<2x3xf32>, %arg1: tensor<3x3xf32>) {
    %0 = stablehlo.einsum %arg0, %arg1, config = "ab,bc->ac" : (tensor<2x3xf32>, tensor<3x3xf32>) -> tensor<2x3xf32>
    return
  }
  func.func @unary_einsum(%arg0: tensor<2x3xf32>) {
    %0 = stablehlo.unary_einsum %arg0, config = "ab->b" : (tensor<2x3xf32>) -> tensor<3xf32>
    return
  }
  func.func @convolution(%arg0: tensor<1x4x4xf32>, %arg1: tensor<2x4x6xf32>) {
    %0 = stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = [[1, -1]], lhs_dilate = [1], rhs_dilate = [1], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x4xf32>, tensor<2x4x6xf32>) -> tensor<1x2x6xf32>
    return
  }
  func.func @dynamic_conv(%arg0: tensor<1x4x4xf32>, %arg1: tensor<2x4x6xf32>, %arg2: tensor<1x2xi64>) {
    %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64}> : (tensor<1x4x4xf32>, tensor<2x4x6xf32>, tensor<1x2xi64>) -> tensor<1x?x6xf32>
    return
  }
  func.func @cholesky(%arg0: tensor<3x3xf32>) {
    %0 = stablehlo.cholesky %arg0, lower = true : (tensor<3x3xf32>) -> tensor<?x3xf32>
    return
  }
  func.func @rng(%arg0: tensor<f32>, %arg1: tensor<2xi64>) {
    %0 = stablehlo.rng %arg0, %arg0, %arg1, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<2xi64>) -> tensor<2x3xf32>
    return
  }
  func.func @rng_bit_generator(%arg0: tensor<2xui64>) {
    %output_state, %output = stablehlo.rng_bit_generator %arg0, algorithm = PHILOX : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3xui8>)
    return
  }
  func.func @batch_norm_training(%arg0: tensor<2x3xf32>, %arg1: tensor<3xf32>) {
    %output, %batch_mean, %batch_var = "stablehlo.batch_norm_training"(%arg0, %arg1, %arg1) <{epsilon = 1.000000e+00 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
    return
  }
  func.func @batch_norm_grad(%arg0: tensor<2x3xf32>, %arg1: tensor<3xf32>) {
    %grad_operand, %grad_scale, %grad_offset = "stablehlo.batch_norm_grad"(%arg0, %arg1, %arg1, %arg1, %arg0) <{epsilon = 1.000000e+00 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
    return
  }
}

// RUN: irtool %s --merge-pads --check-equivalence | FileCheck %s
// RUN: irtool %s --merge-pads --remarks 2>&1 >/dev/null | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @edges_add_up
// CHECK-NEXT: %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
// CHECK-NEXT: %0 = stablehlo.slice %arg0 [0:3]
// CHECK-NEXT: stablehlo.pad %0, %cst, low = [3], high = [0], interior = [0]
// CHECK-NEXT: return
func.func @edges_add_up(%t: tensor<4xf32>) -> tensor<6xf32> {
  %x = stablehlo.constant dense<0.0> : tensor<f32>
  %a = stablehlo.pad %t, %x, low = [1], high = [2], interior = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<7xf32>
  %y = stablehlo.constant dense<0.0> : tensor<f32>
  %b = stablehlo.pad %a, %y, low = [2], high = [-3], interior = [0] : (tensor<7xf32>, tensor<f32>) -> tensor<6xf32>
  return %b : tensor<6xf32>
}

// CHECK-LABEL: @crop_then_pad
// CHECK-NEXT: %0 = stablehlo.slice %arg0 [0:3]
// CHECK-NEXT: stablehlo.pad %0, %arg1, low = [0], high = [1]
func.func @crop_then_pad(%t: tensor<4xf32>, %x: tensor<f32>) -> tensor<4xf32> {
  %a = stablehlo.pad %t, %x, low = [0], high = [-1], interior = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<3xf32>
  %b = stablehlo.pad %a, %x, low = [0], high = [1], interior = [0] : (tensor<3xf32>, tensor<f32>) -> tensor<4xf32>
  return %b : tensor<4xf32>
}

// CHECK-LABEL: @interior
// CHECK-COUNT-2: stablehlo.pad
// WHY: left alone: a pad has interior padding
func.func @interior(%t: tensor<4xf32>, %x: tensor<f32>) -> tensor<9xf32> {
  %a = stablehlo.pad %t, %x, low = [0], high = [1], interior = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<5xf32>
  %b = stablehlo.pad %a, %x, low = [0], high = [0], interior = [1] : (tensor<5xf32>, tensor<f32>) -> tensor<9xf32>
  return %b : tensor<9xf32>
}

// CHECK-LABEL: @unknown_op_between
// CHECK-COUNT-2: stablehlo.pad
// WHY: left alone: the unknown op 'stablehlo.frobnicate' lies between the pads
func.func @unknown_op_between(%t: tensor<4xf32>, %x: tensor<f32>) -> tensor<6xf32> {
  %a = stablehlo.pad %t, %x, low = [0], high = [1], interior = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<5xf32>
  %b = stablehlo.frobnicate %a : tensor<5xf32>
  %c = stablehlo.pad %b, %x, low = [1], high = [0], interior = [0] : (tensor<5xf32>, tensor<f32>) -> tensor<6xf32>
  return %c : tensor<6xf32>
}

// CHECK-LABEL: @dynamic_batch
// CHECK: %[[CUT:.*]] = stablehlo.pad %arg0, %{{.*}}, low = [0, 0], high = [0, -1]
// CHECK-NEXT: stablehlo.pad %[[CUT]], %arg1, low = [2, 1], high = [0, 0]
// CHECK-NEXT: return
func.func @dynamic_batch(%t: tensor<?x4xf32>, %x: tensor<f32>) -> tensor<?x4xf32> {
  %a = stablehlo.pad %t, %x, low = [1, 1], high = [0, 1], interior = [0, 0] : (tensor<?x4xf32>, tensor<f32>) -> tensor<?x6xf32>
  %b = stablehlo.pad %a, %x, low = [1, 0], high = [0, -2], interior = [0, 0] : (tensor<?x6xf32>, tensor<f32>) -> tensor<?x4xf32>
  return %b : tensor<?x4xf32>
}

// CHECK-LABEL: @across_an_op
// CHECK-NOT: stablehlo.pad
// CHECK: stablehlo.dynamic_broadcast_in_dim
// CHECK: stablehlo.maximum
// CHECK-NEXT: stablehlo.pad %{{.*}} low = [3]
func.func @across_an_op(%t: tensor<?xf32>) -> tensor<?xf32> {
  %x = stablehlo.constant dense<0.0> : tensor<f32>
  %a = stablehlo.pad %t, %x, low = [1], high = [0], interior = [0] : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
  %size = stablehlo.get_dimension_size %t, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %more = stablehlo.add %size, %one : tensor<i32>
  %shape = stablehlo.reshape %more : (tensor<i32>) -> tensor<1xi32>
  %zeros = stablehlo.dynamic_broadcast_in_dim %x, %shape, dims = [] : (tensor<f32>, tensor<1xi32>) -> tensor<?xf32>
  %b = stablehlo.maximum %a, %zeros : tensor<?xf32>
  %c = stablehlo.pad %b, %x, low = [2], high = [0], interior = [0] : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
  return %c : tensor<?xf32>
}

func.func private @_pad(%t: tensor<?xf32>, %n: tensor<i32>) -> tensor<?xf32> {
  %x = stablehlo.convert %n : (tensor<i32>) -> tensor<f32>
  %a = stablehlo.pad %t, %x, low = [1], high = [2], interior = [0] : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
  return %a : tensor<?xf32>
}

// CHECK-LABEL: @wrapped_twice
// CHECK-NEXT: %0 = stablehlo.convert %arg1
// CHECK-NEXT: stablehlo.pad %arg0, %0, low = [2], high = [4]
// CHECK-NEXT: return
func.func @wrapped_twice(%t: tensor<?xf32>, %n: tensor<i32>) -> tensor<?xf32> {
  %a = call @_pad(%t, %n) : (tensor<?xf32>, tensor<i32>) -> tensor<?xf32>
  %b = call @_pad(%a, %n) : (tensor<?xf32>, tensor<i32>) -> tensor<?xf32>
  return %b : tensor<?xf32>
}

// CHECK-LABEL: @wrapped_once
// CHECK-NEXT: call @_pad(%arg0, %arg1)
func.func @wrapped_once(%t: tensor<?xf32>, %n: tensor<i32>) -> tensor<?xf32> {
  %a = call @_pad(%t, %n) : (tensor<?xf32>, tensor<i32>) -> tensor<?xf32>
  return %a : tensor<?xf32>
}

// CHECK-LABEL: @into_convolution
// CHECK-NEXT: stablehlo.convolution(%arg0, %arg1) {{.*}}pad = {{\[\[}}3, 0]]
func.func @into_convolution(%t: tensor<1x4x1xf32>, %k: tensor<2x1x1xf32>) -> tensor<1x6x1xf32> {
  %x = stablehlo.constant dense<0.0> : tensor<f32>
  %a = stablehlo.pad %t, %x, low = [0, 2, 0], high = [0, 0, 0], interior = [0, 0, 0] : (tensor<1x4x1xf32>, tensor<f32>) -> tensor<1x6x1xf32>
  %b = stablehlo.convolution(%a, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[1, 0]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x6x1xf32>, tensor<2x1x1xf32>) -> tensor<1x6x1xf32>
  return %b : tensor<1x6x1xf32>
}

// CHECK-LABEL: @negative_zero
// CHECK: stablehlo.pad
// WHY: left alone: a convolution pads with +0
func.func @negative_zero(%t: tensor<1x4x1xf32>, %k: tensor<2x1x1xf32>) -> tensor<1x5x1xf32> {
  %x = stablehlo.constant dense<-0.0> : tensor<f32>
  %a = stablehlo.pad %t, %x, low = [0, 2, 0], high = [0, 0, 0], interior = [0, 0, 0] : (tensor<1x4x1xf32>, tensor<f32>) -> tensor<1x6x1xf32>
  %b = stablehlo.convolution(%a, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x6x1xf32>, tensor<2x1x1xf32>) -> tensor<1x5x1xf32>
  return %b : tensor<1x5x1xf32>
}

// CHECK-LABEL: @dilated_input
// CHECK: stablehlo.pad
// WHY: left alone: the convolution dilates its input
func.func @dilated_input(%t: tensor<1x4x1xf32>, %k: tensor<2x1x1xf32>) -> tensor<1x10x1xf32> {
  %x = stablehlo.constant dense<0.0> : tensor<f32>
  %a = stablehlo.pad %t, %x, low = [0, 2, 0], high = [0, 0, 0], interior = [0, 0, 0] : (tensor<1x4x1xf32>, tensor<f32>) -> tensor<1x6x1xf32>
  %b = stablehlo.convolution(%a, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {lhs_dilate = [2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x6x1xf32>, tensor<2x1x1xf32>) -> tensor<1x10x1xf32>
  return %b : tensor<1x10x1xf32>
}

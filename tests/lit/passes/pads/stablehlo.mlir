// RUN: irtool %s --merge-pads --check-equivalence | FileCheck %s
// RUN: irtool %s --merge-pads --remarks 2>&1 >/dev/null | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @edges_add_up
// CHECK-NEXT: %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
// CHECK-NEXT: stablehlo.pad %arg0, %cst, low = [3], high = [-1], interior = [0]
// CHECK-NEXT: return
func.func @edges_add_up(%t: tensor<4xf32>) -> tensor<6xf32> {
  %x = stablehlo.constant dense<0.0> : tensor<f32>
  %a = stablehlo.pad %t, %x, low = [1], high = [2], interior = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<7xf32>
  %y = stablehlo.constant dense<0.0> : tensor<f32>
  %b = stablehlo.pad %a, %y, low = [2], high = [-3], interior = [0] : (tensor<7xf32>, tensor<f32>) -> tensor<6xf32>
  return %b : tensor<6xf32>
}

// CHECK-LABEL: @crop_then_pad
// CHECK-COUNT-2: stablehlo.pad
// WHY: left alone: the outer pad grows a side that the inner one crops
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

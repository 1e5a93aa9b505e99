// RUN: irtool %s --canonicalize --check-equivalence | FileCheck %s

// CHECK-LABEL: @layouts
// CHECK-NEXT: stablehlo.broadcast_in_dim %arg0, dims = [2, 0]
// CHECK-NEXT: return
func.func @layouts(%x: tensor<2x3xf32>) -> tensor<3x4x2xf32> {
  %0 = stablehlo.convert %x : tensor<2x3xf32>
  %1 = stablehlo.transpose %0, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %2 = stablehlo.broadcast_in_dim %1, dims = [0, 2] : (tensor<3x2xf32>) -> tensor<3x4x2xf32>
  return %2 : tensor<3x4x2xf32>
}

// CHECK-LABEL: @same_type_but_not_idle
// CHECK-NEXT: stablehlo.broadcast_in_dim
// CHECK-NEXT: stablehlo.convert
// CHECK-NEXT: stablehlo.convert
func.func @same_type_but_not_idle(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.convert %0 : (tensor<2x2xf32>) -> tensor<2x2xbf16>
  %2 = stablehlo.convert %1 : (tensor<2x2xbf16>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

// CHECK-LABEL: @sizes
// CHECK-NEXT: stablehlo.reshape %arg0
// CHECK-NEXT: return
func.func @sizes(%x: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %n = stablehlo.get_dimension_size %x, dim = 1 : (tensor<2x3xf32>) -> tensor<i32>
  %rows = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
  %two = stablehlo.constant dense<2> : tensor<1xi32>
  %shape = stablehlo.concatenate %rows, %two, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %0 = stablehlo.dynamic_reshape %x, %shape : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// CHECK-LABEL: @last_case_of_a_tuple
// CHECK-NEXT: return %arg1
func.func @last_case_of_a_tuple(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %pair = stablehlo.tuple %x, %y : tuple<tensor<f32>, tensor<f32>>
  %n = stablehlo.constant dense<-5> : tensor<i32>
  %0 = "stablehlo.case"(%n) ({
    stablehlo.return %x : tensor<f32>
  }, {
    %1 = stablehlo.get_tuple_element %pair[1] : (tuple<tensor<f32>, tensor<f32>>) -> tensor<f32>
    stablehlo.return %1 : tensor<f32>
  }) : (tensor<i32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: @only_the_counter_is_needed
// CHECK: stablehlo.while(%iterArg = %{{[a-z_0-9]+}}) : tensor<i32>
// CHECK-NOT: multiply
func.func @only_the_counter_is_needed(%x: tensor<f32>) -> (tensor<i32>, tensor<f32>) {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:3 = stablehlo.while(%i = %one, %same = %x, %dead = %x) : tensor<i32>, tensor<f32>, tensor<f32>
  cond {
    %nine = stablehlo.constant dense<9> : tensor<i32>
    %1 = stablehlo.compare LT, %i, %nine : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %1 : tensor<i1>
  } do {
    %1 = stablehlo.add %i, %i : tensor<i32>
    %2 = stablehlo.multiply %dead, %same : tensor<f32>
    stablehlo.return %1, %same, %2 : tensor<i32>, tensor<f32>, tensor<f32>
  }
  return %0#0, %0#1 : tensor<i32>, tensor<f32>
}

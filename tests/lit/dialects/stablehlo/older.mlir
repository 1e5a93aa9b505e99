// RUN: irtool %s --cse | FileCheck %s

// Older versions had unranked tensors and dense dimension lists. Such ops stay foreign.
// CHECK-LABEL: @older
// CHECK-NEXT: stablehlo.transpose %arg0, dims = [0] : (tensor<*xf32>) -> tensor<*xf32>
// CHECK-NEXT: "stablehlo.reshape"(%arg0)
// CHECK-NEXT: stablehlo.reduce(%arg0 init: %arg2) applies stablehlo.add across
// CHECK-NEXT: "stablehlo.reverse"(%arg1) {dimensions = dense<0> : tensor<1xi64>}
func.func @older(%a: tensor<*xf32>, %b: tensor<2xf32>, %c: tensor<f32>) {
  %0 = stablehlo.transpose %a, dims = [0] : (tensor<*xf32>) -> tensor<*xf32>
  %1 = "stablehlo.reshape"(%a) : (tensor<*xf32>) -> tensor<2xf32>
  %2 = stablehlo.reduce(%a init: %c) applies stablehlo.add across dimensions = [0] : (tensor<*xf32>, tensor<f32>) -> tensor<*xf32>
  %3 = "stablehlo.reverse"(%b) {dimensions = dense<0> : tensor<1xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// RUN: irtool %s --mlir-print-op-generic | irtool | FileCheck %s
// RUN: irtool %s --inline --canonicalize --cse --loop-invariant-code-motion | FileCheck %s

// CHECK-LABEL: @quantized
// CHECK-NEXT: stablehlo.constant() <{value = dense<0> : tensor<2xi8>}> : () -> tensor<2x!quant.uniform<i8:f32, 5.000000e-01:3>>
// CHECK-NEXT: stablehlo.add %{{.*}} : tensor<2x!quant.uniform<i8:f32, 5.000000e-01:3>>
// CHECK-NEXT: stablehlo.uniform_quantize {{.*}} -> tensor<2x!quant.uniform<i8<-127:127>:f32:0, {5.000000e-01:3,3.400000e+01}>>
// CHECK-NEXT: stablehlo.uniform_dequantize
func.func @quantized() -> tensor<2xf32> {
  %c = stablehlo.constant() {value = dense<0> : tensor<2xi8>} : () -> tensor<2x!quant.uniform<i8<-128:127>:f32, 0.5:3>>
  %0 = stablehlo.add %c, %c : tensor<2x!quant.uniform<i8:f32, 5.0e-1:3>>
  %1 = stablehlo.uniform_quantize %0 : (tensor<2x!quant.uniform<i8:f32, 0.5:3>>) -> tensor<2x!quant.uniform<i8<-127:127>:f32:0, {0.5:3, 34.0:0}>>
  %2 = stablehlo.uniform_dequantize %1 : (tensor<2x!quant.uniform<i8<-127:127>:f32:0, {0.5:3, 34.0}>>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}

// CHECK-LABEL: @effects
// CHECK-NEXT: check.expect_eq %arg0, %arg0 : tensor<f32>
// CHECK-NEXT: check.expect_almost_eq_const %arg0, dense<1.000000e+00> : tensor<f32>, tolerance = 5.000000e-01
// CHECK-NEXT: check.expect_close %arg0, %arg0, max_ulp_difference = 2, min_ulp_difference = 1 : tensor<f32>, tensor<f32>
// CHECK-NEXT: @check.expect_eq
// CHECK-NEXT: @check.expect_eq
// CHECK-NEXT: @log
// CHECK-NEXT: stablehlo.collective_permute
// CHECK-NEXT: sdy.sharding_constraint
// CHECK-NEXT: stablehlo.while
func.func @effects(%x: tensor<f32>, %p: tensor<i1>) {
  check.expect_eq %x, %x : tensor<f32>
  check.expect_almost_eq_const %x, dense<1.0> : tensor<f32>, tolerance = 0.5
  check.expect_close %x, %x, max_ulp_difference = 2, min_ulp_difference = 1 : tensor<f32>, tensor<f32>
  stablehlo.custom_call @check.expect_eq(%x, %x) : (tensor<f32>, tensor<f32>) -> ()
  stablehlo.custom_call @check.expect_eq(%x, %x) : (tensor<f32>, tensor<f32>) -> ()
  %0 = stablehlo.custom_call @log(%x) {has_side_effect = true} : (tensor<f32>) -> tensor<f32>
  %1 = "stablehlo.collective_permute"(%x) {source_target_pairs = dense<0> : tensor<1x2xi64>} : (tensor<f32>) -> tensor<f32>
  %2 = sdy.sharding_constraint %x <@mesh, []> : tensor<f32>
  stablehlo.while() cond { stablehlo.return %p : tensor<i1> } do { stablehlo.return }
  return
}

// Its syntax has one type for each carried value.
// CHECK-LABEL: @loop_that_forgets_a_size
// CHECK-NEXT: "stablehlo.while"(%arg0) ({
// CHECK: (tensor<2xf32>) -> tensor<?xf32>
func.func @loop_that_forgets_a_size(%x: tensor<2xf32>, %p: tensor<i1>) -> tensor<?xf32> {
  %0 = "stablehlo.while"(%x) ({
  ^bb0(%a: tensor<?xf32>):
    stablehlo.return %p : tensor<i1>
  }, {
  ^bb0(%a: tensor<?xf32>):
    stablehlo.return %a : tensor<?xf32>
  }) : (tensor<2xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// RUN: irtool %s --canonicalize | FileCheck %s

// IREE has a dialect named check too, with another syntax.
// CHECK: check.expect_eq(%arg0, %arg0) : tensor<f32>
// CHECK-NEXT: stablehlo.frobnicate %arg0 : tensor<f32>
func.func @f(%x: tensor<f32>) {
  check.expect_eq(%x, %x) : tensor<f32>
  %0 = stablehlo.frobnicate %x : tensor<f32>
  return
}

// These ops become loops that also run their bodies on elements whose results are then dropped.
// So an op stays if its body may be undefined for those.
// RUN: irtool %s --stablehlo-legalize-to-linalg --check-equivalence | FileCheck %s

// CHECK-LABEL: @scatter
// CHECK: "stablehlo.scatter"
func.func @scatter(%x: tensor<2xi32>) -> tensor<2xi32> {
  %outside = stablehlo.constant dense<7> : tensor<1xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %r = "stablehlo.scatter"(%x, %outside, %zero) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %q = arith.divui %a, %b : tensor<i32>
    stablehlo.return %q : tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0]>} : (tensor<2xi32>, tensor<1xi32>, tensor<i32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// CHECK-LABEL: @select_and_scatter
// CHECK: "stablehlo.select_and_scatter"
func.func @select_and_scatter(%x: tensor<2xi32>, %source: tensor<1xi32>, %init: tensor<i32>) -> tensor<2xi32> {
  %r = "stablehlo.select_and_scatter"(%x, %source, %init) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %q = arith.divui %b, %a : tensor<i32>
    %keeps = stablehlo.compare EQ, %q, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %keeps : tensor<i1>
  }, {
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
  }) {window_dimensions = array<i64: 2>} : (tensor<2xi32>, tensor<1xi32>, tensor<i32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

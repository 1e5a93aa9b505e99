// RUN: irtool %s --shrink-reduction-tiles --check-equivalence --trials=8 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=SAME <%t
// SAME: 1 equal, 0 different, 0 not checked

// The padding is computed once, by the op's scalar body.
// CHECK-LABEL: @through_a_body
// CHECK-DAG: stablehlo.add {{.*}} : tensor<2x3xi32>
// CHECK-DAG: arith.addi %arg2, %arg2 : i32
func.func @through_a_body(%x: tensor<2x3xi32>, %init: tensor<2xi32>, %fill: i32) -> tensor<2xi32> {
  %p = tensor.pad %x low[0, 0] high[0, 29] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : i32
  } : tensor<2x3xi32> to tensor<2x32xi32>
  %y = stablehlo.add %p, %p : tensor<2x32xi32>
  %r = linalg.reduce { arith.maxsi } ins(%y : tensor<2x32xi32>) outs(%init : tensor<2xi32>) dimensions = [1]
  return %r : tensor<2xi32>
}

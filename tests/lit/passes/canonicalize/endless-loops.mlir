// A loop that may never end is not erased along with the op around it.
// RUN: irtool %s --canonicalize | FileCheck %s

// CHECK-LABEL: @in_a_false_condition
// CHECK: stablehlo.while
// CHECK: stablehlo.while
func.func @in_a_false_condition(%x: tensor<i32>, %again: tensor<i1>) -> tensor<i32> {
  %r = stablehlo.while(%a = %x) : tensor<i32>
  cond {
    stablehlo.while() cond { stablehlo.return %again : tensor<i1> } do { stablehlo.return }
    %false = stablehlo.constant dense<false> : tensor<i1>
    stablehlo.return %false : tensor<i1>
  } do {
    %next = stablehlo.add %a, %a : tensor<i32>
    stablehlo.return %next : tensor<i32>
  }
  return %r : tensor<i32>
}

// CHECK-LABEL: @in_a_pad
// CHECK: scf.while
func.func @in_a_pad(%x: f32, %again: i1) -> tensor<4xf32> {
  %all = tensor.splat %x : tensor<2xf32>
  %r = tensor.pad %all low[1] high[1] {
  ^bb0(%i: index):
    scf.while : () -> () { scf.condition(%again) } do { scf.yield }
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

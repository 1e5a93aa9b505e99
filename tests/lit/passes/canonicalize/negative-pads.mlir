// RUN: irtool %s --canonicalize | FileCheck %s

// CHECK-LABEL: @constants
// CHECK: tensor.pad %arg0 low[%c-1, 2] high[2, %c-1]
func.func @constants(%x: tensor<4x4xf32>, %f: f32) -> tensor<?x?xf32> {
  %crop = arith.constant -1 : index
  %grow = arith.constant 2 : index
  %p = tensor.pad %x low[%crop, %grow] high[%grow, %crop] {
  ^bb0(%i: index, %j: index):
    tensor.yield %f : f32
  } : tensor<4x4xf32> to tensor<?x?xf32>
  return %p : tensor<?x?xf32>
}

// CHECK-LABEL: @sum
// CHECK: low[1] high[0]
// CHECK: low[-2] high[0]
func.func @sum(%x: tensor<4xf32>) -> tensor<3xf32> {
  %f = arith.constant 0.0 : f32
  %p = tensor.pad %x low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %f : f32
  } : tensor<4xf32> to tensor<5xf32>
  %q = tensor.pad %p low[-2] high[0] {
  ^bb0(%i: index):
    tensor.yield %f : f32
  } : tensor<5xf32> to tensor<3xf32>
  return %q : tensor<3xf32>
}

// RUN: irtool %s --merge-pads | FileCheck %s
// RUN: irtool %s --merge-pads --merge-pads --check-equivalence --trials=8 | FileCheck %s

// CHECK-LABEL: @amounts_add_up
// CHECK-NEXT: tensor.pad %arg0 low[4] high[1]
// CHECK: } {first, second = 2 : i64} : tensor<4xf32> to tensor<9xf32>
// CHECK-NEXT: return
func.func @amounts_add_up(%t: tensor<4xf32>, %fill: f32) -> tensor<9xf32> {
  %a = tensor.pad %t low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } {first, second = 1} : tensor<4xf32> to tensor<7xf32>
  %b = tensor.pad %a low[3] high[-1] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } {second = 2} : tensor<7xf32> to tensor<9xf32>
  return %b : tensor<9xf32>
}

// CHECK-LABEL: @pad_then_crop_cancels
// CHECK-NEXT: return %arg0
func.func @pad_then_crop_cancels(%t: tensor<?xf32>, %fill: f32) -> tensor<?xf32> {
  %a = tensor.pad %t low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<?xf32> to tensor<?xf32>
  %b = tensor.pad %a low[-1] high[-2] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %b : tensor<?xf32>
}

// CHECK-LABEL: @crop_then_pad_does_not
// CHECK-NEXT: %[[CUT:.*]] = tensor.extract_slice %arg0[0] [3] [1]
// CHECK-NEXT: tensor.pad %[[CUT]] low[0] high[1]
func.func @crop_then_pad_does_not(%t: tensor<4xf32>, %fill: f32) -> tensor<4xf32> {
  %a = tensor.pad %t low[0] high[-1] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<4xf32> to tensor<3xf32>
  %b = tensor.pad %a low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<3xf32> to tensor<4xf32>
  return %b : tensor<4xf32>
}

// CHECK-LABEL: @nothing_of_the_source_is_left
// CHECK-NEXT: tensor.splat %arg1 : tensor<3xf32>
// CHECK-NEXT: tensor.splat %arg1 : tensor<2xf32>
// CHECK-NEXT: return
func.func @nothing_of_the_source_is_left(%t: tensor<4xf32>, %fill: f32) -> (tensor<3xf32>, tensor<2xf32>) {
  %a = tensor.pad %t low[-6] high[5] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<4xf32> to tensor<3xf32>
  %b = tensor.pad %t low[3] high[0] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<4xf32> to tensor<7xf32>
  %c = tensor.extract_slice %b[1] [2] [1] : tensor<7xf32> to tensor<2xf32>
  return %a, %c : tensor<3xf32>, tensor<2xf32>
}

// CHECK-LABEL: @constants_and_casts
// CHECK-NEXT: %[[FILL:.*]] = arith.constant 2.0
// CHECK-NEXT: %[[PAD:.*]] = tensor.pad %arg0 low[2] high[0]
// CHECK: tensor.yield %[[FILL]]
// CHECK: tensor.cast %[[PAD]] : tensor<6xf32> to tensor<?xf32>
func.func @constants_and_casts(%t: tensor<4xf32>) -> tensor<?xf32> {
  %c1 = arith.constant 1 : index
  %two = arith.constant 2.0 : f32
  %a = tensor.pad %t low[%c1] high[0] {
  ^bb0(%i: index):
    tensor.yield %two : f32
  } : tensor<4xf32> to tensor<?xf32>
  %b = tensor.cast %a : tensor<?xf32> to tensor<5xf32>
  %c = tensor.pad %b low[%c1] high[0] {
  ^bb0(%i: index):
    %also_two = arith.constant 2.0 : f32
    tensor.yield %also_two : f32
  } : tensor<5xf32> to tensor<?xf32>
  return %c : tensor<?xf32>
}

// CHECK-LABEL: @a_dimension_is_dropped
// CHECK-NEXT: %[[ROW:.*]] = tensor.extract_slice %arg0[1, 0] [1, 4] [1, 1] : tensor<3x4xf32> to tensor<4xf32>
// CHECK-NEXT: tensor.pad %[[ROW]] low[1] high[1]
func.func @a_dimension_is_dropped(%t: tensor<3x4xf32>, %fill: f32) -> tensor<6xf32> {
  %a = tensor.pad %t low[1, 1] high[1, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : f32
  } : tensor<3x4xf32> to tensor<5x6xf32>
  %b = tensor.extract_slice %a[2, 0] [1, 6] [1, 1] : tensor<5x6xf32> to tensor<6xf32>
  return %b : tensor<6xf32>
}

// CHECK-LABEL: @either_sign
// CHECK: %[[LOW:.*]] = arith.maxsi %arg2, %c0
// CHECK: tensor.extract_slice %arg0
// CHECK: tensor.pad
// CHECK-NOT: tensor.pad
func.func @either_sign(%t: tensor<4xf32>, %fill: f32, %n: index) -> tensor<?xf32> {
  %a = tensor.pad %t low[%n] high[0] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<4xf32> to tensor<?xf32>
  %b = tensor.pad %a low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %b : tensor<?xf32>
}

// CHECK-LABEL: @rounding_up_needs_no_clamp
// CHECK-NOT: {{maxsi|minsi|extract_slice}}
// CHECK: %[[SIZE:.*]] = arith.addi %dim{{.*}}, %[[UP:.*]] : index
// CHECK: %[[HIGH:.*]] = arith.addi %[[UP]], %c1
// CHECK: %[[PAD:.*]] = tensor.pad %arg0 low[1] high[%[[HIGH]]]
// CHECK: return %[[PAD]], %[[SIZE]]
func.func @rounding_up_needs_no_clamp(%t: tensor<?xf32>, %fill: f32) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %up = affine.apply affine_map<()[n] -> ((n + 3) floordiv 4 * 4 - n)>()[%n]
  %a = tensor.pad %t low[0] high[%up] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<?xf32> to tensor<?xf32>
  %size = tensor.dim %a, %c0 : tensor<?xf32>
  %b = tensor.pad %a low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %b, %size : tensor<?xf32>, index
}

// CHECK-LABEL: @one_encoding
// CHECK-NEXT: tensor.pad %arg0 low[2] high[0]
// CHECK: to tensor<6xf32, "tag">
func.func @one_encoding(%t: tensor<4xf32, "tag">, %fill: f32) -> tensor<6xf32, "tag"> {
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<4xf32, "tag"> to tensor<5xf32, "tag">
  %b = tensor.pad %a low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<5xf32, "tag"> to tensor<6xf32, "tag">
  return %b : tensor<6xf32, "tag">
}

// CHECK-LABEL: @a_pad_that_cannot_merge_still_loses_its_crop
// CHECK-NEXT: %[[CUT:.*]] = tensor.extract_slice %arg0[1] [3] [1]
// CHECK-NEXT: tensor.pad %[[CUT]] nofold low[0] high[2]
// CHECK-NEXT: ^bb0(%[[I:.*]]: index)
// CHECK-NEXT: arith.index_cast %[[I]]
func.func @a_pad_that_cannot_merge_still_loses_its_crop(%t: tensor<4xi32>) -> tensor<5xi32> {
  %a = tensor.pad %t nofold low[-1] high[2] {
  ^bb0(%i: index):
    %place = arith.index_cast %i : index to i32
    tensor.yield %place : i32
  } : tensor<4xi32> to tensor<5xi32>
  return %a : tensor<5xi32>
}

// CHECK-LABEL: @equal_amounts_after_different_pads
// CHECK-NEXT: tensor.pad %arg0 low[2] high[0]
// CHECK: tensor.pad %arg0 low[1] high[1]
// CHECK-NOT: tensor.pad
// CHECK: return
func.func @equal_amounts_after_different_pads(%t: tensor<4xf32>, %fill: f32) -> (tensor<6xf32>, tensor<6xf32>) {
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<4xf32> to tensor<5xf32>
  %b = tensor.pad %a low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<5xf32> to tensor<6xf32>
  %c = tensor.pad %t low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<4xf32> to tensor<5xf32>
  %d = tensor.pad %c low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<5xf32> to tensor<6xf32>
  return %b, %d : tensor<6xf32>, tensor<6xf32>
}

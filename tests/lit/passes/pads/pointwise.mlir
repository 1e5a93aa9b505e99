// RUN: irtool %s --merge-pads --check-equivalence --trials=8 | FileCheck %s
// RUN: irtool %s --merge-pads --remarks 2>&1 >/dev/null | FileCheck %s --check-prefix=WHY

#each = affine_map<(d0) -> (d0)>

// CHECK-LABEL: @two_ops
// CHECK: tensor.pad %{{[0-9]+}} low[3] high[0]
// CHECK-NOT: tensor.pad
func.func @two_ops(%t: tensor<4xf32>) -> tensor<7xf32> {
  %inner = arith.constant 0.0 : f32
  %outer = arith.constant 1.0 : f32
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %inner : f32
  } : tensor<4xf32> to tensor<5xf32>
  %n = arith.negf %a : tensor<5xf32>
  %b = math.exp %n : tensor<5xf32>
  %c = tensor.pad %b low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %outer : f32
  } : tensor<5xf32> to tensor<7xf32>
  return %c : tensor<7xf32>
}

// CHECK-LABEL: @negation_flips_a_zero
// CHECK-COUNT-2: tensor.pad
// WHY-DAG: left alone: across this op, the padding values differ: -0.0
func.func @negation_flips_a_zero(%t: tensor<4xf32>) -> tensor<7xf32> {
  %inner = arith.constant 0.0 : f32
  %outer = arith.constant 0.0 : f32
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %inner : f32
  } : tensor<4xf32> to tensor<5xf32>
  %b = arith.negf %a : tensor<5xf32>
  %c = tensor.pad %b low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %outer : f32
  } : tensor<5xf32> to tensor<7xf32>
  return %c : tensor<7xf32>
}

// CHECK-LABEL: @unless_its_sign_is_free
// CHECK: tensor.pad %{{[0-9]+}} low[3] high[0]
// CHECK-NOT: tensor.pad
func.func @unless_its_sign_is_free(%t: tensor<4xf32>) -> tensor<7xf32> {
  %inner = arith.constant 0.0 : f32
  %outer = arith.constant 0.0 : f32
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %inner : f32
  } : tensor<4xf32> to tensor<5xf32>
  %b = arith.negf %a fastmath<nsz> : tensor<5xf32>
  %c = tensor.pad %b low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %outer : f32
  } : tensor<5xf32> to tensor<7xf32>
  return %c : tensor<7xf32>
}

// CHECK-LABEL: @unknown_product
// CHECK-COUNT-2: tensor.pad
// WHY-DAG: left alone: the op's result in the padding is not known
func.func @unknown_product(%t: tensor<4xf32>, %u: tensor<5xf32>) -> tensor<7xf32> {
  %inner = arith.constant 0.0 : f32
  %outer = arith.constant 0.0 : f32
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %inner : f32
  } : tensor<4xf32> to tensor<5xf32>
  %b = arith.mulf %a, %u : tensor<5xf32>
  %c = tensor.pad %b low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %outer : f32
  } : tensor<5xf32> to tensor<7xf32>
  return %c : tensor<7xf32>
}

// CHECK-LABEL: @lenient_product
// CHECK: tensor.extract_slice %arg1[1] [4] [1]
// CHECK: tensor.pad %{{[0-9]+}} low[3] high[0]
// CHECK-NOT: tensor.pad
func.func @lenient_product(%t: tensor<4xf32>, %u: tensor<5xf32>) -> tensor<7xf32> {
  %inner = arith.constant 0.0 : f32
  %outer = arith.constant 0.0 : f32
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %inner : f32
  } : tensor<4xf32> to tensor<5xf32>
  %b = arith.mulf %a, %u fastmath<nnan,nsz> : tensor<5xf32>
  %c = tensor.pad %b low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %outer : f32
  } : tensor<5xf32> to tensor<7xf32>
  return %c : tensor<7xf32>
}

// CHECK-LABEL: @integer_product
// CHECK: tensor.pad %{{[0-9]+}} low[3] high[0]
// CHECK-NOT: tensor.pad
func.func @integer_product(%t: tensor<4xi32>, %u: tensor<5xi32>) -> tensor<7xi32> {
  %inner = arith.constant 0 : i32
  %outer = arith.constant 0 : i32
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %inner : i32
  } : tensor<4xi32> to tensor<5xi32>
  %b = arith.muli %a, %u : tensor<5xi32>
  %c = tensor.pad %b low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %outer : i32
  } : tensor<5xi32> to tensor<7xi32>
  return %c : tensor<7xi32>
}

// CHECK-LABEL: @trap
// CHECK-COUNT-2: tensor.pad
// WHY-DAG: left alone: 'arith.divsi' could trap on the padding value
func.func @trap(%t: tensor<4xi32>) -> tensor<7xi32> {
  %inner = arith.constant 0 : i32
  %outer = arith.constant 0 : i32
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %inner : i32
  } : tensor<4xi32> to tensor<5xi32>
  %b = arith.divsi %a, %a : tensor<5xi32>
  %c = tensor.pad %b low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %outer : i32
  } : tensor<5xi32> to tensor<7xi32>
  return %c : tensor<7xi32>
}

// CHECK-LABEL: @broadcast
// CHECK-COUNT-2: tensor.pad
// WHY-DAG: left alone: an operand is broadcast along a padded dimension
func.func @broadcast(%t: tensor<4xf32>, %u: tensor<1xf32>) -> tensor<7xf32> {
  %inner = arith.constant 0.0 : f32
  %outer = arith.constant 0.0 : f32
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %inner : f32
  } : tensor<4xf32> to tensor<5xf32>
  %e = tensor.empty() : tensor<5xf32>
  %b = linalg.generic {indexing_maps = [#each, affine_map<(d0) -> (0)>, #each], iterator_types = ["parallel"]}
      ins(%a, %u : tensor<5xf32>, tensor<1xf32>) outs(%e : tensor<5xf32>) {
  ^bb0(%x: f32, %y: f32, %out: f32):
    %r = arith.mulf %x, %y fastmath<fast> : f32
    linalg.yield %r : f32
  } -> tensor<5xf32>
  %c = tensor.pad %b low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %outer : f32
  } : tensor<5xf32> to tensor<7xf32>
  return %c : tensor<7xf32>
}

// CHECK-LABEL: @position
// CHECK-COUNT-2: tensor.pad
// WHY-DAG: left alone: the body reads 'linalg.index'
func.func @position(%t: tensor<4xf32>, %u: tensor<5xf32>) -> tensor<7xf32> {
  %inner = arith.constant 0.0 : f32
  %outer = arith.constant 0.0 : f32
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %inner : f32
  } : tensor<4xf32> to tensor<5xf32>
  %e = tensor.empty() : tensor<5xf32>
  %b = linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel"]}
      ins(%a, %u : tensor<5xf32>, tensor<5xf32>) outs(%e : tensor<5xf32>) {
  ^bb0(%x: f32, %y: f32, %out: f32):
    %at = linalg.index 0 : index
    %r = tensor.extract %u[%at] : tensor<5xf32>
    linalg.yield %r : f32
  } -> tensor<5xf32>
  %c = tensor.pad %b low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %outer : f32
  } : tensor<5xf32> to tensor<7xf32>
  return %c : tensor<7xf32>
}

// CHECK-LABEL: @padded_alike
// CHECK: %[[SUM:.*]] = linalg.add ins(%arg0, %arg1 : tensor<4xf32>, tensor<4xf32>)
// CHECK: %[[FILL:.*]] = arith.constant 2.0
// CHECK: tensor.pad %[[SUM]] low[1] high[0]
// CHECK: tensor.yield %[[FILL]]
func.func @padded_alike(%t: tensor<4xf32>, %u: tensor<4xf32>) -> tensor<5xf32> {
  %one = arith.constant 1.0 : f32
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %one : f32
  } : tensor<4xf32> to tensor<5xf32>
  %b = tensor.pad %u low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %one : f32
  } : tensor<4xf32> to tensor<5xf32>
  %e = tensor.empty() : tensor<5xf32>
  %r = linalg.add ins(%a, %b : tensor<5xf32>, tensor<5xf32>) outs(%e : tensor<5xf32>) -> tensor<5xf32>
  return %r : tensor<5xf32>
}

// CHECK-LABEL: @transposed
// CHECK: %[[T:.*]] = linalg.transpose ins(%arg0 : tensor<2x3xf32>)
// CHECK-NEXT: tensor.pad %[[T]] low[1, 1] high[0, 0]
func.func @transposed(%t: tensor<2x3xf32>, %fill: f32) -> tensor<4x3xf32> {
  %a = tensor.pad %t low[1, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : f32
  } : tensor<2x3xf32> to tensor<3x3xf32>
  %e = tensor.empty() : tensor<3x3xf32>
  %b = linalg.transpose ins(%a : tensor<3x3xf32>) outs(%e : tensor<3x3xf32>) permutation = [1, 0]
  %c = tensor.pad %b low[1, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : f32
  } : tensor<3x3xf32> to tensor<4x3xf32>
  return %c : tensor<4x3xf32>
}

// CHECK-LABEL: @no_pad_would_disappear
// CHECK: %[[PAD:.*]] = tensor.pad %arg0
// CHECK: math.absf %[[PAD]]
func.func @no_pad_would_disappear(%t: tensor<4xf32>) -> tensor<5xf32> {
  %zero = arith.constant 0.0 : f32
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<4xf32> to tensor<5xf32>
  %b = math.absf %a : tensor<5xf32>
  return %b : tensor<5xf32>
}

// CHECK-LABEL: @other_users
// CHECK-COUNT-2: tensor.pad
// WHY-DAG: left alone: the value between the pads has other users
func.func @other_users(%t: tensor<4xf32>) -> (tensor<5xf32>, tensor<6xf32>) {
  %zero = arith.constant 0.0 : f32
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<4xf32> to tensor<5xf32>
  %b = math.absf %a : tensor<5xf32>
  %c = tensor.pad %b low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<5xf32> to tensor<6xf32>
  return %b, %c : tensor<5xf32>, tensor<6xf32>
}

// CHECK-LABEL: @padded_unlike
// CHECK-COUNT-2: tensor.pad
// WHY-DAG: left alone: the operands are not padded alike
func.func @padded_unlike(%t: tensor<4xf32>) -> tensor<5xf32> {
  %zero = arith.constant 0.0 : f32
  %a = tensor.pad %t low[1] high[0] { ^bb0(%i: index): tensor.yield %zero : f32 } : tensor<4xf32> to tensor<5xf32>
  %b = tensor.pad %t low[0] high[1] { ^bb0(%i: index): tensor.yield %zero : f32 } : tensor<4xf32> to tensor<5xf32>
  %r = arith.addf %a, %b : tensor<5xf32>
  return %r : tensor<5xf32>
}

// RUN: irtool %s --merge-pads --check-equivalence --trials=8 | FileCheck %s
// RUN: irtool %s --merge-pads --remarks 2>&1 >/dev/null | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @flattened
// CHECK-NEXT: tensor.concat dim(0) %arg1, %arg0, %arg1
// CHECK-NEXT: return
func.func @flattened(%a: tensor<2xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %ab = tensor.concat dim(0) %a, %b : (tensor<2xf32>, tensor<?xf32>) -> tensor<?xf32>
  %r = tensor.concat dim(0) %b, %ab : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @inner_concat_is_needed
// CHECK-COUNT-2: tensor.concat
// WHY-DAG: left alone: the inner concat has other uses
func.func @inner_concat_is_needed(%a: tensor<2xf32>) -> (tensor<4xf32>, tensor<6xf32>) {
  %aa = tensor.concat dim(0) %a, %a : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  %r = tensor.concat dim(0) %aa, %a : (tensor<4xf32>, tensor<2xf32>) -> tensor<6xf32>
  return %aa, %r : tensor<4xf32>, tensor<6xf32>
}

// CHECK-LABEL: @slices
// CHECK-NEXT: %[[END:.*]] = tensor.extract_slice %arg0[1] [1] [1]
// CHECK-NEXT: %[[BOTH:.*]] = tensor.concat dim(0) %[[END]], %arg1
// CHECK-NEXT: %[[ONE:.*]] = tensor.extract_slice %arg2[1] [2] [1]
// CHECK-NEXT: return %[[BOTH]], %[[ONE]]
func.func @slices(%a: tensor<2xf32>, %b: tensor<3xf32>, %c: tensor<4xf32>) -> (tensor<4xf32>, tensor<2xf32>) {
  %r = tensor.concat dim(0) %a, %b, %c : (tensor<2xf32>, tensor<3xf32>, tensor<4xf32>) -> tensor<9xf32>
  %two = tensor.extract_slice %r[1] [4] [1] : tensor<9xf32> to tensor<4xf32>
  %one = tensor.extract_slice %r[6] [2] [1] : tensor<9xf32> to tensor<2xf32>
  return %two, %one : tensor<4xf32>, tensor<2xf32>
}

// CHECK-LABEL: @slice_at_an_unknown_place
// CHECK-NEXT: tensor.concat
// WHY-DAG: left alone: only run-time values tell which operands the slice covers
func.func @slice_at_an_unknown_place(%a: tensor<2xf32>, %b: tensor<3xf32>, %n: index) -> tensor<2xf32> {
  %r = tensor.concat dim(0) %a, %b : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
  %s = tensor.extract_slice %r[%n] [2] [1] : tensor<5xf32> to tensor<2xf32>
  return %s : tensor<2xf32>
}

// CHECK-LABEL: @filled_operands
// CHECK-NOT: {{linalg.fill|tensor.concat}}
// CHECK: tensor.pad %arg0 low[2] high[%arg1]
func.func @filled_operands(%a: tensor<3xf32>, %n: index) -> tensor<?xf32> {
  %zero = arith.constant 0.0 : f32
  %before = arith.constant dense<0.0> : tensor<2xf32>
  %empty = tensor.empty(%n) : tensor<?xf32>
  %after = linalg.fill ins(%zero : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %r = tensor.concat dim(0) %before, %a, %after : (tensor<2xf32>, tensor<3xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @not_one_value
// CHECK: tensor.concat
// WHY-DAG: left alone: the constant operand is not known to hold one value
func.func @not_one_value(%a: tensor<3xf32>) -> tensor<5xf32> {
  %zeros = arith.constant dense<[0.0, -0.0]> : tensor<2xf32>
  %r = tensor.concat dim(0) %zeros, %a : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
  return %r : tensor<5xf32>
}

// CHECK-LABEL: @operands_padded_alike
// CHECK-NEXT: %[[GAP:.*]] = tensor.splat %arg2 : tensor<1x2xf32>
// CHECK-NEXT: %[[ALL:.*]] = tensor.concat dim(0) %arg0, %[[GAP]], %arg1
// CHECK-NEXT: tensor.pad %[[ALL]] low[0, 0] high[0, 3]
func.func @operands_padded_alike(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>, %fill: f32) -> tensor<5x5xf32> {
  %x = tensor.pad %a low[0, 0] high[1, 3] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : f32
  } : tensor<2x2xf32> to tensor<3x5xf32>
  %y = tensor.pad %b low[0, 0] high[0, 3] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : f32
  } : tensor<2x2xf32> to tensor<2x5xf32>
  %r = tensor.concat dim(0) %x, %y : (tensor<3x5xf32>, tensor<2x5xf32>) -> tensor<5x5xf32>
  return %r : tensor<5x5xf32>
}

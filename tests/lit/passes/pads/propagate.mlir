// RUN: irtool %s --propagate-pads --check-equivalence --trials=8 | FileCheck %s
// RUN: irtool %s --propagate-pads --propagate-pads | FileCheck %s
// RUN: irtool %s --propagate-pads --remarks 2>&1 >/dev/null | FileCheck %s --check-prefix=WHY

#both = affine_map<(d0, d1) -> (d0, d1)>

// CHECK-LABEL: @unary
// CHECK-DAG: %[[PLUS:.*]] = arith.constant 0.0
// CHECK: %[[A:.*]] = tensor.pad %arg0 low[0] high[3]
// CHECK: tensor.yield %[[PLUS]]
// CHECK: %[[X:.*]] = arith.negf %[[A]] : tensor<5xf32>
// CHECK: %[[B:.*]] = tensor.pad %arg1 low[2] high[0]
// CHECK: %[[Y:.*]] = math.tanh %[[B]]
// CHECK: arith.addf %[[X]], %[[Y]]
// WHY-DAG: turned the concat into a sum of 2 pads
// WHY-DAG: pushed the pad above 'arith.negf'
func.func @unary(%a: tensor<2xf32>, %b: tensor<3xf32>) -> tensor<5xf32> {
  %x = arith.negf %a : tensor<2xf32>
  %y = math.tanh %b : tensor<3xf32>
  %r = tensor.concat dim(0) %x, %y : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
  return %r : tensor<5xf32>
}

// The divisor is padded with 1, since 0 would trap.
// CHECK-LABEL: @binary
// CHECK: %[[A:.*]] = tensor.pad %arg0 low[0] high[2]
// CHECK: %[[B:.*]] = tensor.pad %arg1 low[0] high[2]
// CHECK: tensor.yield %c1_i32
// CHECK: arith.divsi %[[A]], %[[B]]
// CHECK: arith.addi
func.func @binary(%a: tensor<2xi32>, %b: tensor<2xi32>) -> tensor<4xi32> {
  %x = arith.divsi %a, %b : tensor<2xi32>
  %r = tensor.concat dim(0) %x, %a : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

// CHECK-LABEL: @no_value_gives_the_padding
// CHECK: math.exp %arg0
// CHECK: arith.negf %arg0
// WHY-DAG: found no padding value that the 'math.exp' safely maps to -0.0
// WHY-DAG: found no padding value that the 'arith.negf' safely maps to -0.0
func.func @no_value_gives_the_padding(%a: tensor<2xf32>) -> tensor<4xf32> {
  %x = math.exp %a : tensor<2xf32>
  %y = arith.negf %a fastmath<nsz> : tensor<2xf32>
  %r = tensor.concat dim(0) %x, %y : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @broadcast_on_the_joined_axis
// CHECK: ins(%arg0, %arg1 :
// WHY-DAG: an operand is broadcast along a padded dimension
func.func @broadcast_on_the_joined_axis(%a: tensor<2x3xf32>, %bias: tensor<3xf32>, %b: tensor<2x3xf32>) -> tensor<4x3xf32> {
  %e = tensor.empty() : tensor<2x3xf32>
  %x = linalg.generic {indexing_maps = [#both, affine_map<(d0, d1) -> (d1)>, #both],
                       iterator_types = ["parallel", "parallel"]}
      ins(%a, %bias : tensor<2x3xf32>, tensor<3xf32>) outs(%e : tensor<2x3xf32>) {
  ^bb0(%p: f32, %q: f32, %out: f32):
    %sum = arith.addf %p, %q : f32
    linalg.yield %sum : f32
  } -> tensor<2x3xf32>
  %r = tensor.concat dim(0) %x, %b : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}

// CHECK-LABEL: @broadcast_off_it
// CHECK: tensor.pad %arg0 low[0, 0] high[2, 0]
// CHECK: tensor.pad %arg1 low[0] high[2]
// CHECK: linalg.generic
func.func @broadcast_off_it(%a: tensor<2x3xf32>, %bias: tensor<2xf32>, %b: tensor<2x3xf32>) -> tensor<4x3xf32> {
  %e = tensor.empty() : tensor<2x3xf32>
  %x = linalg.generic {indexing_maps = [#both, affine_map<(d0, d1) -> (d0)>, #both],
                       iterator_types = ["parallel", "parallel"]}
      ins(%a, %bias : tensor<2x3xf32>, tensor<2xf32>) outs(%e : tensor<2x3xf32>) {
  ^bb0(%p: f32, %q: f32, %out: f32):
    %sum = arith.addf %p, %q : f32
    linalg.yield %sum : f32
  } -> tensor<2x3xf32>
  %r = tensor.concat dim(0) %x, %b : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}

// CHECK-LABEL: @several_users
// CHECK-NEXT: arith.negf %arg0
// WHY-DAG: the 'arith.negf' before the pad has other users
func.func @several_users(%a: tensor<2xf32>) -> (tensor<2xf32>, tensor<4xf32>) {
  %x = arith.negf %a : tensor<2xf32>
  %r = tensor.concat dim(0) %x, %a : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  return %x, %r : tensor<2xf32>, tensor<4xf32>
}

// CHECK-LABEL: @equal_pads_are_shared
// CHECK: tensor.pad %arg0
// CHECK-NOT: tensor.pad %{{arg0|[0-9]}}
// CHECK: return
// WHY-DAG: replaced this pad with an equal one
func.func @equal_pads_are_shared(%a: tensor<2xf32>, %b: tensor<2xf32>) -> tensor<4xf32> {
  %x = arith.negf %a : tensor<2xf32>
  %y = math.tanh %x : tensor<2xf32>
  %z = arith.addf %x, %y : tensor<2xf32>
  %r = tensor.concat dim(0) %z, %b : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @cascade
// CHECK-DAG: tensor.pad %arg0 low[0, 0] high[3, 1]
// CHECK-DAG: tensor.pad %arg1 low[1, 0] high[2, 1]
// CHECK-DAG: tensor.pad %arg2 low[0, 1] high[2, 0]
// CHECK-DAG: tensor.pad %arg3 low[2, 0] high[0, 0]
// CHECK-NOT: {{tensor.pad|tensor.concat}}
func.func @cascade(%a: tensor<1x1xf32>, %b: tensor<1x1xf32>, %c: tensor<2x1xf32>, %d: tensor<2x2xf32>) -> tensor<4x2xf32> {
  %ab = tensor.concat dim(0) %a, %b : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<2x1xf32>
  %abc = tensor.concat dim(1) %ab, %c : (tensor<2x1xf32>, tensor<2x1xf32>) -> tensor<2x2xf32>
  %r = tensor.concat dim(0) %abc, %d : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<4x2xf32>
  return %r : tensor<4x2xf32>
}

// CHECK-LABEL: @crop
// CHECK: %[[CUT:.*]] = tensor.extract_slice %arg0[1] [3] [1]
// CHECK: %[[PAD:.*]] = tensor.pad %[[CUT]] low[0] high[2]
// CHECK: math.absf %[[PAD]]
func.func @crop(%a: tensor<4xf32>) -> tensor<5xf32> {
  %zero = arith.constant 0.0 : f32
  %x = math.absf %a : tensor<4xf32>
  %r = tensor.pad %x low[-1] high[2] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<4xf32> to tensor<5xf32>
  return %r : tensor<5xf32>
}

// CHECK-LABEL: @booleans
// CHECK: tensor.pad %arg0
// CHECK: tensor.pad %arg1
// CHECK: arith.cmpf olt, {{.*}} : tensor<4xf32>
// CHECK: arith.ori
func.func @booleans(%a: tensor<2xf32>, %b: tensor<2xf32>, %c: tensor<2xi1>) -> tensor<4xi1> {
  %x = arith.cmpf olt, %a, %b : tensor<2xf32>
  %r = tensor.concat dim(0) %x, %c : (tensor<2xi1>, tensor<2xi1>) -> tensor<4xi1>
  return %r : tensor<4xi1>
}

// The size of %x comes from its operand, so that it need not be computed.
// CHECK-LABEL: @dynamic
// CHECK-DAG: %[[A:.*]] = tensor.dim %arg0
// CHECK-DAG: %[[B:.*]] = tensor.dim %arg1
// CHECK: %[[PAD:.*]] = tensor.pad %arg0 low[0] high[%[[B]]]
// CHECK: arith.negf %[[PAD]]
// CHECK: tensor.pad %arg1 low[%[[A]]] high[0]
func.func @dynamic(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %x = arith.negf %a : tensor<?xf32>
  %r = tensor.concat dim(0) %x, %b : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// RUN: irtool %s --merge-pads | FileCheck %s
// RUN: irtool %s --propagate-pads | FileCheck %s

// CHECK-LABEL: @unknown_region
// CHECK: %[[OUTSIDE:.*]] = tensor.pad %arg0 low[1]
// CHECK: "other.region"
// CHECK: tensor.pad %[[OUTSIDE]] low[6]
func.func @unknown_region(%t: tensor<?xf32>, %fill: f32) {
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<?xf32> to tensor<?xf32>
  "other.region"() ({
    %b = tensor.pad %a low[2] high[0] {
    ^bb0(%i: index):
      tensor.yield %fill : f32
    } : tensor<?xf32> to tensor<?xf32>
    %c = tensor.pad %b low[4] high[0] {
    ^bb0(%i: index):
      tensor.yield %fill : f32
    } : tensor<?xf32> to tensor<?xf32>
    "other.end"(%c) : (tensor<?xf32>) -> ()
  }) : () -> ()
  return
}

// CHECK-LABEL: @outer_constants_are_not_looked_at
// CHECK: tensor.pad %arg0 low[2]
// CHECK: tensor.pad %{{.*}} low[4]
func.func @outer_constants_are_not_looked_at(%t: tensor<?xf32>) {
  %zero = arith.constant 0.0 : f32
  %also_zero = arith.constant 0.0 : f32
  "other.region"() ({
    %b = tensor.pad %t low[2] high[0] {
    ^bb0(%i: index):
      tensor.yield %zero : f32
    } : tensor<?xf32> to tensor<?xf32>
    %c = tensor.pad %b low[4] high[0] {
    ^bb0(%i: index):
      tensor.yield %also_zero : f32
    } : tensor<?xf32> to tensor<?xf32>
    "other.end"(%c) : (tensor<?xf32>) -> ()
  }) : () -> ()
  return
}

// CHECK-LABEL: @a_counter_is_not_negative
// CHECK-NOT: tensor.pad
// CHECK: affine.for
// CHECK-NEXT: %[[LOW:.*]] = arith.addi
// CHECK-NEXT: tensor.pad %arg0 low[%[[LOW]]] high[0]
func.func @a_counter_is_not_negative(%t: tensor<?xf32>, %fill: f32) {
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<?xf32> to tensor<?xf32>
  affine.for %n = 0 to 8 {
    %b = tensor.pad %a low[%n] high[0] {
    ^bb0(%i: index):
      tensor.yield %fill : f32
    } : tensor<?xf32> to tensor<?xf32>
    "other.use"(%b) : (tensor<?xf32>) -> ()
  }
  return
}

// CHECK-LABEL: @cycles
// CHECK-COUNT-2: tensor.pad
// CHECK: tensor.concat
// CHECK: ^bb1
// CHECK: tensor.pad
// CHECK: arith.negf
func.func @cycles(%fill: f32) {
  "other.graph"() ({
    %a = tensor.pad %b low[1] high[0] {
    ^bb0(%i: index):
      tensor.yield %fill : f32
    } : tensor<?xf32> to tensor<?xf32>
    %b = tensor.pad %a low[-1] high[0] {
    ^bb0(%i: index):
      tensor.yield %fill : f32
    } : tensor<?xf32> to tensor<?xf32>
    %c = tensor.concat dim(0) %c, %c : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    %d = tensor.cast %d : tensor<?xf32> to tensor<?xf32>
  }) : () -> ()
  return
^never:
  %x = tensor.pad %y low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<?xf32> to tensor<?xf32>
  %y = arith.negf %x : tensor<?xf32>
  return
}

// RUN: irtool %s --build-in-place --one-shot-bufferize=bufferize-function-boundaries --check-equivalence \
// RUN:   | FileCheck %s
// RUN: irtool %s --build-in-place --remarks -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @pad
// CHECK: %[[WHOLE:.*]] = memref.alloc(%{{.*}}) {{.*}} : memref<?x7xf32>
// CHECK-NEXT: %[[INSIDE:.*]] = memref.subview %[[WHOLE]][0, 1]
// CHECK-NEXT: linalg.negf ins(%arg0 : {{.*}}) outs(%[[INSIDE]] :
// CHECK-NOT: memref.copy
// CHECK: return %[[WHOLE]]
// WHY-DAG: remark: operand #0 is built in place
func.func @pad(%t: tensor<?x4xf32>, %x: f32) -> tensor<?x7xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?x4xf32>
  %empty = tensor.empty(%n) : tensor<?x4xf32>
  %minus = linalg.negf ins(%t : tensor<?x4xf32>) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %r = tensor.pad %minus low[0, 1] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x4xf32> to tensor<?x7xf32>
  return %r : tensor<?x7xf32>
}

// The second operand reads the first, and both accumulate onto one fill.
// CHECK-LABEL: @nested
// CHECK: memref.alloc() {{.*}} : memref<2x6xi32>
// CHECK-NOT: memref.alloc
// CHECK-NOT: memref.copy
// CHECK: return
// WHY-DAG: remark: operand #1 is built in place
func.func @nested(%t: tensor<2x2xi32>, %x: i32) -> tensor<2x6xi32> {
  %empty = tensor.empty() : tensor<2x2xi32>
  %start = linalg.fill ins(%x : i32) outs(%empty : tensor<2x2xi32>) -> tensor<2x2xi32>
  %a = linalg.matmul ins(%t, %t : tensor<2x2xi32>, tensor<2x2xi32>) outs(%start : tensor<2x2xi32>) -> tensor<2x2xi32>
  %b = linalg.matmul ins(%a, %t : tensor<2x2xi32>, tensor<2x2xi32>) outs(%start : tensor<2x2xi32>) -> tensor<2x2xi32>
  %both = tensor.concat dim(1) %a, %b : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x4xi32>
  %r = tensor.pad %both low[0, 1] high[0, 1] {
  ^bb0(%i: index, %j: index):
    %seven = arith.constant 7 : i32
    tensor.yield %seven : i32
  } : tensor<2x4xi32> to tensor<2x6xi32>
  return %r : tensor<2x6xi32>
}

// CHECK-LABEL: @still_copied
// CHECK-COUNT-2: memref.copy
// CHECK-NOT: memref.copy
// CHECK: return
// WHY-DAG: remark: operand #1 is still copied: it is built in another place already
// WHY-DAG: remark: operand #2 is still copied: no op in this block makes it
func.func @still_copied(%t: tensor<2xf32>) -> tensor<6xf32> {
  %empty = tensor.empty() : tensor<2xf32>
  %a = linalg.negf ins(%t : tensor<2xf32>) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  %r = tensor.concat dim(0) %a, %a, %t : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<6xf32>
  return %r : tensor<6xf32>
}

// CHECK-LABEL: @crop
// CHECK: memref.copy
// WHY-DAG: remark: left alone: a pad amount is negative, or not a constant
func.func @crop(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %a = linalg.negf ins(%t : tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.pad %a low[1] high[-1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @no_columns
// WHY-DAG: remark: left alone: the size of dimension 1 is not a constant
func.func @no_columns(%x: f32) -> tensor<4x0xf32> {
  %c0 = arith.constant 0 : index
  %empty = tensor.empty(%c0) : tensor<2x?xf32>
  %a = linalg.fill ins(%x : f32) outs(%empty : tensor<2x?xf32>) -> tensor<2x?xf32>
  %r = tensor.concat dim(0) %a, %a : (tensor<2x?xf32>, tensor<2x?xf32>) -> tensor<4x0xf32>
  return %r : tensor<4x0xf32>
}

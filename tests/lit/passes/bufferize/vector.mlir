// RUN: irtool --one-shot-bufferize=bufferize-function-boundaries --check-equivalence %s | FileCheck %s

// CHECK-LABEL: @in_place
// CHECK-NOT: memref.alloc
// CHECK: vector.mask %arg2 { vector.transfer_write %arg1, %arg0[%c0]
func.func @in_place(%t: tensor<4xi32>, %v: vector<4xi32>, %m: vector<4xi1>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %0 = vector.mask %m { vector.transfer_write %v, %t[%c0] : vector<4xi32>, tensor<4xi32> } : vector<4xi1> -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// Old elements survive a masked write, but not a whole one.
// CHECK-LABEL: @still_needed
// CHECK: %[[WHOLE:.*]] = memref.alloc
// CHECK-NEXT: vector.transfer_write %arg1, %[[WHOLE]]
// CHECK-NEXT: %[[PART:.*]] = memref.alloc
// CHECK-NEXT: memref.copy %arg0, %[[PART]]
// CHECK-NEXT: vector.mask %arg2 { vector.transfer_write %arg1, %[[PART]]
func.func @still_needed(%t: tensor<4xi32>, %v: vector<4xi32>, %m: vector<4xi1>) -> (tensor<4xi32>, tensor<4xi32>, i32) {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_write %v, %t[%c0] : vector<4xi32>, tensor<4xi32>
  %1 = vector.mask %m { vector.transfer_write %v, %t[%c0] : vector<4xi32>, tensor<4xi32> } : vector<4xi1> -> tensor<4xi32>
  %old = tensor.extract %t[%c0] : tensor<4xi32>
  return %0, %1, %old : tensor<4xi32>, tensor<4xi32>, i32
}

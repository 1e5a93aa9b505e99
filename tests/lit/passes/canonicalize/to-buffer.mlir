// RUN: irtool %s --canonicalize --cse --loop-invariant-code-motion | FileCheck %s

// The buffer may be the memref under the tensor.
// CHECK-LABEL: @store_through
// CHECK: scf.if
// CHECK-NEXT: bufferization.to_buffer
// CHECK-NEXT: memref.store
func.func @store_through(%m: memref<i32>, %c: i1, %x: i32) {
  %t = bufferization.to_tensor %m restrict writable : memref<i32> to tensor<i32>
  scf.if %c {
    %b = bufferization.to_buffer %t : tensor<i32> to memref<i32>
    memref.store %x, %b[] : memref<i32>
  }
  return
}

// CHECK-LABEL: @unused
// CHECK-NEXT: return
func.func @unused(%t: tensor<i32>) {
  %b = bufferization.to_buffer %t : tensor<i32> to memref<i32>
  return
}

// CHECK-LABEL: @load_sees_a_write
// CHECK: memref.store
// CHECK-NEXT: memref.load
func.func @load_sees_a_write(%m: memref<1xi32>, %i: index, %x: i32) -> i32 {
  %t = bufferization.to_tensor %m restrict : memref<1xi32> to tensor<1xi32>
  %u = tensor.collapse_shape %t [] : tensor<1xi32> into tensor<i32>
  %b = bufferization.to_buffer %u : tensor<i32> to memref<i32>
  memref.store %x, %m[%i] : memref<1xi32>
  %y = memref.load %b[] : memref<i32>
  return %y : i32
}

// CHECK-LABEL: @across_a_write
// CHECK-NEXT: %[[B:.*]] = bufferization.to_buffer
// CHECK-NEXT: memref.store
// CHECK-NEXT: %[[C:.*]] = bufferization.to_buffer
// CHECK-NEXT: return %[[B]], %[[B]], %[[C]]
func.func @across_a_write(%t: tensor<i32>, %m: memref<i32>, %x: i32)
    -> (memref<i32>, memref<i32>, memref<i32>) {
  %a = bufferization.to_buffer %t read_only : tensor<i32> to memref<i32>
  %b = bufferization.to_buffer %t read_only : tensor<i32> to memref<i32>
  memref.store %x, %m[] : memref<i32>
  %c = bufferization.to_buffer %t read_only : tensor<i32> to memref<i32>
  return %a, %b, %c : memref<i32>, memref<i32>, memref<i32>
}

// CHECK-LABEL: @tensors_around_a_write
// CHECK-COUNT-2: bufferization.to_tensor
func.func @tensors_around_a_write(%t: tensor<i32>, %m: memref<i32>, %x: i32)
    -> (tensor<i32>, tensor<i32>) {
  %b = bufferization.to_buffer %t : tensor<i32> to memref<i32>
  %old = bufferization.to_tensor %m : memref<i32> to tensor<i32>
  memref.store %x, %b[] : memref<i32>
  %new = bufferization.to_tensor %m : memref<i32> to tensor<i32>
  return %old, %new : tensor<i32>, tensor<i32>
}

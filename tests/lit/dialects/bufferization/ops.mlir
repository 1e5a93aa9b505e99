// RUN: irtool --mlir-print-op-generic %s | irtool | FileCheck %s

// CHECK-LABEL: @tensors(
// CHECK-NEXT:    %0 = bufferization.alloc_tensor(%arg1) {memory_space = 1 : i64} : tensor<?xf32>
// CHECK-NEXT:    %1 = bufferization.alloc_tensor() copy(%arg0) size_hint=%arg1 : tensor<?xf32>
// CHECK-NEXT:    %2 = bufferization.materialize_in_destination %arg0 in %0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT:    bufferization.dealloc_tensor %1 : tensor<?xf32>
func.func @tensors(%t: tensor<?xf32>, %n: index) {
  %0 = bufferization.alloc_tensor(%n) {memory_space = 1} : tensor<?xf32>
  %1 = bufferization.alloc_tensor() copy(%t) size_hint = %n : tensor<?xf32>
  %2 = bufferization.materialize_in_destination %t in %0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.dealloc_tensor %1 : tensor<?xf32>
  return
}

// CHECK-LABEL: @buffers(
// CHECK-NEXT:    %0 = bufferization.to_buffer %arg0 read_only : tensor<2xf32> to memref<2xf32>
// CHECK-NEXT:    %1 = bufferization.clone %0 : memref<2xf32> to memref<2xf32>
// CHECK-NEXT:    %2 = bufferization.to_tensor %1 restrict writable : memref<2xf32> to tensor<2xf32>
// CHECK-NEXT:    bufferization.materialize_in_destination %arg0 in restrict writable %1 : (tensor<2xf32>, memref<2xf32>) -> ()
// CHECK-NEXT:    bufferization.dealloc (%1 : memref<2xf32>) if (%arg1)
// CHECK-NEXT:    %3:2 = bufferization.dealloc (%1 : memref<2xf32>) if (%arg1) retain (%0, %1 : memref<2xf32>, memref<2xf32>)
// CHECK-NEXT:    %4 = bufferization.dealloc retain (%0 : memref<2xf32>)
// CHECK-NEXT:    bufferization.dealloc
func.func @buffers(%t: tensor<2xf32>, %owned: i1) {
  %0 = bufferization.to_buffer %t read_only : tensor<2xf32> to memref<2xf32>
  %1 = bufferization.clone %0 : memref<2xf32> to memref<2xf32>
  %2 = bufferization.to_tensor %1 restrict writable : memref<2xf32> to tensor<2xf32>
  bufferization.materialize_in_destination %t in restrict writable %1 : (tensor<2xf32>, memref<2xf32>) -> ()
  bufferization.dealloc (%1 : memref<2xf32>) if (%owned)
  %3:2 = bufferization.dealloc (%1 : memref<2xf32>) if (%owned) retain (%0, %1 : memref<2xf32>, memref<2xf32>)
  %4 = bufferization.dealloc retain (%0 : memref<2xf32>)
  bufferization.dealloc
  return
}

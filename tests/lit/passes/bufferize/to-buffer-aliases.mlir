// RUN: irtool %s --one-shot-bufferize | FileCheck %s

// The buffer of a tensor may be the memory that the tensor came from.
// CHECK-LABEL: @written_through_to_buffer
// CHECK: memref.copy %arg0, %[[COPY:[a-z_0-9]+]]
// CHECK: memref.store %arg1, %arg0
// CHECK: memref.load %[[COPY]]
func.func @written_through_to_buffer(%m: memref<4xf32>, %x: f32, %i: index) -> f32 {
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %b = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  %later = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  memref.store %x, %b[%i] : memref<4xf32>
  %r = tensor.extract %later[%i] : tensor<4xf32>
  return %r : f32
}

// Others may know the buffer of a tensor from outside, under another `to_buffer` of it.
// CHECK-LABEL: @known_elsewhere
// CHECK: memref.copy %{{.*}}, %[[COPY:[a-z_0-9]+]]
// CHECK: call @anything
// CHECK: memref.load %[[COPY]]
func.func @known_elsewhere(%t: tensor<4xf32>, %i: index) -> f32 {
  %b = bufferization.to_buffer %t read_only : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  %u = bufferization.to_tensor %b restrict : memref<4xf32, strided<[?], offset: ?>> to tensor<4xf32>
  func.call @anything() : () -> ()
  %r = tensor.extract %u[%i] : tensor<4xf32>
  return %r : f32
}
func.func private @anything()

// CHECK-LABEL: @other_memory
// CHECK-NOT: memref.copy
// CHECK: memref.load %arg0
func.func @other_memory(%m: memref<4xf32>, %x: f32, %i: index) -> f32 {
  %t = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  %new = bufferization.alloc_tensor() : tensor<4xf32>
  %b = bufferization.to_buffer %new : tensor<4xf32> to memref<4xf32>
  memref.store %x, %b[%i] : memref<4xf32>
  %r = tensor.extract %t[%i] : tensor<4xf32>
  return %r : f32
}

// Writing through the buffer is what it is for, and needs no copy.
// CHECK-LABEL: @round_trip
// CHECK-NOT: memref.copy
// CHECK: memref.store %arg1, %arg0
// CHECK: call @change(%arg0)
func.func @round_trip(%m: memref<4xf32>, %x: f32, %i: index) {
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %b = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  memref.store %x, %b[%i] : memref<4xf32>
  func.call @change(%b) : (memref<4xf32>) -> ()
  return
}
func.func private @change(memref<4xf32>)

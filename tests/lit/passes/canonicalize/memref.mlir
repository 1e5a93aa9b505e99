// RUN: irtool --canonicalize=test-convergence %s | FileCheck %s

// CHECK-LABEL: @constant_sizes
// CHECK: %[[MEMORY:.*]] = memref.alloc(%arg0) {alignment = 64 : i64} : memref<4x?xf32>
// CHECK-NEXT: %[[X:.*]] = memref.load %[[MEMORY]][%arg0, %arg0] : memref<4x?xf32>
// CHECK-NEXT: return %[[X]], %arg0
func.func @constant_sizes(%n: index) -> (f32, index) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc(%c4, %n) {alignment = 64} : memref<?x?xf32>
  %x = memref.load %m[%n, %n] : memref<?x?xf32>
  %size = memref.dim %m, %c1 : memref<?x?xf32>
  return %x, %size : f32, index
}

// CHECK-LABEL: @views_of_views
// CHECK-NEXT: %[[ROW:.*]] = memref.subview %arg0[3, 2] [1, 2] [1, 1]
// CHECK-NEXT: return %[[ROW]], %arg0
func.func @views_of_views(%m: memref<8x8xf32>) -> (memref<2xf32, strided<[1], offset: 26>>, memref<8x8xf32>) {
  %a = memref.subview %m[2, 2] [4, 4] [1, 1] : memref<8x8xf32> to memref<4x4xf32, strided<[8, 1], offset: 18>>
  %b = memref.subview %a[1, 0] [1, 2] [1, 1] : memref<4x4xf32, strided<[8, 1], offset: 18>> to memref<2xf32, strided<[1], offset: 26>>
  %flat = memref.reinterpret_cast %m to offset: [0], sizes: [64], strides: [1] : memref<8x8xf32> to memref<64xf32>
  %same = memref.reinterpret_cast %flat to offset: [0], sizes: [8, 8], strides: [8, 1] : memref<64xf32> to memref<8x8xf32>
  return %b, %same : memref<2xf32, strided<[1], offset: 26>>, memref<8x8xf32>
}

// CHECK-LABEL: @metadata
// CHECK-NEXT: %[[STRIDE:.*]] = arith.constant 2 : index
// CHECK-NEXT: return %arg0, %[[STRIDE]]
func.func @metadata(%m: memref<?xf32, strided<[2], offset: ?>>) -> (memref<?xf32, strided<[2], offset: ?>>, index) {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<?xf32, strided<[2], offset: ?>> -> memref<f32>, index, index, index
  %r = memref.reinterpret_cast %base to offset: [%offset], sizes: [%size], strides: [2] : memref<f32> to memref<?xf32, strided<[2], offset: ?>>
  return %r, %stride : memref<?xf32, strided<[2], offset: ?>>, index
}

// CHECK-LABEL: @unread_memory
// CHECK-NEXT: return
func.func @unread_memory(%x: f32, %other: memref<f32>) {
  %m = memref.alloc() : memref<f32>
  memref.store %x, %m[] : memref<f32>
  memref.dealloc %m : memref<f32>
  memref.copy %other, %other : memref<f32> to memref<f32>
  return
}

// CHECK-LABEL: @memory_escapes
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: memref.store
func.func @memory_escapes(%slot: memref<memref<f32>>) {
  %m = memref.alloc() : memref<f32>
  memref.store %m, %slot[] : memref<memref<f32>>
  return
}

// CHECK-LABEL: @scopes
// CHECK-NEXT: memref.store
// CHECK-NEXT: memref.alloca_scope
// CHECK-NEXT: foreign.may_allocate
func.func @scopes(%x: f32, %m: memref<f32>) {
  memref.alloca_scope {
    memref.store %x, %m[] : memref<f32>
  }
  memref.alloca_scope {
    foreign.may_allocate
  }
  memref.store %x, %m[] : memref<f32>
  return
}

// CHECK-LABEL: @round_trip
// CHECK-NEXT: return %arg0
func.func @round_trip(%t: tensor<f32>) -> tensor<f32> {
  %m = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  %r = bufferization.to_tensor %m : memref<f32> to tensor<f32>
  return %r : tensor<f32>
}

// CHECK-LABEL: @written_on_the_way
// CHECK: bufferization.to_tensor
func.func @written_on_the_way(%t: tensor<f32>, %x: f32) -> tensor<f32> {
  %m = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  memref.store %x, %m[] : memref<f32>
  %r = bufferization.to_tensor %m : memref<f32> to tensor<f32>
  return %r : tensor<f32>
}

// CHECK-LABEL: @false_conditions
// CHECK: bufferization.dealloc (%arg1 : memref<f32>) if (%arg2)
// CHECK-NEXT: return %false
func.func @false_conditions(%a: memref<f32>, %b: memref<f32>, %c: i1) -> i1 {
  %false = arith.constant false
  bufferization.dealloc (%a, %b : memref<f32>, memref<f32>) if (%false, %c)
  %owned = bufferization.dealloc (%a : memref<f32>) if (%false) retain (%b : memref<f32>)
  return %owned : i1
}

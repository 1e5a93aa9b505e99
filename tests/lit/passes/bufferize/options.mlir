// RUN: irtool %s --allow-unregistered-dialect --one-shot-bufferize=allow-unknown-ops | FileCheck %s
// RUN: irtool %s --allow-unregistered-dialect \
// RUN:   --one-shot-bufferize="allow-unknown-ops unknown-type-conversion=identity-layout-map buffer-alignment=0" \
// RUN:   | FileCheck %s --check-prefix=PLAIN
// RUN: irtool %s --allow-unregistered-dialect \
// RUN:   --one-shot-bufferize="allow-unknown-ops bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map" \
// RUN:   | FileCheck %s --check-prefix=IDENTITY
// RUN: irtool %s --allow-unregistered-dialect \
// RUN:   --one-shot-bufferize="allow-unknown-ops bufferize-function-boundaries copy-before-write" \
// RUN:   | FileCheck %s --check-prefix=ALWAYS

// CHECK-LABEL: @update(%arg0: tensor<4xf32>
// CHECK-NEXT: bufferization.to_buffer %arg0 : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
// CHECK: memref.copy
// CHECK: bufferization.to_tensor %alloc
// PLAIN: bufferization.to_buffer %arg0 : tensor<4xf32> to memref<4xf32>
// PLAIN-NEXT: memref.alloc() : memref<4xf32>
// IDENTITY-LABEL: @update(%arg0: memref<4xf32>, %arg1: f32, %arg2: index) -> memref<4xf32>
// IDENTITY-NEXT: memref.store %arg1, %arg0
// ALWAYS-LABEL: @update
// ALWAYS: memref.copy %arg0, %alloc
func.func @update(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %new : tensor<4xf32>
}

// IDENTITY-LABEL: @strided_argument
// IDENTITY: memref.copy %subview, %alloc
// IDENTITY-NEXT: call @update(%alloc,
// IDENTITY-NEXT: memref.copy %alloc, %subview
// IDENTITY-NEXT: return %arg0
func.func @strided_argument(%t: tensor<8xf32>, %x: f32, %i: index) -> tensor<8xf32> {
  %part = tensor.extract_slice %t[0] [4] [2] : tensor<8xf32> to tensor<4xf32>
  %new = call @update(%part, %x, %i) : (tensor<4xf32>, f32, index) -> tensor<4xf32>
  %r = tensor.insert_slice %new into %t[0] [4] [2] : tensor<4xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}

// IDENTITY-LABEL: @unknown
// IDENTITY-NEXT: %[[IN:.*]] = bufferization.to_tensor %arg0
// IDENTITY-NEXT: %[[OUT:.*]] = "some.op"(%[[IN]])
// IDENTITY-NEXT: %[[BUFFER:.*]] = bufferization.to_buffer %[[OUT]]
// IDENTITY: memref.copy %[[BUFFER]], %alloc
func.func @unknown(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %other = "some.op"(%t) : (tensor<4xf32>) -> tensor<4xf32>
  %new = tensor.insert %x into %other[%i] : tensor<4xf32>
  return %new : tensor<4xf32>
}

func.func private @outside(tensor<4xf32>, tensor<4xf32> {bufferization.access = "read"})

// IDENTITY-LABEL: @external
// IDENTITY: memref.copy %arg0, %alloc
// IDENTITY-NEXT: call @outside(%alloc, %arg1)
func.func @external(%a: tensor<4xf32>, %b: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  call @outside(%a, %b) : (tensor<4xf32>, tensor<4xf32>) -> ()
  return %a, %b : tensor<4xf32>, tensor<4xf32>
}

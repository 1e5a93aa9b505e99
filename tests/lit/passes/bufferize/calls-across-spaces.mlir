// RUN: irtool %s --one-shot-bufferize=bufferize-function-boundaries --check-equivalence | FileCheck %s

func.func private @update(%t: tensor<4xi32>, %x: i32) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %r = tensor.insert %x into %t[%c0] : tensor<4xi32>
  return %r : tensor<4xi32>
}

// The callee works on a copy in its own memory space. That is the result, and %near stays intact.
// CHECK-LABEL: @main
// CHECK: %[[NEAR:.*]] = memref.alloc() {{.*}} : memref<4xi32, 1>
// CHECK: %[[FAR:.*]] = memref.alloc() {{.*}} : memref<4xi32>
// CHECK-NEXT: memref.copy %[[NEAR]], %[[FAR]]
// CHECK-NOT: memref.copy
// CHECK: %[[NEW:.*]] = call @update
// CHECK-NEXT: %[[CHOSEN:.*]] = arith.select %arg2, %[[NEW]], %arg0
// CHECK-NEXT: return %[[CHOSEN]], %[[NEAR]]
func.func @main(%t: tensor<4xi32>, %x: i32, %c: i1) -> (tensor<4xi32>, tensor<4xi32>) {
  %near = bufferization.alloc_tensor() copy(%t) {memory_space = 1} : tensor<4xi32>
  %new = call @update(%near, %x) : (tensor<4xi32>, i32) -> tensor<4xi32>
  %chosen = arith.select %c, %new, %t : tensor<4xi32>
  return %chosen, %near : tensor<4xi32>, tensor<4xi32>
}

func.func private @expose(%t: tensor<4xi32>) -> (tensor<4xi32>, memref<4xi32, strided<[?], offset: ?>>) {
  %m = bufferization.to_buffer %t read_only : tensor<4xi32> to memref<4xi32, strided<[?], offset: ?>>
  return %t, %m : tensor<4xi32>, memref<4xi32, strided<[?], offset: ?>>
}

// That copy can be seen through %m, so it must not change.
// CHECK-LABEL: @exposed
// CHECK: %[[BOTH:.*]]:2 = call @expose
// CHECK: memref.copy %[[BOTH]]#0
func.func @exposed(%t: tensor<4xi32>, %x: i32) -> (tensor<4xi32>, i32) {
  %c0 = arith.constant 0 : index
  %near = bufferization.alloc_tensor() copy(%t) {memory_space = 1} : tensor<4xi32>
  %same, %m = call @expose(%near) : (tensor<4xi32>) -> (tensor<4xi32>, memref<4xi32, strided<[?], offset: ?>>)
  %new = tensor.insert %x into %same[%c0] : tensor<4xi32>
  %old = memref.load %m[%c0] : memref<4xi32, strided<[?], offset: ?>>
  return %new, %old : tensor<4xi32>, i32
}

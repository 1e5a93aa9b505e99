// RUN: irtool %s --allow-unregistered-dialect --split-input-file --verify-diagnostics \
// RUN:   --one-shot-bufferize="bufferize-function-boundaries allow-unknown-ops" | FileCheck %s

// The region may run as late as the wait.
// CHECK-LABEL: @deferred
// CHECK: memref.load %arg0
// CHECK: memref.copy %arg0, %alloc
// CHECK-NEXT: memref.store %arg1, %alloc
func.func @deferred(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %token = "some.task"() ({
    %old = tensor.extract %t[%i] : tensor<4xf32>
    "some.yield"(%old) : (f32) -> ()
  }) : () -> !some.token
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  "some.wait"(%token) : (!some.token) -> ()
  return %new : tensor<4xf32>
}

// -----

func.func @foreign_return(%t: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{may return its function's tensors}}
  "some.return"(%t) : (tensor<4xf32>) -> ()
}

// -----

func.func private @callee(tensor<4xf32>)

func.func @foreign_call(%t: tensor<4xf32>) {
  // expected-error @below {{cannot be bufferized, but may call @callee, which is}}
  "some.call"(%t) {target = @callee} : (tensor<4xf32>) -> ()
  return
}

// -----

#target = {callee = @callee}
func.func private @callee(tensor<4xf32>)

func.func @foreign_call_through_an_alias(%t: tensor<4xf32>) {
  // expected-error @below {{cannot be bufferized, but may call @callee, which is}}
  some.call #target (%t) : (tensor<4xf32>) -> ()
  return
}

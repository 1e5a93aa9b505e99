// RUN: irtool --split-input-file --verify-diagnostics %s

func.func @f(%t: tensor<?xf32>, %n: index) {
  // expected-error @below {{takes no sizes beside a tensor to copy}}
  %0 = bufferization.alloc_tensor(%n) copy(%t) : tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @below {{needs one shape}}
  %0 = bufferization.to_buffer %t : tensor<2xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @below {{needs one element type}}
  %0 = bufferization.to_tensor %m : memref<2xf32> to tensor<2xi32>
  return
}

// -----

func.func @f(%t: tensor<f32>, %m: memref<f32>) {
  // expected-error @below {{needs 'writable' before a memref destination}}
  bufferization.materialize_in_destination %t in %m : (tensor<f32>, memref<f32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<f32>) {
  // expected-error @below {{only before a memref destination}}
  %0 = bufferization.materialize_in_destination %t in restrict %t : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f(%m: memref<f32>, %c: i1) {
  // expected-error @below {{needs one condition for each memref}}
  bufferization.dealloc (%m : memref<f32>) if (%c, %c)
  return
}

// -----

func.func @f(%m: memref<*xf32>) {
  // expected-error @below {{needs one shape}}
  %0 = bufferization.to_tensor %m : memref<*xf32> to tensor<?xf32>
  return
}

// RUN: irtool %s --allow-unregistered-dialect --split-input-file --verify-diagnostics \
// RUN:   --one-shot-bufferize=bufferize-function-boundaries

func.func @unknown(%t: tensor<4xf32>) {
  // expected-error @below {{'some.op' op cannot be bufferized; 'allow-unknown-ops' leaves it on tensors}}
  "some.op"(%t) : (tensor<4xf32>) -> ()
  return
}

// -----

func.func @another_buffer(%a: tensor<4xf32>, %b: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  %r = scf.for %i = %n to %n step %n iter_args(%t = %a) -> tensor<4xf32> {
    // expected-error @below {{hands on operand #0 in another buffer than the loop gave it}}
    scf.yield %b : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// -----

func.func @still_needed(%a: tensor<4xf32>, %b: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  // expected-error @below {{must write to operand #1 in place, but cannot}}
  %r = bufferization.materialize_in_destination %a in %b : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  // expected-note @below {{this still needs the old value}}
  return %r, %b : tensor<4xf32>, tensor<4xf32>
}

// -----

func.func @two_spaces(%a: tensor<4xf32>, %c: i1) -> tensor<4xf32> {
  %near = bufferization.alloc_tensor() copy(%a) {memory_space = 1} : tensor<4xf32>
  // expected-error @below {{it joins tensors of two memory spaces}}
  %r = arith.select %c, %a, %near : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func private @callee(tensor<4xf32>)

func.func @indirect() {
  // expected-error @below {{it names a function on tensors}}
  %f = constant @callee : (tensor<4xf32>) -> ()
  return
}

// -----

func.func @unranked(%t: tensor<*xf32>) -> tensor<*xf32> {
  // expected-error @below {{it needs a new buffer for a tensor of unknown rank}}
  %r = arith.negf %t : tensor<*xf32>
  return %r : tensor<*xf32>
}

// -----

func.func @no_space() {
  // expected-error @below {{[1] is no memory space}}
  %t = bufferization.alloc_tensor() {memory_space = [1]} : tensor<4xf32>
  return
}

// -----

// expected-error @below {{has a 'bufferization.access' that is not one of "none", "read", "write", "read-write"}}
func.func private @misspelt_access(tensor<4xf32> {bufferization.access = "rw"})

// -----

// expected-error @below {{has a 'bufferization.writable' that is neither true nor false}}
func.func @number_for_a_flag(%t: tensor<4xf32> {bufferization.writable = 0 : i32}) {
  return
}

// RUN: irtool %s --split-input-file --verify-diagnostics

// expected-note@+1 {{defined here}}
func.func @captures(%x: i32) {
  quidditch_snitch.memref.microkernel() {
    // expected-error@+1 {{uses %x from outside 'quidditch_snitch.memref.microkernel', which is isolated from above}}
    %y = arith.addi %x, %x : i32
  }
  return
}

// -----

func.func @arguments(%x: i32) {
  // expected-error@+1 {{needs its block arguments to have the types (i32), but they have (f32)}}
  quidditch_snitch.memref.microkernel(%x) : i32 {
  ^bb0(%y: f32):
  }
  return
}

// -----

func.func @yields(%t: tensor<2xf32>) {
  // expected-error@+1 {{needs the values that it yields to have the types (tensor<3xf32>)}}
  %r = quidditch_snitch.tensor.microkernel -> tensor<3xf32> {
    quidditch_snitch.microkernel_yield %t : tensor<2xf32>
  }
  return
}

// -----

func.func @tensor_arguments() {
  // expected-error@+1 {{takes no block arguments}}
  quidditch_snitch.tensor.microkernel {
  ^bb0(%x: i32):
    quidditch_snitch.microkernel_yield
  }
  return
}

// -----

func.func @stages(%n: index) {
  // expected-error@+1 {{needs the arguments of stage #1 to have the types (index, index)}}
  quidditch_snitch.pipeline %n to %n step %n {
  ^bb0(%i: index):
    quidditch_snitch.pipeline_yield %i : index
  }, {
  ^bb0(%i: index):
  }
  return
}

// -----

func.func @no_stage(%n: index) {
  // expected-error@+1 {{needs at least one stage}}
  quidditch_snitch.pipeline %n to %n step %n
  return
}

// -----

func.func @crops(%t: tensor<?xf32>) {
  // expected-error@+1 {{cannot pad by a negative amount}}
  %r:2 = dma.start_tensor_copy of %t to 1 : i64 pad with zero by [-1] -> tensor<?xf32>
  return
}

// -----

func.func @size(%t: tensor<2xf32>) {
  // expected-error@+1 {{gives dimension 0 the size 3, but its result is tensor<2xf32>}}
  %r:2 = dma.start_tensor_copy of %t to 1 : i64 pad with zero by [1] -> tensor<2xf32>
  return
}

// -----

func.func @shapes(%a: memref<2xf32>, %b: memref<3xf32>) {
  // expected-error@+1 {{to agree in rank and in their static sizes}}
  %t = dma.start_transfer from %a : memref<2xf32> to %b : memref<3xf32>
  return
}

// RUN: irtool %s --split-input-file --one-shot-bufferize="bufferize-function-boundaries \
// RUN:   function-boundary-type-conversion=identity-layout-map allow-return-allocs-from-loops" \
// RUN:   --verify-diagnostics --check-equivalence --trials 4 | FileCheck %s

#l1 = #quidditch_snitch.l1_encoding

// The write inside would clobber a tensor that is read outside. The copy's buffer is made outside.
// CHECK-LABEL: @conflict
// CHECK: %[[NEW:.*]] = memref.alloc
// CHECK-NEXT: memref.microkernel(%arg0, %[[NEW]], %arg1, %arg2) :
// CHECK-NEXT: ^bb0(%[[OLD:.*]]: memref<4xf32>, %[[INNER:.*]]: memref<4xf32>, %{{.*}}: f32, %{{.*}}: index):
// CHECK-NEXT: memref.copy %[[OLD]], %[[INNER]]
// CHECK-NEXT: memref.store
// CHECK-NEXT: memref.store
// CHECK-NEXT: }
// CHECK-NEXT: quidditch_snitch.microkernel_fence
// CHECK-NEXT: return %[[NEW]], %arg0
func.func @conflict(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %raw = quidditch_snitch.tensor.microkernel -> tensor<4xf32> {
    %a = tensor.insert %x into %t[%i] : tensor<4xf32>
    %b = tensor.insert %x into %a[%i] : tensor<4xf32>
    quidditch_snitch.microkernel_yield %b : tensor<4xf32>
  }
  %r = quidditch_snitch.sync_tensor %raw : tensor<4xf32>
  return %r, %t : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @loop_in_place
// CHECK-NOT: memref.alloc
// CHECK: return %arg0
func.func @loop_in_place(%t: tensor<?xindex>) -> tensor<?xindex> {
  %raw = quidditch_snitch.tensor.microkernel -> tensor<?xindex> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %n = tensor.dim %t, %c0 : tensor<?xindex>
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t) -> tensor<?xindex> {
      %b = tensor.insert %i into %a[%i] : tensor<?xindex>
      scf.yield %b : tensor<?xindex>
    }
    quidditch_snitch.microkernel_yield %r : tensor<?xindex>
  }
  %r = quidditch_snitch.sync_tensor %raw : tensor<?xindex>
  return %r : tensor<?xindex>
}

// CHECK-LABEL: @chosen_inside
// CHECK: %[[NEW:.*]] = memref.alloc
// CHECK: memref.microkernel(%arg2, %arg0, %arg1, %[[NEW]])
// CHECK: memref.copy
// CHECK-NEXT: }
// CHECK: return %[[NEW]]
func.func @chosen_inside(%a: tensor<4xf32>, %b: tensor<4xf32>, %c: i1) -> tensor<4xf32> {
  %raw = quidditch_snitch.tensor.microkernel -> tensor<4xf32> {
    %r = scf.if %c -> tensor<4xf32> { scf.yield %a : tensor<4xf32> } else { scf.yield %b : tensor<4xf32> }
    quidditch_snitch.microkernel_yield %r : tensor<4xf32>
  }
  %r = quidditch_snitch.sync_tensor %raw : tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @no_results
// CHECK-NEXT: quidditch_snitch.memref.microkernel(%arg0, %arg1) : memref<f32>, memref<f32>
func.func @no_results(%t: tensor<f32>, %m: memref<f32>) {
  quidditch_snitch.tensor.microkernel {
    %x = tensor.extract %t[] : tensor<f32>
    memref.store %x, %m[] : memref<f32>
    quidditch_snitch.microkernel_yield
  }
  return
}

// Until the fence, the kernel may be reading %t.
// CHECK-LABEL: @late_sync
// CHECK: memref.microkernel(%arg0, %arg1)
// CHECK: %[[NEW:.*]] = memref.alloc
// CHECK-NEXT: linalg.fill ins(%arg2 : f32) outs(%[[NEW]] :
// CHECK-NEXT: quidditch_snitch.microkernel_fence
func.func @late_sync(%t: tensor<4xf32>, %out: tensor<4xf32>, %x: f32) -> (tensor<4xf32>, tensor<4xf32>) {
  %raw = quidditch_snitch.tensor.microkernel -> tensor<4xf32> {
    %r = linalg.negf ins(%t : tensor<4xf32>) outs(%out : tensor<4xf32>) -> tensor<4xf32>
    quidditch_snitch.microkernel_yield %r : tensor<4xf32>
  }
  %filled = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %r = quidditch_snitch.sync_tensor %raw : tensor<4xf32>
  return %r, %filled : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @late_sync_with_scratch
// CHECK: linalg.negf
// CHECK-NEXT: }
// CHECK-NEXT: quidditch_snitch.microkernel_fence
// CHECK-NEXT: linalg.fill
func.func @late_sync_with_scratch(%out: tensor<4xf32>, %x: f32) -> (tensor<4xf32>, tensor<4xf32>) {
  %scratch = tensor.empty() : tensor<4xf32>
  %raw = quidditch_snitch.tensor.microkernel -> tensor<4xf32> {
    %s = linalg.fill ins(%x : f32) outs(%scratch : tensor<4xf32>) -> tensor<4xf32>
    %r = linalg.negf ins(%s : tensor<4xf32>) outs(%out : tensor<4xf32>) -> tensor<4xf32>
    quidditch_snitch.microkernel_yield %r : tensor<4xf32>
  }
  %filled = linalg.fill ins(%x : f32) outs(%scratch : tensor<4xf32>) -> tensor<4xf32>
  %r = quidditch_snitch.sync_tensor %raw : tensor<4xf32>
  return %r, %filled : tensor<4xf32>, tensor<4xf32>
}

// Nor may a source change while it is being copied.
// CHECK-LABEL: @late_wait
// CHECK: %[[TOKEN:.*]] = dma.start_transfer from %arg0
// CHECK-NEXT: %[[NEW:.*]] = memref.alloc
// CHECK-NEXT: linalg.fill ins(%arg1 : f32) outs(%[[NEW]] :
// CHECK-NEXT: dma.wait_for_transfer %[[TOKEN]]
func.func @late_wait(%t: tensor<4xf32>, %x: f32) -> (tensor<4xf32>, tensor<4xf32>) {
  %copy:2 = dma.start_tensor_copy of %t to #l1 -> tensor<4xf32>
  %filled = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %r = dma.wait_for_tensor_copy of %t : tensor<4xf32> to %copy#0 using %copy#1 -> tensor<4xf32>
  return %r, %filled : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @wait_in_a_branch
// CHECK: %[[TOKEN:.*]] = dma.start_transfer
// CHECK-NEXT: dma.wait_for_transfer %[[TOKEN]]
func.func @wait_in_a_branch(%t: tensor<f32>, %x: f32, %c: i1) -> (f32, tensor<f32>) {
  %copy:2 = dma.start_tensor_copy of %t to #l1 -> tensor<f32>
  %y = scf.if %c -> f32 {
    %r = dma.wait_for_tensor_copy of %t : tensor<f32> to %copy#0 using %copy#1 -> tensor<f32>
    %z = tensor.extract %r[] : tensor<f32>
    scf.yield %z : f32
  } else {
    scf.yield %x : f32
  }
  %new = tensor.insert %x into %t[] : tensor<f32>
  return %y, %new : f32, tensor<f32>
}

// CHECK-LABEL: @overwritten
// CHECK-NOT: dma.start_transfer
func.func @overwritten(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %copy:2 = dma.start_tensor_copy of %t to #l1 -> tensor<4xf32>
  %near = dma.wait_for_tensor_copy of %t : tensor<4xf32> to %copy#0 using %copy#1 -> tensor<4xf32>
  %r = linalg.fill ins(%x : f32) outs(%near : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// The wait stays in its stage. Iterations overlap, so each needs its own scratch buffer.
// CHECK-LABEL: @pipeline
// CHECK: quidditch_snitch.pipeline %c0 to %c2 step %c1 {
// CHECK-NEXT: ^bb0(%{{.*}}: index):
// CHECK-NEXT: memref.alloc() {{.*}} : memref<1xindex>
// CHECK: dma.start_transfer
// CHECK-NEXT: quidditch_snitch.pipeline_yield
// CHECK: dma.wait_for_transfer
// CHECK: memref.copy
// CHECK-NEXT: }
// CHECK-NEXT: return %arg0
func.func @pipeline(%t: tensor<2xindex>, %scratch: tensor<1xindex>) -> tensor<2xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = quidditch_snitch.pipeline %c0 to %c2 step %c1 inits(%t) -> tensor<2xindex> {
  ^bb0(%i: index, %all: tensor<2xindex>):
    %one = linalg.fill ins(%i : index) outs(%scratch : tensor<1xindex>) -> tensor<1xindex>
    %copy:2 = dma.start_tensor_copy of %one to #l1 -> tensor<1xindex>
    quidditch_snitch.pipeline_yield %all, %one, %copy#0, %copy#1 : tensor<2xindex>, tensor<1xindex>, tensor<1xindex>, !dma.token
  }, {
  ^bb0(%i: index, %all: tensor<2xindex>, %one: tensor<1xindex>, %pending: tensor<1xindex>, %token: !dma.token):
    %near = dma.wait_for_tensor_copy of %one : tensor<1xindex> to %pending using %token -> tensor<1xindex>
    %new = tensor.insert_slice %near into %all[%i] [1] [1] : tensor<1xindex> into tensor<2xindex>
    quidditch_snitch.pipeline_yield %new : tensor<2xindex>
  }
  return %r : tensor<2xindex>
}

// CHECK-LABEL: @new_buffer_each_time
// CHECK: quidditch_snitch.pipeline {{.*}} inits(%{{.*}}) -> memref<2xindex
func.func @new_buffer_each_time(%t: tensor<2xindex>) -> tensor<2xindex> {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %r = quidditch_snitch.pipeline %c1 to %c4 step %c1 inits(%t) -> tensor<2xindex> {
  ^bb0(%i: index, %old: tensor<2xindex>):
    %x = tensor.extract %old[%c1] : tensor<2xindex>
    %new = tensor.from_elements %x, %i : tensor<2xindex>
    quidditch_snitch.pipeline_yield %new : tensor<2xindex>
  }
  return %r : tensor<2xindex>
}

// -----

func.func @size_from_inside(%m: memref<index>, %x: f32) -> tensor<?xf32> {
  // expected-error@+1 {{the size of a result is not known before the kernel runs}}
  %raw = quidditch_snitch.tensor.microkernel -> tensor<?xf32> {
    %n = memref.load %m[] : memref<index>
    %r = tensor.splat %x[%n] : tensor<?xf32>
    quidditch_snitch.microkernel_yield %r : tensor<?xf32>
  }
  return %raw : tensor<?xf32>
}

// -----

// The loop's buffer is made before the kernel, so its size need not be a constant.
// CHECK-LABEL: @loop_on_a_copy
// CHECK: %[[NEW:.*]] = memref.alloc(
// CHECK-NEXT: memref.microkernel
// CHECK: return %[[NEW]], %arg0
func.func @loop_on_a_copy(%t: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %raw = quidditch_snitch.tensor.microkernel -> tensor<?xi32> {
    %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%sum = %t) -> tensor<?xi32> {
      %next = linalg.add ins(%sum, %t : tensor<?xi32>, tensor<?xi32>) outs(%sum : tensor<?xi32>) -> tensor<?xi32>
      scf.yield %next : tensor<?xi32>
    }
    quidditch_snitch.microkernel_yield %last : tensor<?xi32>
  }
  %r = quidditch_snitch.sync_tensor %raw : tensor<?xi32>
  return %r, %t : tensor<?xi32>, tensor<?xi32>
}

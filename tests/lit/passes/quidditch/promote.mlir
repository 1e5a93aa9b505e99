// RUN: irtool %s --quidditch-promote-pads-to-l1 --quidditch-promote-operands-to-l1 \
// RUN:   --quidditch-promote-allocs-to-l1 --check-equivalence --trials 4 --remarks -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s < %t
// RUN: irtool %t --canonicalize --one-shot-bufferize=bufferize-function-boundaries --check-equivalence --trials 4

// The transfer stays outside, and a tensor that is used twice is copied once.
// CHECK-LABEL: @kernel
// CHECK-NEXT: dma.start_tensor_copy of %arg0 to #quidditch_snitch.l1_encoding
// CHECK-NEXT: %[[NEAR:.*]] = dma.wait_for_tensor_copy of %arg0
// CHECK-NEXT: quidditch_snitch.tensor.microkernel
// CHECK-NEXT: linalg.negf ins(%[[NEAR]] : tensor<4xf32>) outs(%[[NEAR]] :
// CHECK: return %{{.*}}, %arg0
func.func @kernel(%t: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %raw = quidditch_snitch.tensor.microkernel -> tensor<4xf32> {
    %r = linalg.negf ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
    quidditch_snitch.microkernel_yield %r : tensor<4xf32>
  }
  %done = quidditch_snitch.sync_tensor %raw : tensor<4xf32>
  return %done, %t : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @accumulator
// CHECK: iter_args(%[[SUM:.*]] = %arg0)
// CHECK: %[[NEW:.*]] = linalg.add
// CHECK-NEXT: %[[BACK:.*]] = linalg.copy ins(%[[NEW]] : tensor<?xi32>) outs(%[[SUM]] :
// CHECK-NEXT: scf.yield %[[BACK]]
// WHY-DAG: remark: copied operand #0 out of L1, to match the tensors that it is merged with
func.func @accumulator(%t: tensor<?xi32>) -> tensor<?xi32> {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c1 to %c4 step %c1 iter_args(%sum = %t) -> tensor<?xi32> {
    %new = linalg.add ins(%sum, %sum : tensor<?xi32>, tensor<?xi32>) outs(%sum : tensor<?xi32>) -> tensor<?xi32>
    scf.yield %new : tensor<?xi32>
  }
  return %r : tensor<?xi32>
}

// CHECK-LABEL: @allocs
// CHECK-NEXT: bufferization.alloc_tensor() {memory_space = #quidditch_snitch.l1_encoding}
// CHECK-NEXT: dma.start_tensor_copy of %arg0
// CHECK-NEXT: dma.wait_for_tensor_copy
// CHECK-NEXT: bufferization.alloc_tensor() {memory_space = 2 : i64}
// WHY-DAG: left alone: it already has another memory space
func.func @allocs(%t: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %a = bufferization.alloc_tensor() : tensor<4xf32>
  %b = bufferization.alloc_tensor() copy(%t) : tensor<4xf32>
  %c = bufferization.alloc_tensor() {memory_space = 2} : tensor<4xf32>
  return %a, %b, %c : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @pads
// CHECK: pad with zero by [%{{.*}}] : tensor<4xf32> -> tensor<?xf32>
// CHECK: pad with undef by [2] : tensor<4xf32> -> tensor<6xf32>
// CHECK-NOT: tensor.pad
func.func @pads(%t: tensor<4xf32>, %n: index) -> (tensor<?xf32>, tensor<6xf32>) {
  %zero = arith.constant 0.0 : f32
  %poison = ub.poison : f32
  %c4 = arith.constant 4 : index
  %few = arith.remui %n, %c4 : index
  %a = tensor.pad %t low[0] high[%few] { ^bb0(%i: index): tensor.yield %zero : f32 } : tensor<4xf32> to tensor<?xf32>
  %b = tensor.pad %t low[0] high[2] { ^bb0(%i: index): tensor.yield %poison : f32 } : tensor<4xf32> to tensor<6xf32>
  return %a, %b : tensor<?xf32>, tensor<6xf32>
}

// CHECK-LABEL: @other_pads
// CHECK-NOT: dma.
// WHY-DAG: left alone: a DMA transfer can pad only with zero bits or with an undefined value
// WHY-DAG: left alone: a DMA transfer can pad only at the high end of a dimension
// WHY-DAG: left alone: a padding amount may be negative, and a DMA transfer cannot crop
func.func @other_pads(%t: tensor<4xf32>, %n: index) -> (tensor<6xf32>, tensor<6xf32>, tensor<?xf32>) {
  %zero = arith.constant 0.0 : f32
  %minus = arith.constant -0.0 : f32
  %a = tensor.pad %t low[0] high[2] { ^bb0(%i: index): tensor.yield %minus : f32 } : tensor<4xf32> to tensor<6xf32>
  %b = tensor.pad %t low[2] high[0] { ^bb0(%i: index): tensor.yield %zero : f32 } : tensor<4xf32> to tensor<6xf32>
  %c = tensor.pad %t low[0] high[%n] { ^bb0(%i: index): tensor.yield %zero : f32 } : tensor<4xf32> to tensor<?xf32>
  return %a, %b, %c : tensor<6xf32>, tensor<6xf32>, tensor<?xf32>
}

// CHECK-LABEL: @callee
// CHECK: %[[BACK:.*]] = bufferization.alloc_tensor() copy(%{{.*}}) {memory_space = 0 : i64}
// CHECK-NEXT: return %[[BACK]]
func.func private @callee(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.negf ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @caller(%t: tensor<4xf32>, %c: i1) -> tensor<4xf32> {
  %new = func.call @callee(%t) : (tensor<4xf32>) -> tensor<4xf32>
  %r = arith.select %c, %new, %t : tensor<4xf32>
  return %r : tensor<4xf32>
}

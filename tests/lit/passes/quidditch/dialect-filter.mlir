// RUN: irtool %s --one-shot-bufferize=dialect-filter=dma --check-equivalence --trials=1 | FileCheck %s
// RUN: not irtool %s --one-shot-bufferize='dialect-filter=quidditch_snitch allow-return-allocs-from-loops' 2>&1 | FileCheck %s --check-prefix=APART
// APART: error: 'dma.start_tensor_copy' op must be bufferized along with its users

// The pipeline stays on tensors, so the copy is read where the first stage hands it on.
// CHECK: dma.start_transfer
// CHECK-NEXT: dma.wait_for_transfer
// CHECK: bufferization.to_tensor
func.func @pipeline(%t: tensor<2xf32>) -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = quidditch_snitch.pipeline %c0 to %c1 step %c1 inits(%t) -> tensor<2xf32> {
  ^bb0(%i: index, %old: tensor<2xf32>):
    %copy:2 = dma.start_tensor_copy of %t to #quidditch_snitch.l1_encoding -> tensor<2xf32>
    quidditch_snitch.pipeline_yield %copy#0, %copy#1 : tensor<2xf32>, !dma.token
  }, {
  ^bb0(%i: index, %pending: tensor<2xf32>, %token: !dma.token):
    %near = dma.wait_for_tensor_copy of %t : tensor<2xf32> to %pending using %token -> tensor<2xf32>
    quidditch_snitch.pipeline_yield %near : tensor<2xf32>
  }
  return %r : tensor<2xf32>
}

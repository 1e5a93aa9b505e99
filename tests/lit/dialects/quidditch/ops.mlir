// RUN: irtool %s --verify-roundtrip | FileCheck %s
// RUN: irtool %s --mlir-print-op-generic | irtool | FileCheck %s

#l1 = #quidditch_snitch.l1_encoding

// CHECK-LABEL: @copies
// CHECK-NEXT: %result, %token = dma.start_tensor_copy of %arg0 to #quidditch_snitch.l1_encoding -> tensor<2x?xf32>
// CHECK-NEXT: dma.wait_for_tensor_copy of %arg0 : tensor<2x?xf32> to %result using %token -> tensor<2x?xf32>
// CHECK-NEXT: of %arg0 to 1 : i32 pad with undef by [1, %arg1] : tensor<2x?xf32> -> tensor<3x?xf32> {mark}
// CHECK-NEXT: of %arg0 to 1 : i64 : tensor<2x?xf32> -> tensor<2x5xf32>
func.func @copies(%t: tensor<2x?xf32>, %n: index) {
  %a:2 = dma.start_tensor_copy of %t to #l1 : tensor<2x?xf32> -> tensor<2x?xf32>
  %w = dma.wait_for_tensor_copy of %t : tensor<2x?xf32> to %a#0 using %a#1 -> tensor<2x?xf32>
  %b:2 = dma.start_tensor_copy of %t to 1 : i32 pad with undef by [1, %n] : tensor<2x?xf32> -> tensor<3x?xf32> {mark}
  %c:2 = dma.start_tensor_copy of %t to 1 : i64 : tensor<2x?xf32> -> tensor<2x5xf32>
  return
}

// CHECK-LABEL: @buffers
// CHECK-NEXT: %0 = quidditch_snitch.l1_memory_view -> memref<8xi8>
// CHECK-NEXT: %1 = dma.start_zero_mem_transfer %0 : memref<8xi8>
// CHECK-NEXT: %2 = dma.start_transfer from %0 : memref<8xi8> to %arg0 : memref<?xi8>
// CHECK-NEXT: dma.wait_for_transfer %2
// CHECK-NEXT: quidditch_snitch.memref.microkernel(%0) : memref<8xi8> {
// CHECK-NEXT: ^bb0(%arg1: memref<8xi8>):
// CHECK-NEXT: }
// CHECK-NEXT: quidditch_snitch.memref.microkernel() {
// CHECK-NEXT: }
// CHECK-NEXT: quidditch_snitch.microkernel_fence
// CHECK-NEXT: "quidditch_snitch.undeclared"() : () -> ()
func.func @buffers(%m: memref<?xi8>) {
  %l1 = quidditch_snitch.l1_memory_view -> memref<8xi8>
  %zero = dma.start_zero_mem_transfer %l1 : memref<8xi8>
  %copy = dma.start_transfer from %l1 : memref<8xi8> to %m : memref<?xi8>
  dma.wait_for_transfer %copy
  quidditch_snitch.memref.microkernel(%l1) : memref<8xi8> {
  ^bb0(%inner: memref<8xi8>):
  }
  quidditch_snitch.memref.microkernel() {}
  quidditch_snitch.microkernel_fence
  "quidditch_snitch.undeclared"() : () -> ()
  return
}

// CHECK-LABEL: @pipeline
// CHECK-NEXT: quidditch_snitch.pipeline %arg0 to %arg0 step %arg0 inits(%arg1) -> tensor<2xf32> {
// CHECK: }, {
// CHECK: } attributes {mark}
func.func @pipeline(%n: index, %t: tensor<2xf32>) {
  %r = quidditch_snitch.pipeline %n to %n step %n inits(%t) -> tensor<2xf32> {
  ^bb0(%i: index, %carried: tensor<2xf32>):
  }, {
  ^bb0(%i: index):
    quidditch_snitch.pipeline_yield %t : tensor<2xf32>
  } attributes {mark}
  return
}

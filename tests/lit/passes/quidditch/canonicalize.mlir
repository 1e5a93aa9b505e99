// RUN: irtool %s --canonicalize --check-equivalence --trials 4 | FileCheck %s

#l1 = #quidditch_snitch.l1_encoding

// CHECK-LABEL: @operands
// CHECK-NEXT: quidditch_snitch.memref.microkernel(%arg0) : memref<f32> {
// CHECK-NEXT: ^bb0(%[[M:.*]]: memref<f32>):
// CHECK-NEXT: arith.constant 2.0
// CHECK-NEXT: memref.load %[[M]][]
// CHECK: memref.store %{{.*}}, %[[M]][]
func.func @operands(%m: memref<f32>, %unused: i32) {
  %two = arith.constant 2.0 : f32
  quidditch_snitch.memref.microkernel(%m, %two, %unused, %m) : memref<f32>, f32, i32, memref<f32> {
  ^bb0(%in: memref<f32>, %factor: f32, %dead: i32, %out: memref<f32>):
    %x = memref.load %in[] : memref<f32>
    %y = arith.mulf %x, %factor : f32
    memref.store %y, %out[] : memref<f32>
  }
  quidditch_snitch.microkernel_fence
  return
}

// The counter differs between iterations, so it must still be handed on.
// CHECK-LABEL: @handovers
// CHECK: ^bb0(%[[I:.*]]: index):
// CHECK-NEXT: quidditch_snitch.pipeline_yield %[[I]] : index
// CHECK: ^bb0(%{{.*}}: index, %[[J:.*]]: index):
// CHECK-NEXT: memref.store %arg1, %arg0[%[[J]]]
func.func @handovers(%m: memref<2xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  quidditch_snitch.pipeline %c0 to %c2 step %c1 {
  ^bb0(%i: index):
    quidditch_snitch.pipeline_yield %x, %i, %i : f32, index, index
  }, {
  ^bb0(%i: index, %y: f32, %unused: index, %j: index):
    memref.store %y, %m[%j] : memref<2xf32>
  }
  return
}

// CHECK-LABEL: @padded_twice
// CHECK-NEXT: dma.start_tensor_copy of %arg0 {{.*}} pad with zero by [2]
// CHECK-NEXT: %[[R:.*]] = dma.wait_for_tensor_copy
// CHECK-NEXT: return %[[R]]
func.func @padded_twice(%t: tensor<?xf32>) -> tensor<?xf32> {
  %c1 = arith.constant 1 : index
  %a:2 = dma.start_tensor_copy of %t to #l1 pad with zero by [%c1] -> tensor<?xf32>
  %b = dma.wait_for_tensor_copy of %t : tensor<?xf32> to %a#0 using %a#1 -> tensor<?xf32>
  %c:2 = dma.start_tensor_copy of %b to #l1 pad with undef by [1] -> tensor<?xf32>
  %d = dma.wait_for_tensor_copy of %b : tensor<?xf32> to %c#0 using %c#1 -> tensor<?xf32>
  return %d : tensor<?xf32>
}

// CHECK-LABEL: @copied_thrice
// CHECK-NEXT: dma.start_tensor_copy of %arg0 to #quidditch_snitch.l1_encoding ->
// CHECK-NEXT: %[[NEAR:.*]] = dma.wait_for_tensor_copy
// CHECK-NEXT: dma.start_tensor_copy of %[[NEAR]] to 2 : i64
func.func @copied_thrice(%t: tensor<2xf32>) -> tensor<2xf32> {
  %a:2 = dma.start_tensor_copy of %t to #l1 pad with zero by [0] -> tensor<2xf32>
  %b = dma.wait_for_tensor_copy of %t : tensor<2xf32> to %a#0 using %a#1 -> tensor<2xf32>
  %c:2 = dma.start_tensor_copy of %b to #l1 -> tensor<2xf32>
  %d = dma.wait_for_tensor_copy of %b : tensor<2xf32> to %c#0 using %c#1 -> tensor<2xf32>
  %e:2 = dma.start_tensor_copy of %d to 2 : i64 -> tensor<2xf32>
  %f = dma.wait_for_tensor_copy of %d : tensor<2xf32> to %e#0 using %e#1 -> tensor<2xf32>
  return %f : tensor<2xf32>
}

// CHECK-LABEL: @to_itself
// CHECK-NEXT: return
func.func @to_itself(%m: memref<2xf32>) {
  %token = dma.start_transfer from %m : memref<2xf32> to %m : memref<2xf32>
  dma.wait_for_transfer %token
  return
}

// CHECK-LABEL: @ends_an_earlier_one
// CHECK: dma.wait_for_transfer
func.func @ends_an_earlier_one(%m: memref<2xf32>, %other: memref<2xf32>) {
  %first = dma.start_zero_mem_transfer %other : memref<2xf32>
  %token = dma.start_transfer from %m : memref<2xf32> to %m : memref<2xf32>
  dma.wait_for_transfer %token
  return
}

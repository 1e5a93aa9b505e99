// RUN: irtool %s --quidditch-form-microkernels --quidditch-form-microkernels --check-equivalence --trials 4 | FileCheck %s
// RUN: irtool %s --quidditch-form-microkernels --remarks -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @once
// CHECK-NEXT: %[[RAW:.*]] = quidditch_snitch.tensor.microkernel -> tensor<4xf32> {
// CHECK-NEXT: %[[NEG:.*]] = linalg.negf
// CHECK-NEXT: quidditch_snitch.microkernel_yield %[[NEG]]
// CHECK-NEXT: }
// CHECK-NEXT: %[[DONE:.*]] = quidditch_snitch.sync_tensor %[[RAW]]
// CHECK-NEXT: return %[[DONE]]
func.func @once(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.negf ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @left
// CHECK-NOT: microkernel
// WHY: left alone: microkernels are formed on tensors
// WHY: left alone: its body has effects
func.func @left(%m: memref<f32>, %x: f32, %t: tensor<4xf32>) -> tensor<4xf32> {
  linalg.fill ins(%x : f32) outs(%m : memref<f32>)
  %r = linalg.map outs(%t : tensor<4xf32>) (%old: f32) {
    memref.store %x, %m[] : memref<f32>
    linalg.yield %x : f32
  }
  return %r : tensor<4xf32>
}

// RUN: irtool %s --canonicalize | FileCheck %s

// An op that is not declared, or not spelled as declared, passes through.
// CHECK: %[[BOTH:.*]] = dma.combine_tokens %arg0, %arg0
// CHECK-NEXT: dma.wait_for_transfer %[[BOTH]], %arg0
// CHECK-NEXT: quidditch_snitch.call_microkernel "k"() [{"ret"}]
func.func @f(%token: !dma.token) {
  %both = dma.combine_tokens %token, %token
  dma.wait_for_transfer %both, %token
  quidditch_snitch.call_microkernel "k"() [{"ret"}]
  return
}

// RUN: irtool %s --split-input-file --buffer-deallocation-pipeline --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @after_the_last_view
// CHECK: %[[A:.*]] = memref.alloc
// CHECK: memref.load
// CHECK-NEXT: memref.dealloc %[[A]]
// CHECK-NEXT: arith.addf
func.func @after_the_last_view(%x: f32) -> f32 {
  %a = memref.alloc() : memref<1xf32>
  linalg.fill ins(%x : f32) outs(%a : memref<1xf32>)
  %view = memref.collapse_shape %a [] : memref<1xf32> into memref<f32>
  %y = memref.load %view[] : memref<f32>
  %z = arith.addf %y, %y : f32
  return %z : f32
}

// -----

// CHECK-LABEL: @caller_owns_results
// CHECK-NOT: dealloc
// CHECK: %[[ARG:.*]] = bufferization.clone %arg0
// CHECK: %[[AGAIN:.*]] = bufferization.clone %alloc
// CHECK: return %[[ARG]], %alloc, %[[AGAIN]]
func.func @caller_owns_results(%m: memref<f32>) -> (memref<f32>, memref<f32>, memref<f32>) {
  %a = memref.alloc() : memref<f32>
  memref.copy %m, %a : memref<f32> to memref<f32>
  return %m, %a, %a : memref<f32>, memref<f32>, memref<f32>
}

// -----

// A copy would lose the store.
// CHECK: func.func private @same_shared({{.*}}) -> (memref<f32>, i1)
// CHECK: func.func @same
// CHECK-NEXT: bufferization.clone
// CHECK: call @same_shared
func.func @same(%m: memref<f32>) -> memref<f32> {
  return %m : memref<f32>
}
func.func @writes_through_a_result(%m: memref<f32>, %x: f32) {
  %r = call @same(%m) : (memref<f32>) -> memref<f32>
  memref.store %x, %r[] : memref<f32>
  return
}

// -----

// CHECK-LABEL: @carried
// CHECK: affine.for {{.*}} -> (memref<f32>, i1)
// CHECK: scf.if
// CHECK: memref.dealloc
// CHECK: affine.yield %alloc, %true
func.func @carried(%m: memref<f32>) -> memref<f32> {
  %r = affine.for %i = 0 to 3 iter_args(%old = %m) -> memref<f32> {
    %new = memref.alloc() : memref<f32>
    memref.copy %old, %new : memref<f32> to memref<f32>
    affine.yield %new : memref<f32>
  }
  return %r : memref<f32>
}

// -----

// CHECK-LABEL: @kept_or_freed
// CHECK: memref.dealloc
// CHECK-NOT: memref.dealloc
func.func @kept_or_freed() -> index {
  // expected-warning @below {{this buffer is never freed}}
  %a = memref.alloc() : memref<f32>
  // expected-note @below {{see this}}
  %address = memref.extract_aligned_pointer_as_index %a : memref<f32> -> index
  %b = memref.alloc() : memref<f32>
  memref.dealloc %b : memref<f32>
  return %address : index
}

// -----

// CHECK-LABEL: @complex_elements
// CHECK: memref.load
// CHECK-NEXT: memref.dealloc
func.func @complex_elements(%x: complex<f32>) -> complex<f32> {
  %m = memref.alloc() : memref<complex<f32>>
  memref.store %x, %m[] : memref<complex<f32>>
  %y = memref.load %m[] : memref<complex<f32>>
  return %y : complex<f32>
}

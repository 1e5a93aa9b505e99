// RUN: irtool %s --buffer-loop-hoisting --reuse-buffers --check-equivalence | FileCheck %s

// CHECK-LABEL: @only_what_dies_in_its_iteration
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: affine.for
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: memref.copy
func.func @only_what_dies_in_its_iteration(%m: memref<f32>) -> memref<f32> {
  %r = affine.for %i = 0 to 3 iter_args(%old = %m) -> memref<f32> {
    %scratch = memref.alloc() : memref<f32>
    %new = memref.alloc() : memref<f32>
    memref.copy %old, %scratch : memref<f32> to memref<f32>
    memref.copy %scratch, %new : memref<f32> to memref<f32>
    affine.yield %new : memref<f32>
  }
  return %r : memref<f32>
}

// CHECK-LABEL: @threads_share_nothing
// CHECK-NEXT: scf.forall
// CHECK-NEXT: memref.alloc
func.func @threads_share_nothing(%x: f32) {
  scf.forall (%i) in (2) {
    %a = memref.alloc() : memref<f32>
    memref.store %x, %a[] : memref<f32>
  }
  return
}

// CHECK-LABEL: @smaller_after_larger
// CHECK-NEXT: %[[A:.*]] = memref.alloc
// CHECK-NEXT: memref.alloc
// CHECK-NOT: memref.alloc
// CHECK: memref.reinterpret_cast %[[A]] to offset: [0], sizes: [3]
func.func @smaller_after_larger(%m: memref<4xf32>, %n: memref<3xf32>) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %c = memref.alloc() : memref<3xf32>
  memref.copy %m, %a : memref<4xf32> to memref<4xf32>
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  memref.copy %n, %c : memref<3xf32> to memref<3xf32>
  memref.copy %b, %m : memref<4xf32> to memref<4xf32>
  memref.copy %c, %n : memref<3xf32> to memref<3xf32>
  return
}

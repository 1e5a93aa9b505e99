// RUN: irtool %s -p 'builtin.module(func.func(quidditch-lower-l1-allocations{l1-memory-bytes=256}))' \
// RUN:   --remarks -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: irtool %t | FileCheck %s
// RUN: not irtool %s --quidditch-lower-l1-allocations=l1-memory-bytes=90 2>&1 | FileCheck %s --check-prefix=FULL

#l1 = #quidditch_snitch.l1_encoding
!tile = memref<3xi8, #l1>

// CHECK: #[[$OWN:.*]] = affine_map<(d0) -> (d0 * 8 + 8)>

// CHECK-LABEL: @placed
// CHECK-NEXT: %[[L1:.*]] = quidditch_snitch.l1_memory_view -> memref<256xi8>
// CHECK: memref.view %[[L1]][%c0][] : memref<256xi8> to memref<3xi8>
// CHECK: memref.view %[[L1]][%c4][] : memref<256xi8> to memref<8xf32>
// CHECK-NEXT: to offset: [2], sizes: [2, 2], strides: [4, 1] : memref<8xf32> to memref<2x2xf32, strided<[4, 1], offset: 2>>
// CHECK: memref.view %[[L1]][%c64][] : memref<256xi8> to memref<4xf64>
// CHECK-NOT: dealloc
func.func @placed() {
  %a = memref.alloca() : !tile
  %b = memref.alloca() : memref<2x2xf32, strided<[4, 1], offset: 2>, #l1>
  // FULL: l1-allocations.mlir:22:8: error: 'memref.alloc' op does not fit into L1: it takes 32 bytes; the function needs 96 in all, and 'l1-memory-bytes' is 90
  %c = memref.alloc() {alignment = 64} : memref<4xf64, #l1>
  memref.dealloc %c : memref<4xf64, #l1>
  return
}

// CHECK-LABEL: @per_core
// CHECK: scf.for
// CHECK-NEXT: %[[CORE:.*]] = quidditch_snitch.compute_core_index {compute_cores = 4 : i64}
// CHECK-NEXT: %[[SHIFT:.*]] = affine.apply #[[$OWN]](%[[CORE]])
// CHECK-NEXT: memref.view %{{.*}}[%[[SHIFT]]][]
// CHECK: memref.view %{{.*}}[%c35][]
func.func @per_core(%n: index) {
  %before = memref.alloca() : !tile
  %core = quidditch_snitch.compute_core_index {compute_cores = 4}
  scf.for %i = %core to %n step %n {
    %own = memref.alloca() {alignment = 8} : !tile
  }
  %after = memref.alloca() : !tile
  return
}

// An unknown op keeps the type that it was written with.
// CHECK-LABEL: @unknown_user
// CHECK: %[[CAST:.*]] = memref.memory_space_cast %{{.*}} : memref<3xi8> to memref<3xi8, #{{.*}}>
// CHECK-NEXT: other.use %[[CAST]]
func.func @unknown_user() {
  %a = memref.alloca() : !tile
  other.use %a : !tile
  return
}

// CHECK-LABEL: @left
// CHECK-SAME: -> memref<3xi8>
// CHECK-NOT: l1_memory_view
// CHECK: %[[KEPT:.*]] = memref.alloc() : memref<3xi8, #{{.*}}>
// CHECK-NEXT: memref.memory_space_cast %[[KEPT]]
// WHY: left alone: it outlives the function
// WHY: left alone: it needs scalar elements, and constant sizes and strides
// WHY: left alone: it outlives its iteration
// WHY: left alone: nothing waits for a transfer that uses it
// WHY: left alone: the iterations of 'scf.forall' may overlap
// WHY: left alone: 'test.use' may keep it, or free it
func.func @left(%n: index) -> !tile {
  %returned = memref.alloc() : !tile
  %dynamic = memref.alloca(%n) : memref<?xi8, #l1>
  %last = scf.for %i = %n to %n step %n iter_args(%old = %returned) -> !tile {
    %new = memref.alloc() : !tile
    memref.copy %old, %new : !tile to !tile
    %busy = memref.alloc() : !tile
    %token = dma.start_zero_mem_transfer %busy : !tile
    scf.yield %new : !tile
  }
  scf.forall (%i) in (2) {
    %own = memref.alloca() : !tile
  }
  %lent = memref.alloc() : !tile
  "test.use"(%lent) : (!tile) -> ()
  return %returned : !tile
}

// CHECK-LABEL: @caller
// CHECK-NOT: l1_memory_view
// WHY: left alone: its function calls another that may use the same bytes of L1
func.func @caller() {
  %a = memref.alloca() : !tile
  func.call @placed() : () -> ()
  return
}

// CHECK-LABEL: @memref_of_memrefs
// CHECK: %[[BACK:.*]] = memref.memory_space_cast %arg1 : memref<4xi32> to memref<4xi32, #l1>
// CHECK-NEXT: memref.store %[[BACK]]
// CHECK-NEXT: %[[LOADED:.*]] = memref.load
// CHECK-NEXT: memref.memory_space_cast %[[LOADED]]
!element = memref<4xi32, #quidditch_snitch.l1_encoding>
func.func @memref_of_memrefs(%cell: memref<!element>, %tile: !element) -> !element {
  memref.store %tile, %cell[] : memref<!element>
  %loaded = memref.load %cell[] : memref<!element>
  return %loaded : !element
}

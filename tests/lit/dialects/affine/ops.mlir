// RUN: irtool --split-input-file --mlir-print-op-generic %s | irtool --split-input-file --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @arithmetic(
// CHECK-NEXT:   %0 = affine.apply affine_map<(d0)[s0] -> (d0 * 2 + s0 floordiv 4)>(%arg0)[%arg1] {tag}
// CHECK-NEXT:   %1 = affine.apply affine_map<() -> (7)>()
// CHECK-NEXT:   %2 = affine.min affine_map<(d0)[s0] -> (16, -d0 + s0)>(%arg0)[%arg1]
// CHECK-NEXT:   %3 = affine.max affine_map<()[s0] -> (0, s0)>()[%arg1]
// CHECK-NEXT:   %4:3 = affine.delinearize_index %arg0 into (%arg1, 4) : index, index, index
// CHECK-NEXT:   %5 = affine.linearize_index disjoint [%4#1, %4#2] by (%arg1, 4) : index
// CHECK-NEXT:   %6 = affine.linearize_index [%arg0, %arg1] by (8) : index
func.func @arithmetic(%i: index, %n: index) {
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 * 2 + s0 floordiv 4)>(%i)[%n] {tag}
  %1 = affine.apply affine_map<() -> (7)>()
  %2 = affine.min affine_map<(d0)[s0] -> (16, s0 - d0)>(%i)[%n]
  %3 = affine.max affine_map<()[s0] -> (0, s0)>()[%n]
  %4:3 = affine.delinearize_index %i into (%n, 4) : index, index, index
  %5 = affine.linearize_index disjoint [%4#1, %4#2] by (%n, 4) : index
  %6 = affine.linearize_index [%i, %n] by (8) : index
  return
}

// -----

// CHECK-LABEL: func.func @loops(
// CHECK-NEXT:   affine.for %arg2 = -2 to %arg0 step 3 {
// CHECK-NEXT:     affine.for %arg3 = max affine_map<(d0) -> (0, d0 - 4)>(%arg2) to min affine_map<(d0)[s0] -> (d0, s0)>(%arg2)[%arg0] {
// CHECK-NEXT:     } {unrolled}
// CHECK-NEXT:   }
// CHECK-NEXT:   %0 = affine.for %arg2 = 1 to affine_map<(d0) -> (d0)>(%arg0) iter_args(%arg3 = %arg1) -> (f32) {
// CHECK-NEXT:     %1 = arith.addf %arg3, %arg1 : f32
// CHECK-NEXT:     affine.yield %1 : f32
// CHECK-NEXT:   }
func.func @loops(%n: index, %x: f32) -> f32 {
  affine.for %i = -2 to %n step 3 {
    affine.for %j = max affine_map<(d0) -> (0, d0 - 4)>(%i) to min affine_map<(d0)[s0] -> (d0, s0)>(%i)[%n] {
    } {unrolled}
  }
  %sum = affine.for %i = affine_map<() -> (1)>() to affine_map<(d0) -> (d0)>(%n) iter_args(%acc = %x) -> f32 {
    %next = arith.addf %acc, %x : f32
    affine.yield %next : f32
  }
  return %sum : f32
}

// -----

// CHECK-LABEL: func.func @conditions(
// CHECK-NEXT:   affine.if affine_set<(d0)[s0] : (d0 - s0 >= 0)>(%arg0)[%arg1] {
// CHECK-NEXT:   }
// CHECK-NEXT:   affine.if affine_set<(d0) : (d0 mod 2 == 0)>(%arg0) {
// CHECK-NEXT:   } else {
// CHECK-NEXT:   } {likely}
// CHECK-NEXT:   %0 = affine.if affine_set<()[s0] : (-s0 + 8 >= 0)>()[%arg1] -> f32 {
// CHECK-NEXT:     affine.yield %arg2 : f32
// CHECK-NEXT:   } else {
// CHECK-NEXT:     affine.yield %arg3 : f32
// CHECK-NEXT:   }
func.func @conditions(%i: index, %n: index, %x: f32, %y: f32) -> f32 {
  affine.if affine_set<(d0)[s0] : (d0 >= s0)>(%i)[%n] {
  }
  affine.if affine_set<(d0) : (d0 mod 2 == 0)>(%i) {
  } else {
  } {likely}
  %r = affine.if affine_set<()[s0] : (s0 <= 8)>()[%n] -> f32 {
    affine.yield %x : f32
  } else {
    affine.yield %y : f32
  }
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @parallel(
// CHECK-NEXT:   affine.parallel () = () to () {
// CHECK-NEXT:   }
// CHECK-NEXT:   affine.parallel (%arg4, %arg5) = (%arg1, max(%arg0, %arg1 - 1, 0)) to (min(symbol(%arg1), (%arg0 + 1) * 2), symbol(%arg1)) step (1, 4) {
// CHECK-NEXT:   }
// CHECK-NEXT:   %0:2 = affine.parallel (%arg4) = (0) to (8) reduce ("mulf", "maxu") -> (f32, ui8) {
// CHECK-NEXT:     affine.yield %arg2, %arg3 : f32, ui8
// CHECK-NEXT:   }
func.func @parallel(%m: index, %n: index, %x: f32, %k: ui8) {
  affine.parallel () = () to () {
  }
  affine.parallel (%i, %j) = (%n, max(%m, %n - 1, 0)) to (min(symbol(%n), (%m + 1) * 2), symbol(%n)) step (1, 2 * 2) {
  }
  %r:2 = affine.parallel (%i) = (0) to (8) reduce ("mulf", "maxu") -> (f32, ui8) {
    affine.yield %x, %k : f32, ui8
  }
  return
}

// -----

// CHECK-LABEL: func.func @memory(
// CHECK-NEXT:   affine.for %arg4 = 0 to 8 {
// CHECK-NEXT:     %0 = affine.load %arg0[%arg4 floordiv 2, -%arg4 + symbol(%arg3)] : memref<8x?xf32>
// CHECK-NEXT:     affine.store %0, %arg1[] {volatile} : memref<f32>
// CHECK-NEXT:     %1 = affine.vector_load %arg0[%arg4, %arg4] : memref<8x?xf32>, vector<4xf32>
// CHECK-NEXT:     affine.vector_store %1, %arg0[0, -%arg4 + 7] : memref<8x?xf32>, vector<4xf32>
// CHECK-NEXT:     affine.prefetch %arg0[%arg4 + 1, 0], write, locality<2>, instr : memref<8x?xf32>
// CHECK-NEXT:     affine.dma_start %arg0[%arg4, 0], %arg1[], %arg2[0], %arg3 : memref<8x?xf32>, memref<f32>, memref<1xi32>
// CHECK-NEXT:     affine.dma_start %arg1[], %arg0[%arg4, %arg3], %arg2[0], %arg3, %arg3, %arg4 : memref<f32>, memref<8x?xf32>, memref<1xi32>
// CHECK-NEXT:     affine.dma_wait %arg2[symbol(%arg3)], %arg3 : memref<1xi32>
// CHECK-NEXT:   }
func.func @memory(%a: memref<8x?xf32>, %b: memref<f32>, %tag: memref<1xi32>, %n: index) {
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i floordiv 2, symbol(%n) - %i] : memref<8x?xf32>
    affine.store %x, %b[] {volatile} : memref<f32>
    %v = affine.vector_load %a[%i, %i] : memref<8x?xf32>, vector<4xf32>
    affine.vector_store %v, %a[0, -%i + 7] : memref<8x?xf32>, vector<4xf32>
    affine.prefetch %a[%i + 1, 0], write, locality<2>, instr : memref<8x?xf32>
    affine.dma_start %a[%i, 0], %b[], %tag[0], %n, : memref<8x?xf32>, memref<f32>, memref<1xi32>
    affine.dma_start %b[], %a[%i, %n], %tag[%i mod 1], %n, %n, %i : memref<f32>, memref<8x?xf32>, memref<1xi32>
    affine.dma_wait %tag[symbol(%n)], %n : memref<1xi32>
  }
  return
}

// -----

// CHECK-LABEL: func.func @symbols(
// CHECK:   affine.for %arg3 = 0 to 8 {
// CHECK:     affine.for %arg4 = %0 to %dim {
// CHECK:     affine.for %arg4 = %dim_0 to %dim_1 {
// CHECK:     %1:2 = affine.delinearize_index %arg3 into (4) : index, index
// CHECK:     affine.for %arg4 = affine_map<(d0) -> (d0)>(%1#1) to %dim_2 {
// CHECK:     %3 = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%2]
func.func @symbols(%a: memref<?xf32>, %bytes: memref<64xi8>, %n: index) {
  affine.for %i = 0 to 8 {
    %c0 = arith.constant 0 : index
    %twice = arith.addi %n, %n : index
    %size = memref.dim %a, %i : memref<?xf32>
    affine.for %j = %twice to %size {
    }
    %new = memref.alloc(%twice) : memref<?xf32>
    %cast = memref.cast %new : memref<?xf32> to memref<?xf32, strided<[?]>>
    %allocated = memref.dim %cast, %c0 : memref<?xf32, strided<[?]>>
    %view = memref.view %bytes[%i][%n] : memref<64xi8> to memref<?xf32>
    %viewed = memref.dim %view, %c0 : memref<?xf32>
    affine.for %j = %allocated to %viewed {
    }
    %part = memref.subview %a[%i] [%n] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    %cut = memref.dim %part, %c0 : memref<?xf32, strided<[1], offset: ?>>
    %row:2 = affine.delinearize_index %i into (4) : index, index
    affine.for %j = affine_map<(d0) -> (d0)>(%row#1) to %cut {
    }
    %neither = arith.muli %i, %i : index
    %any = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%neither]
  }
  return
}

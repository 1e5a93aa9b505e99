// RUN: irtool --mlir-print-op-generic %s | irtool | FileCheck %s

// CHECK:       memref.global "private" constant @table : memref<2xi32> = dense<[3, 4]> {alignment = 16 : i64}
// CHECK-NEXT:  memref.global @scratch : memref<f32> = uninitialized
// CHECK-NEXT:  memref.global @external : memref<3xf32, 1>
// CHECK-NEXT:  func.func @globals() -> memref<2xi32> {
// CHECK-NEXT:    %0 = memref.get_global @table : memref<2xi32>
// CHECK-NEXT:    return %0 : memref<2xi32>
// CHECK-NEXT:  }
memref.global "private" constant @table : memref<2xi32> = dense<[3, 4]> {alignment = 16}
memref.global @scratch : memref<f32> = uninitialized
memref.global @external : memref<3xf32, 1>
func.func @globals() -> memref<2xi32> {
  %0 = memref.get_global @table : memref<2xi32>
  return %0 : memref<2xi32>
}

// CHECK-LABEL: @allocation(
// CHECK-NEXT:    %alloc = memref.alloc(%arg0) {alignment = 64 : i64} : memref<?xf32>
// CHECK-NEXT:    %alloca = memref.alloca()[%arg0] : memref<3xf32, strided<[2], offset: ?>>
// CHECK-NEXT:    %0 = memref.realloc %alloc : memref<?xf32> to memref<9xf32>
// CHECK-NEXT:    %1 = memref.realloc %0(%arg0) : memref<9xf32> to memref<?xf32>
// CHECK-NEXT:    memref.dealloc %1 : memref<?xf32>
// CHECK-NEXT:    memref.alloca_scope {
// CHECK-NEXT:    }
// CHECK-NEXT:    %2 = memref.alloca_scope -> (index) {
// CHECK-NEXT:      memref.alloca_scope.return %arg0 : index
// CHECK-NEXT:    }
func.func @allocation(%n: index) {
  %0 = memref.alloc(%n) {alignment = 64} : memref<?xf32>
  %1 = memref.alloca()[%n] : memref<3xf32, strided<[2], offset: ?>>
  %2 = memref.realloc %0 : memref<?xf32> to memref<9xf32>
  %3 = memref.realloc %2(%n) : memref<9xf32> to memref<?xf32>
  memref.dealloc %3 : memref<?xf32>
  memref.alloca_scope {
  }
  %4 = memref.alloca_scope -> index {
    memref.alloca_scope.return %n : index
  }
  return
}

// CHECK-LABEL: @accesses(
// CHECK-NEXT:    %0 = memref.load %arg0[%arg2] {nontemporal = true} : memref<8xf32>
// CHECK-NEXT:    memref.store %0, %arg0[%arg2] {alignment = 4 : i64} : memref<8xf32>
// CHECK-NEXT:    memref.copy %arg0, %arg0 : memref<8xf32> to memref<8xf32>
// CHECK-NEXT:    memref.prefetch %arg0[%arg2], write, locality<2>, instr : memref<8xf32>
// CHECK-NEXT:    %1 = memref.atomic_rmw maximumf %0, %arg0[%arg2] : (f32, memref<8xf32>) -> f32
// CHECK-NEXT:    %2 = memref.generic_atomic_rmw %arg0[%arg2] : memref<8xf32> {
// CHECK-NEXT:    ^bb0(%arg3: f32):
// CHECK-NEXT:      memref.atomic_yield %arg3 : f32
// CHECK-NEXT:    } {my.tag}
// CHECK-NEXT:    memref.dma_start %arg0[%arg2], %arg0[%arg2], %arg2, %arg1[] : memref<8xf32>, memref<8xf32>, memref<i32>
// CHECK-NEXT:    memref.dma_start %arg0[%arg2], %arg0[%arg2], %arg2, %arg1[], %arg2, %arg2 : memref<8xf32>, memref<8xf32>, memref<i32>
// CHECK-NEXT:    memref.dma_wait %arg1[], %arg2 : memref<i32>
func.func @accesses(%m: memref<8xf32>, %tag: memref<i32>, %i: index) {
  %0 = memref.load %m[%i] {nontemporal = true} : memref<8xf32>
  memref.store %0, %m[%i] {alignment = 4, nontemporal = false} : memref<8xf32>
  memref.copy %m, %m : memref<8xf32> to memref<8xf32>
  memref.prefetch %m[%i], write, locality<2>, instr : memref<8xf32>
  %1 = memref.atomic_rmw maximumf %0, %m[%i] : (f32, memref<8xf32>) -> f32
  %2 = memref.generic_atomic_rmw %m[%i] : memref<8xf32> {
  ^bb0(%old: f32):
    memref.atomic_yield %old : f32
  } {my.tag}
  memref.dma_start %m[%i], %m[%i], %i, %tag[] : memref<8xf32>, memref<8xf32>, memref<i32>
  memref.dma_start %m[%i], %m[%i], %i, %tag[], %i, %i : memref<8xf32>, memref<8xf32>, memref<i32>
  memref.dma_wait %tag[], %i : memref<i32>
  return
}

// CHECK-LABEL: @metadata(
// CHECK-NEXT:    %0 = memref.rank %arg0 : memref<?x4xf32>
// CHECK-NEXT:    %dim = memref.dim %arg0, %0 : memref<?x4xf32>
// CHECK-NEXT:    %intptr = memref.extract_aligned_pointer_as_index %arg0 : memref<?x4xf32> -> index
// CHECK-NEXT:    %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
// CHECK-NEXT:    %base_buffer_0, %offset_1 = memref.extract_strided_metadata %arg1 : memref<f32, 2> -> memref<f32, 2>, index
// CHECK-NEXT:    %assume_align = memref.assume_alignment %arg0, 32 : memref<?x4xf32>
// CHECK-NEXT:    %1:2 = memref.distinct_objects %arg0, %arg1 : memref<?x4xf32>, memref<f32, 2>
func.func @metadata(%m: memref<?x4xf32>, %one: memref<f32, 2>) {
  %0 = memref.rank %m : memref<?x4xf32>
  %1 = memref.dim %m, %0 : memref<?x4xf32>
  %2 = memref.extract_aligned_pointer_as_index %m : memref<?x4xf32> -> index
  %3:6 = memref.extract_strided_metadata %m : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
  %4:2 = memref.extract_strided_metadata %one : memref<f32, 2> -> memref<f32, 2>, index
  %5 = memref.assume_alignment %m, 32 : memref<?x4xf32>
  %6:2 = memref.distinct_objects %m, %one : memref<?x4xf32>, memref<f32, 2>
  return
}

// CHECK-LABEL: @views(
// CHECK-NEXT:    %cast = memref.cast %arg0 : memref<6x4xf32> to memref<?x4xf32, strided<[?, 1], offset: ?>>
// CHECK-NEXT:    %memspacecast = memref.memory_space_cast %arg0 : memref<6x4xf32> to memref<6x4xf32, 3>
// CHECK-NEXT:    %subview = memref.subview %arg0[1, 2] [3, 1] [2, 1] : memref<6x4xf32> to memref<3xf32, strided<[8], offset: 6>>
// CHECK-NEXT:    %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [%arg3], sizes: [2, %arg3], strides: [5, 1] : memref<6x4xf32> to memref<2x?xf32, strided<[5, 1], offset: ?>>
// CHECK-NEXT:    %reshape = memref.reshape %arg0(%arg2) : (memref<6x4xf32>, memref<1xi32>) -> memref<?xf32>
// CHECK-NEXT:    %collapse_shape = memref.collapse_shape %cast {{\[}}[0, 1]] : memref<?x4xf32, strided<[?, 1], offset: ?>> into memref<?xf32, strided<[1], offset: ?>>
// CHECK-NEXT:    %expand_shape = memref.expand_shape %reshape {{\[}}[0, 1]] output_shape [%arg3, 2] : memref<?xf32> into memref<?x2xf32>
// CHECK-NEXT:    %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<6x4xf32> to memref<4x6xf32, strided<[1, 4]>>
// CHECK-NEXT:    %view = memref.view %arg1[%arg3][%arg3] : memref<64xi8> to memref<?x2xf32>
func.func @views(%m: memref<6x4xf32>, %bytes: memref<64xi8>, %shape: memref<1xi32>, %n: index) {
  %0 = memref.cast %m : memref<6x4xf32> to memref<?x4xf32, strided<[?, 1], offset: ?>>
  %1 = memref.memory_space_cast %m : memref<6x4xf32> to memref<6x4xf32, 3>
  %2 = memref.subview %m[1, 2] [3, 1] [2, 1] : memref<6x4xf32> to memref<3xf32, strided<[8], offset: 6>>
  %3 = memref.reinterpret_cast %m to offset: [%n], sizes: [2, %n], strides: [5, 1] : memref<6x4xf32> to memref<2x?xf32, strided<[5, 1], offset: ?>>
  %4 = memref.reshape %m(%shape) : (memref<6x4xf32>, memref<1xi32>) -> memref<?xf32>
  %5 = memref.collapse_shape %0 [[0, 1]] : memref<?x4xf32, strided<[?, 1], offset: ?>> into memref<?xf32, strided<[1], offset: ?>>
  %6 = memref.expand_shape %4 [[0, 1]] output_shape [%n, 2] : memref<?xf32> into memref<?x2xf32>
  %7 = memref.transpose %m (i, j) -> (j, i) : memref<6x4xf32> to memref<4x6xf32, strided<[1, 4]>>
  %8 = memref.view %bytes[%n][%n] : memref<64xi8> to memref<?x2xf32>
  return
}

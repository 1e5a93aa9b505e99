// RUN: irtool %s --expand-strided-metadata --check-equivalence | FileCheck %s

// CHECK-LABEL: @row
// CHECK: memref.extract_strided_metadata %arg0
// CHECK: %[[OFFSET:.*]] = arith.muli
// CHECK: memref.reinterpret_cast %{{.*}} to offset: [%[[OFFSET]]], sizes: [2], strides: [2]
func.func @row(%m: memref<8x4xf32>, %i: index) -> memref<2xf32, strided<[2], offset: ?>> {
  %0 = memref.subview %m[%i, 0] [1, 2] [1, 2] : memref<8x4xf32> to memref<2xf32, strided<[2], offset: ?>>
  return %0 : memref<2xf32, strided<[2], offset: ?>>
}

// The stride of a dimension of size 1 may be anything.
// CHECK-LABEL: @column
// CHECK: memref.reinterpret_cast %{{.*}} to offset: [0], sizes: [3], strides: [4]
func.func @column(%m: memref<3x1xf32, strided<[4, 1]>>) -> memref<3xf32, strided<[4]>> {
  %0 = memref.collapse_shape %m [[0, 1]] : memref<3x1xf32, strided<[4, 1]>> into memref<3xf32, strided<[4]>>
  return %0 : memref<3xf32, strided<[4]>>
}

// CHECK-LABEL: @cast
// CHECK-NEXT: memref.cast
func.func @cast(%m: memref<4xf32>) -> memref<?xf32> {
  %0 = memref.cast %m : memref<4xf32> to memref<?xf32>
  return %0 : memref<?xf32>
}

func.func @f(%m: memref<8x4xf32>, %i: index) -> memref<4xf32, strided<[1], offset: ?>> {
  %row = memref.subview %m[%i, 0] [1, 4] [1, 1] : memref<8x4xf32> to memref<4xf32, strided<[1], offset: ?>>
  return %row : memref<4xf32, strided<[1], offset: ?>>
}

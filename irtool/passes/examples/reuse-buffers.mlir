func.func @f(%x: memref<8xf32>, %y: memref<8xf32>) {
  %first = memref.alloc() : memref<8xf32>
  memref.copy %x, %first : memref<8xf32> to memref<8xf32>
  %second = memref.alloc() : memref<8xf32>
  memref.copy %y, %second : memref<8xf32> to memref<8xf32>
  return
}

func.func @f(%x: memref<8xf32>) -> memref<8xf32> {
  %scratch = memref.alloc() : memref<8xf32>
  %result = memref.alloc() : memref<8xf32>
  memref.copy %x, %scratch : memref<8xf32> to memref<8xf32>
  memref.copy %scratch, %result : memref<8xf32> to memref<8xf32>
  return %result : memref<8xf32>
}

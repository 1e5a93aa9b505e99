func.func @f(%x: memref<8xf32>, %from: index, %to: index, %step: index) {
  scf.for %i = %from to %to step %step {
    %scratch = memref.alloc() : memref<8xf32>
    memref.copy %x, %scratch : memref<8xf32> to memref<8xf32>
  }
  return
}

func.func @f(%m: memref<?xf32>, %x: f32, %from: index, %to: index, %step: index) {
  scf.for %i = %from to %to step %step {
    %square = arith.mulf %x, %x : f32
    memref.store %square, %m[%i] : memref<?xf32>
  }
  return
}

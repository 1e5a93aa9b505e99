func.func @f(%c: i1, %x: f32, %m: memref<f32>) {
  scf.if %c {
    memref.store %x, %m[] : memref<f32>
  }
  return
}

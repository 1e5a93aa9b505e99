func.func @f(%m: memref<32xf64>, %x: f64) {
  scf.forall (%i) in (32) {
    memref.store %x, %m[%i] : memref<32xf64>
  }
  return
}

func.func @f(%x: f64, %i: index) -> f64 {
  %m = memref.alloca() : memref<4xf64, #quidditch_snitch.l1_encoding>
  memref.store %x, %m[%i] : memref<4xf64, #quidditch_snitch.l1_encoding>
  %y = memref.load %m[%i] : memref<4xf64, #quidditch_snitch.l1_encoding>
  return %y : f64
}

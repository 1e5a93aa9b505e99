func.func @f(%m: memref<8xf32>, %i: index) -> f32 {
  %x = affine.load %m[%i * 2 + 1] : memref<8xf32>
  return %x : f32
}

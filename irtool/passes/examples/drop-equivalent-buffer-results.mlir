func.func private @set(%m: memref<f32>, %x: f32) -> memref<f32> {
  memref.store %x, %m[] : memref<f32>
  return %m : memref<f32>
}
func.func @f(%m: memref<f32>, %x: f32) -> f32 {
  %same = call @set(%m, %x) : (memref<f32>, f32) -> memref<f32>
  %y = memref.load %same[] : memref<f32>
  return %y : f32
}

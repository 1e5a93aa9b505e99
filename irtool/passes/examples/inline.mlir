func.func private @square(%x: f32) -> f32 {
  %square = arith.mulf %x, %x : f32
  return %square : f32
}
func.func @f(%a: f32) -> f32 {
  %b = call @square(%a) : (f32) -> f32
  return %b : f32
}

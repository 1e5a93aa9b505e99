func.func @f(%x: f32, %y: f32) -> f32 {
  %a = arith.addf %x, %y : f32
  %b = arith.addf %x, %y : f32
  %square = arith.mulf %a, %b : f32
  return %square : f32
}

// options: assume-contract
func.func @f(%a: f32, %b: f32, %c: f32) -> f32 {
  %product = arith.mulf %a, %b : f32
  %sum = arith.addf %product, %c : f32
  return %sum : f32
}

// options: bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map
func.func @f(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %new : tensor<4xf32>
}

// RUN: irtool %s --one-shot-bufferize=bufferize-function-boundaries | FileCheck %s

func.func private @table() -> tensor<4xf32>

// Bufferized on its own, @table may return the buffer of a constant.
// CHECK-LABEL: @update
// CHECK: %[[TABLE:.*]] = call @table
// CHECK: memref.copy %[[TABLE]], %[[NEW:.*]] :
// CHECK: memref.store %arg0, %[[NEW]][
func.func @update(%x: f32, %i: index) -> tensor<4xf32> {
  %t = call @table() : () -> tensor<4xf32>
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %new : tensor<4xf32>
}

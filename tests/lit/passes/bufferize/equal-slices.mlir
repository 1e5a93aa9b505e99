// RUN: irtool --one-shot-bufferize=bufferize-function-boundaries %s | FileCheck %s

// The two slices spell the same box with different values, so the part is where it belongs.
// CHECK-LABEL: @same_box
// CHECK-NOT: memref.copy
// CHECK: return
func.func @same_box(%t: tensor<?xf32>, %at: index, %x: f32) -> tensor<?xf32> {
  %c1 = arith.constant 1 : index
  %a = arith.addi %at, %c1 : index
  %b = arith.addi %at, %c1 : index
  %part = tensor.extract_slice %t[%a] [4] [%c1] : tensor<?xf32> to tensor<4xf32>
  %filled = linalg.fill ins(%x : f32) outs(%part : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %filled into %t[%b] [4] [1] : tensor<4xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @another_box
// CHECK: memref.copy
func.func @another_box(%t: tensor<?xf32>, %u: tensor<?xf32>, %x: f32) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %a = tensor.dim %t, %c0 : tensor<?xf32>
  %b = tensor.dim %u, %c0 : tensor<?xf32>
  %big = tensor.empty() : tensor<64xf32>
  %part = tensor.extract_slice %big[%a] [4] [1] : tensor<64xf32> to tensor<4xf32>
  %filled = linalg.fill ins(%x : f32) outs(%part : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %filled into %big[%b] [4] [1] : tensor<4xf32> into tensor<64xf32>
  %vague = tensor.cast %r : tensor<64xf32> to tensor<?xf32>
  return %vague : tensor<?xf32>
}

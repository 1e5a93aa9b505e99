// RUN: irtool --canonicalize %s | FileCheck %s

// The laws of shaped values apply though no op of the tensor or memref dialect is present.
// CHECK: bufferization.alloc_tensor() : tensor<4xf32>
func.func @constant_size() -> tensor<?xf32> {
  %c4 = arith.constant 4 : index
  %t = bufferization.alloc_tensor(%c4) : tensor<?xf32>
  return %t : tensor<?xf32>
}

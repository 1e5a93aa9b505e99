// RUN: irtool %s --convert-linalg-to-loops --check-equivalence | FileCheck %s

// CHECK-LABEL: @window
// CHECK: memref.dim %arg2
// CHECK: scf.for
// CHECK: scf.for
// CHECK: affine.apply
// CHECK: arith.mulf
// CHECK: memref.store
func.func @window(%x: memref<?xf32>, %w: memref<3xf32>, %y: memref<?xf32>) {
  linalg.conv_1d ins(%x, %w : memref<?xf32>, memref<3xf32>) outs(%y : memref<?xf32>)
  return
}

// CHECK-LABEL: @softmax
// CHECK: math.exp
// CHECK-NOT: linalg
func.func @softmax(%y: memref<2x3xf32>) {
  %x = memref.alloc() : memref<2x3xf32>
  memref.copy %y, %x : memref<2x3xf32> to memref<2x3xf32>
  linalg.softmax dimension(1) ins(%x : memref<2x3xf32>) outs(%y : memref<2x3xf32>)
  return
}

// CHECK-LABEL: @on_tensors
// CHECK-NEXT: linalg.fill
func.func @on_tensors(%x: f32, %t: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

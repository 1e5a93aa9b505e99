// RUN: irtool %s --stablehlo-legalize-to-linalg --check-equivalence | FileCheck %s
// RUN: irtool %s --stablehlo-legalize-to-linalg --remarks 2>&1 >/dev/null | FileCheck %s --check-prefix=WHY
// RUN: irtool %s --one-shot-bufferize=allow-unknown-ops --check-equivalence | FileCheck %s --check-prefix=BUFFERS

// CHECK-LABEL: @named
// CHECK: tensor.pad
// CHECK: linalg.conv_1d_nwc_wcf {{.*}}strides = dense<2>
// CHECK: linalg.batch_matmul
// BUFFERS: linalg.conv_1d_nwc_wcf {{.*}}memref
func.func @named(%x: tensor<1x4x2xf32>, %k: tensor<2x2x2xf32>) -> tensor<1x2x2xf32> {
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = [[1, 0]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x2xf32>, tensor<2x2x2xf32>) -> tensor<1x2x2xf32>
  %1 = stablehlo.dot_general %0, %0, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  return %1 : tensor<1x2x2xf32>
}

// CHECK-LABEL: @unsigned
// CHECK: tensor.bitcast %arg0 : tensor<?xui8> to tensor<?xi8>
// CHECK: arith.maxui
// CHECK-NOT: tensor.bitcast
// CHECK: arith.divui
// CHECK: tensor.bitcast {{.*}} to tensor<?xui8>
func.func @unsigned(%x: tensor<?xui8>) -> tensor<?xui8> {
  %0 = stablehlo.maximum %x, %x : tensor<?xui8>
  %1 = stablehlo.divide %0, %0 : tensor<?xui8>
  return %1 : tensor<?xui8>
}

// CHECK-LABEL: @stays
// CHECK-NEXT: stablehlo.cholesky
// WHY: left alone: this 'stablehlo.cholesky' has no form in the core dialects
func.func @stays(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.cholesky %x : tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// CHECK-LABEL: @dilated_kernel_without_elements
// CHECK-NOT: stablehlo.convolution
// CHECK: linalg.fill {{.*}} -> tensor<1x5x1xf32>
func.func @dilated_kernel_without_elements(%x: tensor<1x4x1xf32>, %k: tensor<0x1x1xf32>) -> tensor<1x5x1xf32> {
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {rhs_dilate = [3]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x1xf32>, tensor<0x1x1xf32>) -> tensor<1x5x1xf32>
  return %0 : tensor<1x5x1xf32>
}

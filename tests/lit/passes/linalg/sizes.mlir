// RUN: irtool %s --linalg-generalize-named-ops --linalg-fold-unit-extent-dims | FileCheck %s
// RUN: irtool %s --linalg-generalize-named-ops --linalg-fold-unit-extent-dims=use-rank-reducing-slices | FileCheck %s --check-prefix=SLICES
// RUN: irtool %s --resolve-shaped-type-result-dims | FileCheck %s --check-prefix=DIMS

// CHECK-LABEL: @one_row
// CHECK: memref.collapse_shape %arg0 {{.}}[0, 1]]
// CHECK: iterator_types = ["parallel", "reduction"]
// SLICES-LABEL: @one_row
// SLICES: memref.subview %arg0[0, 0] [1, 3] [1, 1] : memref<1x3xf32> to memref<3xf32
func.func @one_row(%a: memref<1x3xf32>, %b: memref<3x2xf32>, %c: memref<1x2xf32>) {
  linalg.matmul ins(%a, %b : memref<1x3xf32>, memref<3x2xf32>) outs(%c : memref<1x2xf32>)
  return
}

// CHECK-LABEL: @encoding_stays
// CHECK-NEXT: linalg.generic {{.*}}["parallel", "parallel"]
func.func @encoding_stays(%x: tensor<1x3xf32, "e">) -> tensor<1x3xf32, "e"> {
  %y = linalg.exp ins(%x : tensor<1x3xf32, "e">) outs(%x : tensor<1x3xf32, "e">) -> tensor<1x3xf32, "e">
  return %y : tensor<1x3xf32, "e">
}

// DIMS-LABEL: @stated_or_not
// DIMS-NOT: tensor.collapse_shape
// DIMS: %[[ROWS:.*]] = tensor.dim %arg0, %c0
// DIMS: %[[COLUMNS:.*]] = tensor.dim %arg0, %c1
// DIMS: arith.muli %[[ROWS]], %[[COLUMNS]]
// DIMS: %[[UNKNOWN:.*]] = call
// DIMS: tensor.dim %[[UNKNOWN]]
func.func @stated_or_not(%x: tensor<?x?xf32>) -> (index, index) {
  %c0 = arith.constant 0 : index
  %flat = tensor.collapse_shape %x [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %size = tensor.dim %flat, %c0 : tensor<?xf32>
  %unknown = call @any() : () -> tensor<?xf32>
  %other = tensor.dim %unknown, %c0 : tensor<?xf32>
  return %size, %other : index, index
}
func.func private @any() -> tensor<?xf32>

// The last row of the input is not read, so the window cannot become a loop over the rows.
// CHECK-LABEL: @longer_than_its_window
// CHECK-NEXT: linalg.generic {{.*}} ins(%arg0, %arg1 : tensor<?x3x4xf32>, tensor<2xf32>)
func.func @longer_than_its_window(%x: tensor<?x3x4xf32>, %w: tensor<2xf32>, %y: tensor<?x1x4xf32>) -> tensor<?x1x4xf32> {
  %0 = linalg.pooling_nwc_sum {strides = dense<2> : tensor<1xi64>} ins(%x, %w : tensor<?x3x4xf32>, tensor<2xf32>) outs(%y : tensor<?x1x4xf32>) -> tensor<?x1x4xf32>
  return %0 : tensor<?x1x4xf32>
}

// CHECK-LABEL: @as_long_as_its_window
// CHECK: linalg.generic {{.*}} : tensor<?x2x4xf32>, tensor<2xf32>) outs({{.*}} : tensor<?x4xf32>)
func.func @as_long_as_its_window(%x: tensor<?x2x4xf32>, %w: tensor<2xf32>, %y: tensor<?x1x4xf32>) -> tensor<?x1x4xf32> {
  %0 = linalg.pooling_nwc_sum {strides = dense<2> : tensor<1xi64>} ins(%x, %w : tensor<?x2x4xf32>, tensor<2xf32>) outs(%y : tensor<?x1x4xf32>) -> tensor<?x1x4xf32>
  return %0 : tensor<?x1x4xf32>
}

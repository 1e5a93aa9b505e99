// RUN: irtool --mlir-print-op-generic %s | irtool --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @generic(
// CHECK-NEXT:   %0:2 = linalg.generic {doc = "two at once", indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> ()>, affine_map<(d0, d1) -> (d0)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"], library_call = "f"} ins(%arg0, %arg2 : tensor<4x4xf32>, f32) outs(%arg1, %arg1 : tensor<4xf32>, tensor<4xf32>) attrs =  {my.note} {
// CHECK-NEXT:   ^bb0(%in: f32, %in_0: f32, %out: f32, %out_1: f32):
// CHECK-NEXT:     %1 = linalg.index 1 : index
// CHECK-NEXT:     linalg.yield %in, %in_0 : f32, f32
// CHECK-NEXT:   } -> (tensor<4xf32>, tensor<4xf32>)
func.func @generic(%m: tensor<4x4xf32>, %v: tensor<4xf32>, %s: f32) {
  %0:2 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> ()>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>],
                         iterator_types = ["parallel", "reduction"], doc = "two at once", library_call = "f"}
      ins(%m, %s : tensor<4x4xf32>, f32) outs(%v, %v : tensor<4xf32>, tensor<4xf32>) attrs = {my.note} {
  ^bb0(%a: f32, %b: f32, %c: f32, %d: f32):
    %j = linalg.index 1 : index
    linalg.yield %a, %b : f32, f32
  } -> (tensor<4xf32>, tensor<4xf32>)
  return
}

// CHECK-LABEL: @generic_on_buffers(
// CHECK-NEXT:   linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : memref<4xf32>) {
// CHECK-NEXT:   ^bb0(%in: f32):
// CHECK-NEXT:     linalg.yield
// CHECK-NEXT:   }
func.func @generic_on_buffers(%b: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%b : memref<4xf32>) {
  ^bb0(%a: f32):
    linalg.yield
  }
  return
}

// CHECK-LABEL: @map(
// CHECK-NEXT:   %mapped = linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%arg0, %arg0 : tensor<4xf32>, tensor<4xf32>) outs(%arg0 : tensor<4xf32>)
// CHECK-NEXT:   %mapped_0 = linalg.map { math.exp } ins(%arg0 : tensor<4xf32>) outs(%arg0 : tensor<4xf32>)
// CHECK-NEXT:   %mapped_1 = linalg.map ins(%arg0 : tensor<4xf32>) outs(%arg0 : tensor<4xf32>) {my.note}
// CHECK-NEXT:     (%in: f32, %init: f32) {
// CHECK-NEXT:       %0 = arith.subf %init, %in : f32
// CHECK-NEXT:       linalg.yield %0 : f32
// CHECK-NEXT:     }
func.func @map(%v: tensor<4xf32>) {
  %0 = linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%v, %v : tensor<4xf32>, tensor<4xf32>) outs(%v : tensor<4xf32>)
  %1 = linalg.map ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) (%a: f32, %b: f32) {
    %r = math.exp %a : f32
    linalg.yield %r : f32
  }
  %2 = linalg.map ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {my.note} (%a: f32, %b: f32) {
    %r = arith.subf %b, %a : f32
    linalg.yield %r : f32
  }
  return
}

// CHECK-LABEL: @reduce(
// CHECK-NEXT:   %reduced = linalg.reduce { arith.subf } ins(%arg0 : tensor<4x4xf32>) outs(%arg1 : tensor<4xf32>) dimensions = [1]
// CHECK-NEXT:   %reduced_0 = linalg.reduce ins(%arg0 : tensor<4x4xf32>) outs(%arg1 : tensor<4xf32>) dimensions = [0]
// CHECK-NEXT:     (%in: f32, %init: f32) {
// CHECK-NEXT:       %0 = arith.subf %in, %init : f32
// CHECK-NEXT:       linalg.yield %0 : f32
// CHECK-NEXT:     }
func.func @reduce(%m: tensor<4x4xf32>, %v: tensor<4xf32>) {
  %0 = linalg.reduce { arith.subf } ins(%m : tensor<4x4xf32>) outs(%v : tensor<4xf32>) dimensions = [1]
  %1 = linalg.reduce ins(%m : tensor<4x4xf32>) outs(%v : tensor<4xf32>) dimensions = [0] (%a: f32, %b: f32) {
    %r = arith.subf %a, %b : f32
    linalg.yield %r : f32
  }
  return
}

// CHECK-LABEL: @movement(
// CHECK-NEXT:   %transposed = linalg.transpose ins(%arg0 : tensor<2x3x?xf32>) outs(%arg1 : tensor<3x?x2xf32>) permutation = [1, 2, 0]
// CHECK-NEXT:   linalg.broadcast ins(%arg2 : memref<3xf32>) outs(%arg3 : memref<2x3xf32>) dimensions = [0]
func.func @movement(%a: tensor<2x3x?xf32>, %b: tensor<3x?x2xf32>, %v: memref<3xf32>, %m: memref<2x3xf32>) {
  %0 = linalg.transpose ins(%a : tensor<2x3x?xf32>) outs(%b : tensor<3x?x2xf32>) permutation = [1, 2, 0]
  linalg.broadcast ins(%v : memref<3xf32>) outs(%m : memref<2x3xf32>) dimensions = [0]
  return
}

// CHECK-LABEL: @products(
// CHECK-NEXT:   %0 = linalg.matmul ins(%arg1, %arg1 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg1 : tensor<4x4xf32>) -> tensor<4x4xf32>
// CHECK-NEXT:   %1 = linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>] {cast = #linalg.type_fn<cast_unsigned>} ins(%arg0, %arg1 : tensor<4xf32>, tensor<4x4xf32>) outs(%arg1 : tensor<4x4xf32>) -> tensor<4x4xf32>
// CHECK-NEXT:   %2 = linalg.batch_matmul ins(%arg2, %arg2 : tensor<2x4x4xf32>, tensor<2x4x4xf32>) outs(%arg2 : tensor<2x4x4xf32>) -> tensor<2x4x4xf32>
// CHECK-NEXT:   %3 = linalg.batch_reduce_matmul ins(%arg2, %arg2 : tensor<2x4x4xf32>, tensor<2x4x4xf32>) outs(%arg1 : tensor<4x4xf32>) -> tensor<4x4xf32>
// CHECK-NEXT:   %4 = linalg.contract indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>] ins(%arg1, %arg0 : tensor<4x4xf32>, tensor<4xf32>) outs(%arg0 : tensor<4xf32>) -> tensor<4xf32>
func.func @products(%v: tensor<4xf32>, %m: tensor<4x4xf32>, %b: tensor<2x4x4xf32>) {
  %0 = linalg.matmul ins(%m, %m : tensor<4x4xf32>, tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  %1 = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      {cast = #linalg.type_fn<cast_unsigned>} ins(%v, %m : tensor<4xf32>, tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  %2 = linalg.batch_matmul ins(%b, %b : tensor<2x4x4xf32>, tensor<2x4x4xf32>) outs(%b : tensor<2x4x4xf32>) -> tensor<2x4x4xf32>
  %3 = linalg.batch_reduce_matmul ins(%b, %b : tensor<2x4x4xf32>, tensor<2x4x4xf32>) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  %4 = linalg.contract indexing_maps = [affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]
      ins(%m, %v : tensor<4x4xf32>, tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// CHECK-LABEL: @elementwise(
// CHECK-NEXT:   %0 = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%arg0 : tensor<4xf32>) outs(%arg0 : tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT:   %1 = linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0, d1)>] ins(%arg0, %arg1 : tensor<4xf32>, tensor<4x4xf32>) outs(%arg1 : tensor<4x4xf32>) -> tensor<4x4xf32>
func.func @elementwise(%v: tensor<4xf32>, %m: tensor<4x4xf32>) {
  %0 = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  %1 = linalg.elementwise kind=#linalg.elementwise_kind<sub>
      indexing_maps = [affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>]
      ins(%v, %m : tensor<4xf32>, tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// CHECK-LABEL: @relayout(
// CHECK-NEXT:   %pack = linalg.pack %arg0 padding_value(%arg3 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [4] into %arg1 : tensor<7x8xf32> -> tensor<8x2x4xf32>
// CHECK-NEXT:   %unpack = linalg.unpack %arg2 inner_dims_pos = [1] inner_tiles = [%arg4] into %arg0 : tensor<7x?x?xf32> -> tensor<7x8xf32>
func.func @relayout(%plain: tensor<7x8xf32>, %packed: tensor<8x2x4xf32>, %any: tensor<7x?x?xf32>, %zero: f32, %n: index) {
  %0 = linalg.pack %plain padding_value(%zero : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [4]
      into %packed : tensor<7x8xf32> -> tensor<8x2x4xf32>
  %1 = linalg.unpack %any inner_dims_pos = [1] inner_tiles = [%n] into %plain : tensor<7x?x?xf32> -> tensor<7x8xf32>
  return
}

// CHECK-LABEL: @softmax(
// CHECK-NEXT:   %0 = linalg.softmax dimension(1) ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
// CHECK-NEXT:   linalg.softmax dimension(0) ins(%arg1 : memref<4xf32>) outs(%arg1 : memref<4xf32>)
func.func @softmax(%m: tensor<4x4xf32>, %b: memref<4xf32>) {
  %0 = linalg.softmax dimension(1) ins(%m : tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  linalg.softmax dimension(0) ins(%b : memref<4xf32>) outs(%b : memref<4xf32>)
  return
}

// CHECK-LABEL: @winograd(
// CHECK-NEXT:   %0 = linalg.winograd_filter_transform fmr(F_2_3) ins(%arg0 : tensor<2x3x1x5xf32>) outs(%arg3 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
// CHECK-NEXT:   %1 = linalg.winograd_input_transform fmr(F_2_3) ins(%arg1 : tensor<1x6x1x5xf32>) outs(%arg2 : tensor<4x1x2x1x1x5xf32>) -> tensor<4x1x2x1x1x5xf32>
// CHECK-NEXT:   %2 = linalg.winograd_output_transform fmr(F_2_3) ins(%arg2 : tensor<4x1x2x1x1x5xf32>) outs(%arg3 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
!any4 = tensor<?x?x?x?xf32>
func.func @winograd(%filter: tensor<2x3x1x5xf32>, %image: tensor<1x6x1x5xf32>, %tiles: tensor<4x1x2x1x1x5xf32>, %out: !any4) {
  %0 = linalg.winograd_filter_transform fmr(F_2_3) ins(%filter : tensor<2x3x1x5xf32>) outs(%out : !any4) -> !any4
  %1 = linalg.winograd_input_transform fmr(F_2_3) ins(%image : tensor<1x6x1x5xf32>)
      outs(%tiles : tensor<4x1x2x1x1x5xf32>) -> tensor<4x1x2x1x1x5xf32>
  %2 = linalg.winograd_output_transform fmr(F_2_3) ins(%tiles : tensor<4x1x2x1x1x5xf32>) outs(%out : !any4) -> !any4
  return
}

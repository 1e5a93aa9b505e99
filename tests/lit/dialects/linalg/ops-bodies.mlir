// RUN: irtool --split-input-file --mlir-print-op-generic --mlir-print-local-scope %s | FileCheck %s

// CHECK-LABEL: "linalg.matvec"
// CHECK-NEXT: ^bb0
// CHECK-NEXT: %1 = "arith.extsi"(%arg3)
// CHECK-NEXT: %2 = "arith.extsi"(%arg4)
// CHECK-NEXT: %3 = "arith.muli"(%1, %2)
// CHECK-NEXT: %4 = "arith.addi"(%arg5, %3)
// CHECK-NEXT: "linalg.yield"(%4)
// CHECK-NEXT: memoized_indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>]
func.func @matvec(%a0: tensor<?x?xi8>, %a1: tensor<?xi16>, %a2: tensor<?xi32>) {
  %0 = linalg.matvec ins(%a0, %a1 : tensor<?x?xi8>, tensor<?xi16>) outs(%a2 : tensor<?xi32>) -> tensor<?xi32>
  return
}

// -----

// CHECK-LABEL: "linalg.matvec"
// CHECK-NEXT: ^bb0
// CHECK-NEXT: %1 = "arith.andi"(%arg3, %arg4)
// CHECK-NEXT: %2 = "arith.ori"(%arg5, %1)
// CHECK-NEXT: "linalg.yield"(%2)
// CHECK-NEXT: memoized_indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>]
func.func @matvec(%a0: tensor<?x?xi1>, %a1: tensor<?xi1>, %a2: tensor<?xi1>) {
  %0 = linalg.matvec ins(%a0, %a1 : tensor<?x?xi1>, tensor<?xi1>) outs(%a2 : tensor<?xi1>) -> tensor<?xi1>
  return
}

// -----

// CHECK-LABEL: "linalg.dot"
// CHECK-NEXT: ^bb0
// CHECK-NEXT: %1 = "complex.mul"(%arg3, %arg4)
// CHECK-NEXT: %2 = "complex.add"(%arg5, %1)
// CHECK-NEXT: "linalg.yield"(%2)
// CHECK-NEXT: memoized_indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>]
func.func @dot(%a0: tensor<?xcomplex<f32>>, %a1: tensor<?xcomplex<f32>>, %a2: tensor<complex<f32>>) {
  %0 = linalg.dot ins(%a0, %a1 : tensor<?xcomplex<f32>>, tensor<?xcomplex<f32>>) outs(%a2 : tensor<complex<f32>>) -> tensor<complex<f32>>
  return
}

// -----

// CHECK-LABEL: "linalg.quantized_matmul"
// CHECK-NEXT: ^bb0
// CHECK-NEXT: %1 = "arith.extsi"(%arg5)
// CHECK-NEXT: %2 = "arith.subi"(%1, %arg7)
// CHECK-NEXT: %3 = "arith.extsi"(%arg6)
// CHECK-NEXT: %4 = "arith.subi"(%3, %arg8)
// CHECK-NEXT: %5 = "arith.muli"(%2, %4)
// CHECK-NEXT: %6 = "arith.addi"(%arg9, %5)
// CHECK-NEXT: "linalg.yield"(%6)
// CHECK-NEXT: memoized_indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> ()>, affine_map<(d0, d1, d2) -> ()>, affine_map<(d0, d1, d2) -> (d0, d1)>]
func.func @quantized_matmul(%a0: tensor<?x?xi8>, %a1: tensor<?x?xi8>, %a2: i32, %a3: i32, %a4: tensor<?x?xi32>) {
  %0 = linalg.quantized_matmul ins(%a0, %a1, %a2, %a3 : tensor<?x?xi8>, tensor<?x?xi8>, i32, i32) outs(%a4 : tensor<?x?xi32>) -> tensor<?x?xi32>
  return
}

// -----

// CHECK-LABEL: "linalg.copy"
// CHECK-NEXT: ^bb0
// CHECK-NEXT: %1 = "arith.uitofp"(%arg2)
// CHECK-NEXT: "linalg.yield"(%1)
func.func @copy(%a0: tensor<?x?xi8>, %a1: tensor<?x?xf32>) {
  %0 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%a0 : tensor<?x?xi8>) outs(%a1 : tensor<?x?xf32>) -> tensor<?x?xf32>
  return
}

// -----

// CHECK-LABEL: "linalg.copy"
// CHECK-NEXT: ^bb0
// CHECK-NEXT: %1 = "arith.extf"(%arg2)
// CHECK-NEXT: %2 = "arith.constant"() <{value = 0.000000e+00 : f32}>
// CHECK-NEXT: %3 = "complex.create"(%1, %2)
// CHECK-NEXT: "linalg.yield"(%3)
func.func @copy(%a0: tensor<?x?xf16>, %a1: tensor<?x?xcomplex<f32>>) {
  %0 = linalg.copy ins(%a0 : tensor<?x?xf16>) outs(%a1 : tensor<?x?xcomplex<f32>>) -> tensor<?x?xcomplex<f32>>
  return
}

// -----

// CHECK-LABEL: "linalg.reciprocal"
// CHECK-NEXT: ^bb0
// CHECK-NEXT: %1 = "arith.constant"() <{value = 1.000000e+00 : f32}>
// CHECK-NEXT: %2 = "arith.divf"(%1, %arg2)
// CHECK-NEXT: "linalg.yield"(%2)
func.func @reciprocal(%a0: tensor<?x?xf32>, %a1: tensor<?x?xf32>) {
  %0 = linalg.reciprocal ins(%a0 : tensor<?x?xf32>) outs(%a1 : tensor<?x?xf32>) -> tensor<?x?xf32>
  return
}

// -----

// CHECK-LABEL: "linalg.pooling_nwc_max_unsigned"
// CHECK-NEXT: ^bb0
// CHECK-NEXT: %1 = "arith.extui"(%arg3)
// CHECK-NEXT: %2 = "arith.maxui"(%arg5, %1)
// CHECK-NEXT: "linalg.yield"(%2)
// CHECK-NEXT: memoized_indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1 * 2 + d3 * 3, d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>]
func.func @pooling_nwc_max_unsigned(%a0: tensor<?x?x?xi8>, %a1: tensor<?xi8>, %a2: tensor<?x?x?xi32>) {
  %0 = linalg.pooling_nwc_max_unsigned {strides = dense<2> : tensor<1xi64>, dilations = dense<3> : tensor<1xi64>} ins(%a0, %a1 : tensor<?x?x?xi8>, tensor<?xi8>) outs(%a2 : tensor<?x?x?xi32>) -> tensor<?x?x?xi32>
  return
}

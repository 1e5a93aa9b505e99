// RUN: irtool %s --mlir-print-op-generic | irtool | FileCheck %s

// CHECK-LABEL: @spellings
// CHECK-NEXT: stablehlo.add %arg0, %arg0 : tensor<2xui8>
// CHECK-NEXT: stablehlo.add %arg0, %arg1 {mhlo.sharding = ""} : (tensor<2xui8>, tensor<?xui8>) -> tensor<2xui8>
// CHECK-NEXT: stablehlo.add %arg0, %arg0 : tensor<2xui8>
// CHECK-NEXT: stablehlo.add %arg0, %arg0 : tensor<2xui8>
func.func @spellings(%a: tensor<2xui8>, %b: tensor<?xui8>) {
  %0 = stablehlo.add %a, %a : tensor<2xui8>
  %1 = stablehlo.add %a, %b {mhlo.sharding = ""} : (tensor<2xui8>, tensor<?xui8>) -> tensor<2xui8>
  %2 = stablehlo.add %a, %a : (tensor<2xui8>, tensor<2xui8>) -> tensor<2xui8>
  %3 = "stablehlo.add"(%a, %a) : (tensor<2xui8>, tensor<2xui8>) -> tensor<2xui8>
  return
}

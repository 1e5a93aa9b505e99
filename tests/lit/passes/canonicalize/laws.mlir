// RUN: irtool --canonicalize %s | FileCheck %s

// An op whose scalar body is one primitive has the laws of that primitive, under its own flags.

// CHECK-LABEL: func @llvm_integers
// CHECK: %[[ZERO:.*]] = llvm.mlir.constant(0
// CHECK-NEXT: %[[NEGATED:.*]] = llvm.sub %[[ZERO]], %arg0
// CHECK-NEXT: return %arg0, %[[ZERO]], %arg0, %[[NEGATED]] :
func.func @llvm_integers(%x: i32) -> (i32, i32, i32, i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %a = llvm.add %zero, %x : i32
  %b = llvm.mul %x, %zero : i32
  %c = llvm.and %x, %x : i32
  %d = llvm.sub %zero, %x : i32
  return %a, %b, %c, %d : i32, i32, i32, i32
}

// CHECK-LABEL: func @llvm_floats
// CHECK: %[[SUM:.*]] = llvm.fadd
// CHECK-NEXT: return %[[SUM]], %arg0 :
func.func @llvm_floats(%x: f32) -> (f32, f32) {
  %zero = llvm.mlir.constant(0.0 : f32) : f32
  %a = llvm.fadd %x, %zero : f32
  %b = llvm.fadd %x, %zero {fastmathFlags = #llvm.fastmath<nsz>} : f32
  return %a, %b : f32, f32
}

// CHECK-LABEL: func @stablehlo_floats
// CHECK: %[[SUM:.*]] = stablehlo.add
// CHECK-NEXT: return %[[SUM]], %arg0 :
func.func @stablehlo_floats(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %plus = stablehlo.constant dense<0.0> : tensor<4xf32>
  %minus = stablehlo.constant dense<-0.0> : tensor<4xf32>
  %a = stablehlo.add %x, %plus : tensor<4xf32>
  %b = stablehlo.add %minus, %x : tensor<4xf32>
  return %a, %b : tensor<4xf32>, tensor<4xf32>
}

// On booleans the sum is an `or`, so true absorbs.
// CHECK-LABEL: func @stablehlo_integers
// CHECK-NEXT: %[[TRUE:.*]] = stablehlo.constant dense<true>
// CHECK-NEXT: return %[[TRUE]], %arg1 :
func.func @stablehlo_integers(%p: tensor<4xi1>, %u: tensor<4xui8>) -> (tensor<4xi1>, tensor<4xui8>) {
  %true = stablehlo.constant dense<true> : tensor<4xi1>
  %zero = stablehlo.constant dense<0> : tensor<4xui8>
  %a = stablehlo.add %p, %true : tensor<4xi1>
  %b = stablehlo.add %u, %zero : tensor<4xui8>
  return %a, %b : tensor<4xi1>, tensor<4xui8>
}

// The other operand cannot stand for a result of another type.
// CHECK-LABEL: func @other_type
// CHECK: stablehlo.add
func.func @other_type(%x: tensor<?xi8>) -> tensor<4xi8> {
  %zero = stablehlo.constant dense<0> : tensor<4xi8>
  %a = stablehlo.add %x, %zero : (tensor<?xi8>, tensor<4xi8>) -> tensor<4xi8>
  return %a : tensor<4xi8>
}

// RUN: irtool %s --load-pass-plugin %S/../double.py --double --check-equivalence | FileCheck %s

func.func @twice(%x: tensor<4xf32>, %n: i32) -> (tensor<4xf32>, i32) {
  %twos = arith.constant dense<2.0> : tensor<4xf32>
  %c2 = arith.constant 2 : i32
  %y = arith.mulf %x, %twos : tensor<4xf32>
  %m = arith.muli %c2, %n : i32
  return %y, %m : tensor<4xf32>, i32
}

func.func @thrice(%n: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %m = arith.muli %n, %c3 : i32
  return %m : i32
}

// CHECK:       module {
// CHECK-LABEL:   func.func @twice(
// CHECK-SAME:        %[[ARG0:[a-z0-9_]+]]: tensor<4xf32>, %[[ARG1:[a-z0-9_]+]]: i32) -> (tensor<4xf32>, i32) {
// CHECK-NEXT:      %[[V0:[a-z0-9_]+]] = arith.addf %[[ARG0]], %[[ARG0]] : tensor<4xf32>
// CHECK-NEXT:      %[[V1:[a-z0-9_]+]] = arith.addi %[[ARG1]], %[[ARG1]] : i32
// CHECK-NEXT:      return %[[V0]], %[[V1]] : tensor<4xf32>, i32
// CHECK-NEXT:    }
// CHECK-LABEL:   func.func @thrice(
// CHECK-SAME:        %[[ARG0:[a-z0-9_]+]]: i32) -> i32 {
// CHECK-NEXT:      %[[C3_I32:[a-z0-9_]+]] = arith.constant 3 : i32
// CHECK-NEXT:      %[[V0:[a-z0-9_]+]] = arith.muli %[[ARG0]], %[[C3_I32]] : i32
// CHECK-NEXT:      return %[[V0]] : i32
// CHECK-NEXT:    }
// CHECK-NEXT:  }

// RUN: irtool %s | irtool | FileCheck %s

// mlir-opt prints these labels in a way that it cannot read back.

// CHECK: -1: ^bb1
// CHECK: -2: ^bb2
// CHECK: 18446744073709551616: ^bb2
func.func @f(%j: i64) {
  cf.switch %j : i64, [default: ^wide, -1: ^wide]
^wide:
  %0 = arith.extsi %j : i64 to i128
  cf.switch %0 : i128, [default: ^done, -2: ^done, 18446744073709551616: ^done]
^done:
  return
}

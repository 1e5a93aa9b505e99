// RUN: irtool %s --cse --check-equivalence --proof-budget=0 --max-steps=8000 -o /dev/null 2>&1 | FileCheck %s
// RUN: irtool %s --cse --check-equivalence --proof-budget=0 --trials=9 -o /dev/null 2>&1 | FileCheck %s --check-prefix=AMPLE

// A verdict that rests on a few inputs is spelled out.
// CHECK: @f after 'cse': equal: on {{[1-8]}} input
// AMPLE-NOT: after 'cse'
// AMPLE: 1 equal, 0 different, 0 not checked
func.func @f(%x: tensor<524288xi32>) -> (tensor<524288xi32>, tensor<524288xi32>) {
  %a = arith.addi %x, %x : tensor<524288xi32>
  %b = arith.addi %x, %x : tensor<524288xi32>
  return %a, %b : tensor<524288xi32>, tensor<524288xi32>
}

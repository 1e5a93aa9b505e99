// RUN: irtool %s --canonicalize --prove -o %t 2>&1 | FileCheck %s
// CHECK: @twice after 'canonicalize': equal: proved for all inputs
// CHECK: 1 equal, 0 different, 0 not checked; 1 proved

// RUN: sh -c 'irtool-run %s --compare %t --prove --proof-budget 1 --trials 1; test $? -eq 3' > %t.out
// RUN: FileCheck %s --check-prefix=SHORT < %t.out
// SHORT: @twice: equal: on {{.*}} inputs; no proof: the budget ran out (--proof-budget)
// SHORT: 1 equal, 0 different, 0 not checked; 0 proved

func.func @twice(%x: i32, %y: i32) -> i32 {
  %once = arith.xori %x, %y : i32
  %twice = arith.xori %once, %y : i32
  return %twice : i32
}

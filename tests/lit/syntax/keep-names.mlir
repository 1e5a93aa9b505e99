// RUN: irtool --keep-names %s | FileCheck %s

// CHECK-LABEL: func.func @kept(%flag: i1, %7: i32) -> i32 {
// CHECK-NEXT:    %pair:2, %last = "my.three"()
// CHECK-NEXT:    %x = scf.if %flag -> (i32) {
// CHECK-NEXT:      %x = arith.addi %pair#1, %7 : i32
// CHECK:         %0 = arith.subi %x, %last : i32
// CHECK-NEXT:    cf.br ^done
// CHECK-NEXT:  ^done:
func.func @kept(%flag: i1, %7: i32) -> i32 {
  %pair:2, %last = "my.three"() : () -> (i32, i32, i32)
  %x = scf.if %flag -> i32 {
    %x = arith.addi %pair#1, %7 : i32
    scf.yield %x : i32
  } else {
    scf.yield %pair : i32
  }
  arith.subi %x, %last : i32
  cf.br ^done
^done:
  return %x : i32
}

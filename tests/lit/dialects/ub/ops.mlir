// RUN: irtool --mlir-print-op-generic %s | irtool | FileCheck %s

// CHECK-LABEL: @undefined(
// CHECK-NEXT:   %0 = ub.poison : vector<4xf32>
// CHECK-NEXT:   %1 = ub.poison {my.note} : i32
// CHECK-NEXT:   cf.br ^bb1
// CHECK-NEXT: ^bb1:
func.func @undefined() {
  %0 = ub.poison : vector<4xf32>
  %1 = ub.poison {my.note} <#ub.poison> : i32
  cf.br ^never
^never:
  ub.unreachable
}

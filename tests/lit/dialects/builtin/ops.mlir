// RUN: irtool --mlir-print-op-generic %s | irtool | FileCheck %s

// CHECK:      module @outer attributes {my.version = 2 : i32} {
// CHECK-NEXT:   module {
// CHECK-NEXT:   }
// CHECK-NEXT:   %0:2 = unrealized_conversion_cast %1 : i8 to i16, f32
// CHECK-NEXT:   %1 = unrealized_conversion_cast to i8
// CHECK-NEXT:   "my.graph"(%0#0) <{p = 1 : i64}> ({
// CHECK-NEXT:   ^bb0:
// CHECK-NEXT:   }, {
// CHECK-NEXT:     "my.jump"()[^bb1, ^bb1] : () -> ()
// CHECK-NEXT:   ^bb1: // 2 preds: ^bb0, ^bb0
// CHECK-NEXT:     "my.end"() : () -> ()
// CHECK-NEXT:   ^bb2: // no predecessors
// CHECK:        }) {d} : (i16) -> ()
module @outer attributes {my.version = 2 : i32} {
  module {}
  %a, %b = unrealized_conversion_cast %later : i8 to i16, f32
  %later = builtin.unrealized_conversion_cast to i8
  "my.graph"(%a) <{p = 1}> ({
  ^empty:
  }, {
    "my.jump"()[^next, ^next] : () -> ()
  ^next:
    "my.end"() : () -> ()
  ^never:
    "my.end"() : () -> ()
  }) {d} : (i16) -> ()
}

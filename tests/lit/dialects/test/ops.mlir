// RUN: irtool %s | FileCheck %s

// CHECK:      %0 = "test.constant"() <{value = 3 : index}> : () -> index
// CHECK-NEXT: %1 = "test.reify_bound"(%0) <{constant, type = "EQ"}> {note} : (index) -> index
// CHECK-NEXT: "test.compare"(%0, %1) <{cmp = "LE"}> : (index, index) -> ()
// CHECK-NEXT: "test.unheard_of"() {value = 1 : i64} : () -> ()
%three = "test.constant"() {value = 3 : index} : () -> index
%bound = "test.reify_bound"(%three) {constant, note} : (index) -> index
"test.compare"(%three, %bound) {cmp = "LE"} : (index, index) -> ()
"test.unheard_of"() {value = 1} : () -> ()

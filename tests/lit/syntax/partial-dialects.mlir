// RUN: irtool %s | FileCheck %s

// A defined op that is spelled as irtool does not know it passes through all the same.
// CHECK:      %x = test.constant 3 : index
// CHECK-NEXT: "test.constant"(%x) {value = 1 : i64} : (index) -> ()
// CHECK-NEXT: %0 = "test.constant"() <{newer = 1 : i64}> : () -> i1
%x = test.constant 3 : index
"test.constant"(%x) {value = 1} : (index) -> ()
%y = "test.constant"() <{newer = 1}> : () -> i1

// RUN: irtool --split-input-file %s | FileCheck %s
// RUN: irtool --split-input-file %s --canonicalize --cse | FileCheck %s
// RUN: irtool --split-input-file %s > %t && irtool --split-input-file %t | diff %t -
// RUN: irtool --split-input-file %s --keep-names --verify-roundtrip | irtool --split-input-file | FileCheck %s

// One list names the arguments of both regions, also for a loop further in.
// CHECK-LABEL: func.func @shared(%arg0: i32) {
// CHECK-NEXT:    my.while(%i = %arg0, %arg1 = %arg0) cond {
// CHECK-NEXT:      my.test %i
// CHECK-NEXT:    } do {
// CHECK-NEXT:      my.while(%j = %arg1) cond {
// CHECK-NEXT:        my.test %j
// CHECK-NEXT:      } do {
// CHECK-NEXT:        %[[SUM:.*]] = arith.subi %i, %j : i32
// CHECK-NEXT:        my.yield %[[SUM]], %arg1
func.func @shared(%x: i32) {
  my.while(%i = %x, %arg7 = %x) cond {
    my.test %i
  } do {
    my.while(%j = %arg7) cond {
      my.test %j
    } do {
      %0 = arith.subi %i, %j : i32
      my.yield %0, %arg7
    }
  }
  return
}

// -----

// A shared argument clashes with no region's own, and a region may define the name anew.
// CHECK-LABEL: func.func @mixed() {
// CHECK-NEXT:    my.cases(%arg1: i32, %arg0: i32) {
// CHECK-NEXT:      my.use %arg1
// CHECK-NEXT:    } case(%arg1: f32) {
// CHECK-NEXT:      my.use %arg1, %arg0
// CHECK-NEXT:    } default {
// CHECK-NEXT:      %{{.*}} = my.make
func.func @mixed() {
  my.cases(%arg8: i32, %arg9: i32) {
    my.use %arg8
  } case(%arg5: f32) {
    my.use %arg5, %arg9
  } default {
    %arg9 = my.make
  }
  return
}

// -----

// The op's text repeats a name of its region's label.
// CHECK-LABEL: func.func @announced(%arg0: i32) {
// CHECK-NEXT:    my.if (%arg2 = %arg0) {
// CHECK-NEXT:    ^bb0(%arg1: i1, %arg2: i32):
func.func @announced(%x: i32) {
  my.if (%arg5 = %x) {
  ^entry(%arg4: i1, %arg5: i32):
    my.use %arg5
  }
  return
}

// -----

// Declarations, whose names stand for no values.
// CHECK:      my.func private @tied(%arg3: i32) -> %arg3
// CHECK-NEXT: my.func private @range(%a[%b for %c]: !my.buffer)
// CHECK-NEXT: my.module.extern @ports(in %a : i1, out y : i1)
my.func private @tied(%arg3: i32) -> %arg3
my.func private @range(%a[%b for %c]: !my.buffer)
my.module.extern @ports(in %a : i1, out y : i1)

// -----

// Ports keep their names. %7 is a use of a later value, or an argument: the output fits both.
// CHECK:      my.module @top(in %arg1 : i1, in %arg0 : i1) {
// CHECK-NEXT:   my.when %0 {
// CHECK-NEXT:     my.use %0, %arg1
// CHECK-NEXT:   }
// CHECK-NEXT:   %0 = my.not %arg0
my.module @top(in %arg1 : i1, in %arg0 : i1) {
  my.when %7 {
    my.use %7, %arg1
  }
  %7 = my.not %arg0
}

// -----

// In mid line, the short name of an op may be a keyword.
// CHECK:      my.global @table constant : i32 {
// CHECK:      my.import @other module @lib yield
// CHECK-NEXT: func.func @f() {
// CHECK-NEXT:   my.note @table
// CHECK-NEXT:   call @f() : () -> ()
my.global @table constant : i32 {
  my.end
}
my.import @other module @lib yield
func.func @f() {
  my.note @table call @f() : () -> () return
}

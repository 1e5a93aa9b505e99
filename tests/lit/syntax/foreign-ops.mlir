// RUN: irtool --split-input-file %s | FileCheck %s
// RUN: irtool --split-input-file %s > %t && irtool --split-input-file %t | diff %t -

// Operands are renamed; a result keeps a name that is more than a number.
// CHECK-LABEL: func.func @names(%arg0: f32) -> f32 {
// CHECK-NEXT:    %wide = my.widen %arg0 by 2 : f32 -> f64
// CHECK-NEXT:    %0:2 = my.split %wide
// CHECK-NEXT:    %1 = arith.addf %0#0, %0#1 : f32
func.func @names(%x: f32) -> f32 {
  %wide = my.widen   %x by 2 : f32 -> f64  // a comment
  %7:2 = my.split %wide
  %sum = arith.addf %7#0, %7#1 : f32
  return %sum : f32
}

// -----

// Ops on one line, and one op on several.
// CHECK-LABEL: func.func @lines
// CHECK-NEXT:    my.fence
// CHECK-NEXT:    %c1 = arith.constant 1 : index
// CHECK-NEXT:    %0 = my.reduce(%arg0 init: %c1) applies my.add across
// CHECK-NEXT:      dimensions = [0],
// CHECK-NEXT:      kind = my.fast : i32
// CHECK-NEXT:    my.print %0 : i32
// CHECK-NEXT:    return
func.func @lines(%x: i32) {
  my.fence %one = arith.constant 1 : index
  %0 = my.reduce(%x init: %one) applies my.add across
    dimensions = [0],
    kind = my.fast : i32
  my.print %0 : i32 return
}

// -----

// Values and aliases inside brackets.
// CHECK:       #layout = #my.layout<rows = 4>
// CHECK-LABEL: func.func @holes
// CHECK-NEXT:    %ok = my.query<%arg0 : !my.device> {limit = %arg1, note = "%d #layout"} : tensor<?xf32, #layout>{%arg1}
#layout = #my.layout<rows = 4>
func.func @holes(%d: !my.device, %n: index) {
  %ok = my.query<%d : !my.device> {limit = %n, note = "%d #layout"} : tensor<?xf32, #layout>{%n}
  return
}

// -----

// Each region takes the new names before it. Short names inside belong to the foreign dialect.
// CHECK-LABEL: my.func public @regions(%n: index) attributes {inline} {
// CHECK-NEXT:    %c0 = arith.constant 0 : index
// CHECK-NEXT:    my.stages first(%i = %c0) {
// CHECK-NEXT:      %1 = arith.addi %i, %n : index
// CHECK-NEXT:      yield %1
// CHECK-NEXT:    } case 2 second(%i: f32) {
// CHECK-NEXT:      %1 = arith.negf %i : f32
// CHECK-NEXT:      my.done
// CHECK-NEXT:    } {}
// CHECK-NEXT:    my.branch ^bb1(%n : index) unwind ^bb1 : () -> ()
// CHECK-NEXT:  ^bb1(%{{.*}}: index):
// CHECK-NEXT:    return
// CHECK:       my.func private @declared(%unused: i32)
my.func public @regions(%n: index loc("n.py":1:1)) attributes {inline} {
  %zero = arith.constant 0 : index
  my.stages first(%i = %zero) {
    %a = arith.addi %i, %n : index
    yield %a
  } case 2 second(%i: f32) {
    %a = arith.negf %i : f32
    my.done
  } {} loc("n.py":2:1)
  my.branch ^next(%n : index) unwind ^next : () -> ()
^next(%m: index):
  return
}
my.func private @declared(%unused: i32)
my.func private @spaced(%unused : i32)

// -----

// An isolated region may reuse an outer name, at another type.
// CHECK-LABEL: func.func @shadow(%arg0: i32) {
// CHECK-NEXT:    my.isolated(%arg0: f32) {
// CHECK-NEXT:      %0 = arith.negf %arg0 : f32
func.func @shadow(%x: i32) {
  my.isolated(%x: f32) {
    %y = arith.negf %x : f32
    my.end
  }
  return
}

// -----

// The last op of a foreign region may feed an unwritten terminator, so it stays as written.
// CHECK-LABEL: func.func @masked
// CHECK:         %0 = my.mask %arg0 {
// CHECK-NEXT:      arith.addi %arg1, %arg1 : i32
// CHECK-NEXT:    } : i1 -> i32
func.func @masked(%m: i1, %x: i32) -> i32 {
  %0 = my.mask %m { arith.addi %x, %x : i32 } : i1 -> i32
  return %0 : i32
}

// -----

// A use before its definition, and a resource that only foreign text names.
// CHECK:      my.use %0 dense_resource<blob>
// CHECK-NEXT: %0 = my.make
// CHECK:      blob: "0x0400000001000000"
my.use %9 dense_resource<blob> : tensor<1xi32>
%9 = my.make
{-# dialect_resources: { builtin: { blob: "0x0400000001000000" } } #-}

// RUN: irtool --mlir-print-op-generic %s | irtool | FileCheck %s

// CHECK: func.func private @declared(i32 {my.a}, f32) -> (i1 {my.r = 1 : i64})
func.func private @declared(%named: i32 {my.a}, %too: f32) -> (i1 {my.r = 1})

// CHECK: func.func nested @"odd name"() -> (() -> ()) attributes {my.x, no_inline}
func.func nested @"odd name"() -> (() -> ()) attributes {no_inline, my.x}

// CHECK: func.func @unaliased(%arg0: i1 {my.map = affine_map<(d0) -> (d0)>})
func.func @unaliased(%x: i1 {my.map = affine_map<(i) -> (i)>}) {
  return
}

// CHECK-LABEL: func.func @calls(%arg0: i32, %arg1: f32) -> i1 {
// CHECK-NEXT:    %0 = call @declared(%arg0, %arg1) {no_inline} : (i32, f32) -> i1
// CHECK-NEXT:    %f = constant @declared : (i32, f32) -> i1
// CHECK-NEXT:    %1 = call_indirect %f(%arg0, %arg1) : (i32, f32) -> i1
// CHECK-NEXT:    scf.if %1 {
// CHECK-NEXT:      %2 = func.call @calls(
// CHECK:         return %0 : i1
func.func @calls(i32, f32) -> i1 {
^entry(%a: i32, %b: f32):
  %direct = func.call @declared(%a, %b) {no_inline} : (i32, f32) -> i1
  %callee = constant @declared : (i32, f32) -> i1
  %indirect = call_indirect %callee(%a, %b) : (i32, f32) -> i1
  scf.if %indirect {
    %again = func.call @calls(%a, %b) : (i32, f32) -> i1
  }
  func.return %direct : i1
}

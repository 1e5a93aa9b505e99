// RUN: irtool --mlir-print-op-generic %s | irtool | FileCheck %s

// CHECK-LABEL: @branches(
// CHECK-NEXT:   cf.assert %arg0, "must \22hold\22"
// CHECK-NEXT:   cf.cond_br %arg0 weights([9, 1]), ^bb1(%arg1, %arg2 : i32, f32), ^bb3
// CHECK-NEXT: ^bb1(%0: i32, %1: f32):
// CHECK-NEXT:   cf.br ^bb2(%0 : i32) {my.note}
// CHECK-NEXT: ^bb2(%2: i32):
// CHECK-NEXT:   cf.cond_br %arg0, ^bb3, ^bb2(%2 : i32)
// CHECK-NEXT: ^bb3:
func.func @branches(%b: i1, %i: i32, %f: f32) {
  cf.assert %b, "must \"hold\""
  cf.cond_br %b weights([9, 1]), ^likely(%i, %f : i32, f32), ^done
^likely(%x: i32, %y: f32):
  cf.br ^again(%x : i32) {my.note}
^again(%z: i32):
  cf.cond_br %b, ^done, ^again(%z : i32)
^done:
  return
}

// CHECK-LABEL: @switches(
// CHECK-NEXT:   cf.switch %arg1 : i32, [
// CHECK-NEXT:     default: ^bb1(%arg3 : f32),
// CHECK-NEXT:     4294967295: ^bb3,
// CHECK-NEXT:     7: ^bb2(%arg1, %arg3 : i32, f32)
// CHECK-NEXT:   ]
// CHECK-NEXT: ^bb1(%0: f32):
// CHECK-NEXT:   cf.switch %arg0 : i1, [
// CHECK-NEXT:     default: ^bb3] {my.note}
// CHECK-NEXT: ^bb2(%1: i32, %2: f32):
// CHECK-NEXT:   cf.switch %arg2 : i64, [
// CHECK-NEXT:     default: ^bb3,
// CHECK-NEXT:     4294967296: ^bb1(%2 : f32)
// CHECK-NEXT:   ]
// CHECK-NEXT: ^bb3:
func.func @switches(%b: i1, %i: i32, %j: i64, %f: f32) {
  cf.switch %i : i32, [default: ^pass(%f : f32), -1: ^done, 7: ^pair(%i, %f : i32, f32)]
^pass(%x: f32):
  cf.switch %b : i1, [default: ^done] {my.note}
^pair(%y: i32, %z: f32):
  cf.switch %j : i64, [default: ^done, 4294967296: ^pass(%z : f32)]
^done:
  return
}

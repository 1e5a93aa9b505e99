// RUN: irtool --canonicalize=test-convergence %s | FileCheck %s --check-prefixes=CHECK,APART
// RUN: irtool --canonicalize="region-simplify=aggressive test-convergence" %s | FileCheck %s --check-prefixes=CHECK,MERGED
// RUN: irtool --canonicalize="region-simplify=disabled test-convergence" %s | FileCheck %s --check-prefix=KEPT

// CHECK-LABEL: @known_edges
// CHECK-NEXT: return %arg1
func.func @known_edges(%x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  %two = arith.constant 2 : i32
  cf.assert %true, "never fails"
  cf.cond_br %true, ^choose(%two : i32), ^end(%x : i32)
^choose(%flag: i32):
  cf.switch %flag : i32, [default: ^end(%x : i32), 1: ^end(%flag : i32), 2: ^end(%y : i32)]
^end(%result: i32):
  return %result : i32
}

// CHECK-LABEL: @one_destination
// CHECK-NEXT: arith.select %arg0, %arg1, %arg2
// CHECK-NEXT: return
func.func @one_destination(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^empty, ^end(%y : i32)
^empty:
  cf.br ^end(%x : i32)
^end(%result: i32):
  return %result : i32
}

// CHECK-LABEL: @dead_cycle
// CHECK-NEXT: cf.br ^bb1{{$}}
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: "test.again"
// CHECK-NEXT: cf.cond_br %{{.*}}, ^bb1, ^bb2
// KEPT-LABEL: @dead_cycle
// KEPT: arith.muli
func.func @dead_cycle(%x: i32) {
  cf.br ^loop(%x : i32)
^loop(%unused: i32):
  %next = arith.muli %unused, %unused : i32
  %again = "test.again"() : () -> i1
  cf.cond_br %again, ^loop(%next : i32), ^end
^end:
  return
}

// CHECK-LABEL: @foreign_branch
// CHECK-NEXT: other.jump ^bb1(%arg0 : i32)
// CHECK-NEXT: ^bb1(%{{.*}}: i32)
func.func @foreign_branch(%x: i32) {
  other.jump ^next(%x : i32)
^next(%unused: i32):
  return
}

// CHECK-LABEL: @equal_blocks
// APART-COUNT-2: arith.muli
// MERGED-NEXT: %[[CHOSEN:.*]] = arith.select %arg0, %arg1, %arg2
// MERGED-NEXT: arith.muli %[[CHOSEN]], %[[CHOSEN]]
// MERGED-NEXT: return
func.func @equal_blocks(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^square_x, ^square_y
^square_x:
  %a = arith.muli %x, %x : i32
  return %a : i32
^square_y:
  %b = arith.muli %y, %y : i32
  return %b : i32
}

// CHECK-LABEL: @cycle_in_unreachable_block
// CHECK-NEXT: return
// CHECK-NEXT: }
// KEPT-LABEL: @cycle_in_unreachable_block
// KEPT-COUNT-2: arith.addi
func.func @cycle_in_unreachable_block() {
  return
^never:
  %one = arith.constant 1 : i32
  %a = arith.addi %b, %one : i32
  %b = arith.addi %a, %one : i32
  "test.use"(%b) : (i32) -> ()
  return
}

// CHECK-LABEL: module @graph
// CHECK-COUNT-2: arith.negf
// CHECK-NEXT: "test.use"
// CHECK-NEXT: }
module @graph {
  %a = arith.negf %b : f32
  %b = arith.negf %a : f32
  "test.use"(%b) : (f32) -> ()
  %dead = arith.addi %dead, %dead : i32
}

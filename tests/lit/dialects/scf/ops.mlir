// RUN: irtool --mlir-print-op-generic %s | irtool | FileCheck %s

// CHECK-LABEL: @counted(
// CHECK-NEXT:   scf.for %arg3 = %arg1 to %arg1 step %arg1 {
// CHECK-NEXT:   } {my.note}
// CHECK-NEXT:   %0:2 = scf.for unsigned %arg3 = %arg0 to %arg0 step %arg0 iter_args(%arg4 = %arg2, %arg5 = %arg0) -> (f32, i32)  : i32 {
// CHECK-NEXT:     scf.yield %arg4, %arg3 : f32, i32
// CHECK-NEXT:   }
func.func @counted(%i: i32, %n: index, %f: f32) {
  scf.for %x = %n to %n step %n {
  } {my.note}
  %0:2 = scf.for unsigned %x = %i to %i step %i iter_args(%p = %f, %q = %i) -> (f32, i32) : i32 {
    scf.yield %p, %x : f32, i32
  }
  return
}

// CHECK-LABEL: @conditional_loops(
// CHECK-NEXT:   %0 = scf.while (%arg3 = %arg1) : (i32) -> f32 {
// CHECK-NEXT:     scf.condition(%arg0) %arg2 : f32
// CHECK-NEXT:   } do {
// CHECK-NEXT:   ^bb0(%arg3: f32):
// CHECK-NEXT:     scf.yield %arg1 : i32
// CHECK-NEXT:   } attributes {my.note}
// CHECK-NEXT:   scf.while : () -> () {
// CHECK-NEXT:     scf.condition(%arg0)
// CHECK-NEXT:   } do {
// CHECK-NEXT:     scf.yield
// CHECK-NEXT:   }
func.func @conditional_loops(%b: i1, %i: i32, %f: f32) {
  %0 = scf.while (%x = %i) : (i32) -> f32 {
    scf.condition(%b) %f : f32
  } do {
^bb0(%y: f32):
    scf.yield %i : i32
  } attributes {my.note}
  scf.while : () -> () {
    scf.condition(%b)
  } do {
    scf.yield
  }
  return
}

// CHECK-LABEL: @choices(
// CHECK-NEXT:   scf.if %arg0 {
// CHECK-NEXT:   }
// CHECK-NEXT:   scf.if %arg0 {
// CHECK-NEXT:   } else {
// CHECK-NEXT:   } {my.note}
// CHECK-NEXT:   %0 = scf.if %arg0 -> (i32) {
// CHECK-NEXT:     scf.yield %arg1 : i32
// CHECK-NEXT:   } else {
// CHECK-NEXT:     scf.yield %arg1 : i32
// CHECK-NEXT:   }
// CHECK-NEXT:   %1 = scf.index_switch %arg2 -> i32
// CHECK-NEXT:   case -1 {
// CHECK-NEXT:     scf.yield %0 : i32
// CHECK-NEXT:   }
// CHECK-NEXT:   default {
// CHECK-NEXT:     scf.yield %arg1 : i32
// CHECK-NEXT:   }
// CHECK-NEXT:   scf.index_switch %arg2 {my.note}
// CHECK-NEXT:   default {
// CHECK-NEXT:   }
// CHECK-NEXT:   %2 = scf.execute_region -> i32 no_inline {
// CHECK-NEXT:     cf.br ^bb1
// CHECK-NEXT:   ^bb1:
// CHECK-NEXT:     scf.yield %1 : i32
// CHECK-NEXT:   }
func.func @choices(%b: i1, %i: i32, %n: index) {
  scf.if %b {
  }
  scf.if %b {
  } else {
  } {my.note}
  %0 = scf.if %b -> i32 {
    scf.yield %i : i32
  } else {
    scf.yield %i : i32
  }
  %1 = scf.index_switch %n -> i32
  case -1 {
    scf.yield %0 : i32
  }
  default {
    scf.yield %i : i32
  }
  scf.index_switch %n {my.note} default {
  }
  %2 = scf.execute_region -> i32 no_inline {
    cf.br ^last
^last:
    scf.yield %1 : i32
  }
  return
}

// CHECK-LABEL: @grids(
// CHECK-NEXT:   scf.parallel (%arg3, %arg4) = (%arg1, %arg1) to (%arg1, %arg1) step (%arg1, %arg1) {
// CHECK-NEXT:     scf.reduce
// CHECK-NEXT:   }
// CHECK-NEXT:   %0:2 = scf.parallel (%arg3) = (%arg1) to (%arg1) step (%arg1) init (%arg2, %arg0) -> (f32, i32) {
// CHECK-NEXT:     scf.reduce(%arg2, %arg0 : f32, i32) {
// CHECK-NEXT:     ^bb0(%arg4: f32, %arg5: f32):
// CHECK-NEXT:       scf.reduce.return %arg4 : f32
// CHECK-NEXT:     }, {
// CHECK-NEXT:     ^bb0(%arg4: i32, %arg5: i32):
// CHECK-NEXT:       scf.reduce.return %arg5 : i32
// CHECK-NEXT:     }
// CHECK-NEXT:   }
func.func @grids(%i: i32, %n: index, %f: f32) {
  scf.parallel (%x, %y) = (%n, %n) to (%n, %n) step (%n, %n) {
  }
  %0:2 = scf.parallel (%x) = (%n) to (%n) step (%n) init (%f, %i) -> (f32, i32) {
    scf.reduce(%f, %i : f32, i32) {
    ^bb0(%p: f32, %q: f32):
      scf.reduce.return %p : f32
    }, {
    ^bb0(%p: i32, %q: i32):
      scf.reduce.return %q : i32
    }
  }
  return
}

// CHECK-LABEL: @threads(
// CHECK-NEXT:   scf.forall (%arg2, %arg3) = (1, %arg0) to (%arg0, 8) step (2, 1) {
// CHECK-NEXT:   } {mapping = [#gpu.thread<x>, #gpu.thread<y>]}
// CHECK-NEXT:   %0 = scf.forall (%arg2) in (1) shared_outs(%arg3 = %arg1) -> (tensor<4xi32>) {
// CHECK-NEXT:     scf.forall.in_parallel {
// CHECK-NEXT:       tensor.parallel_insert_slice %arg1 into %arg3[%arg2] [4] [1] : tensor<4xi32> into tensor<4xi32>
// CHECK-NEXT:     }
// CHECK-NEXT:   }
func.func @threads(%n: index, %t: tensor<4xi32>) {
  scf.forall (%x, %y) = (1, %n) to (%n, 8) step (2, 1) {
  } {mapping = [#gpu.thread<x>, #gpu.thread<y>]}
  %0 = scf.forall (%x) in (1) shared_outs(%out = %t) -> tensor<4xi32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %out[%x] [4] [1] : tensor<4xi32> into tensor<4xi32>
    }
  }
  return
}

// RUN: irtool %s --canonicalize --cse --loop-invariant-code-motion --check-equivalence --trials=4 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=SAME <%t
// SAME: {{[0-9]+}} equal, 0 different, 0 not checked

// CHECK-LABEL: @undone
// CHECK-NEXT: tt.return %arg0, %arg0, %arg1
tt.func @undone(%x: tensor<2x4xi32>, %y: tensor<2x4xi32>) -> (tensor<2x4xi32>, tensor<2x4xi32>, tensor<2x4xi32>) {
  %0 = tt.trans %x {order = array<i32: 1, 0>} : tensor<2x4xi32> -> tensor<4x2xi32>
  %1 = tt.trans %0 {order = array<i32: 1, 0>} : tensor<4x2xi32> -> tensor<2x4xi32>
  %2 = tt.reshape %x : tensor<2x4xi32> -> tensor<8xi32>
  %3 = tt.reshape %2 : tensor<8xi32> -> tensor<2x4xi32>
  %4 = tt.join %3, %y : tensor<2x4xi32> -> tensor<2x4x2xi32>
  %5, %6 = tt.split %4 : tensor<2x4x2xi32> -> tensor<2x4xi32>
  tt.return %1, %5, %6 : tensor<2x4xi32>, tensor<2x4xi32>, tensor<2x4xi32>
}

// CHECK-LABEL: @still_moves
// CHECK-NEXT: tt.trans %arg0 {order = array<i32: 2, 1, 0>}
// CHECK-NEXT: tt.split
// CHECK-NEXT: tt.join
tt.func @still_moves(%x: tensor<2x2x2xi32>) -> tensor<2x2x2xi32> {
  %0 = tt.trans %x {order = array<i32: 1, 2, 0>} : tensor<2x2x2xi32> -> tensor<2x2x2xi32>
  %1 = tt.trans %0 {order = array<i32: 1, 0, 2>} : tensor<2x2x2xi32> -> tensor<2x2x2xi32>
  %a, %b = tt.split %1 : tensor<2x2x2xi32> -> tensor<2x2xi32>
  %2 = tt.join %b, %a : tensor<2x2xi32> -> tensor<2x2x2xi32>
  tt.return %2 : tensor<2x2x2xi32>
}

// CHECK-LABEL: @constants
// CHECK-NEXT: arith.constant dense<-2> : tensor<1x4xi32>
// CHECK-NEXT: tt.return
tt.func @constants() -> tensor<1x4xi32> {
  %c = arith.constant -1 : i32
  %0 = tt.splat %c : i32 -> tensor<4xi32>
  %1 = tt.expand_dims %0 {axis = 0 : i32} : tensor<4xi32> -> tensor<1x4xi32>
  %2 = tt.mulhiui %1, %1 : tensor<1x4xi32>
  tt.return %2 : tensor<1x4xi32>
}

// CHECK-LABEL: @masks
// CHECK-NEXT: tt.load %arg0 :
// CHECK-NEXT: tt.store %arg1, %0 :
// CHECK-NEXT: tt.return
tt.func @masks(%p: !tt.ptr<f32>, %q: !tt.ptr<f32>, %x: f32) {
  %true = arith.constant true
  %false = arith.constant false
  %c0 = arith.constant 0 : i32
  %same = tt.addptr %p, %c0 : !tt.ptr<f32>, i32
  %0 = tt.load %same, %true, %x : !tt.ptr<f32>
  %1 = tt.load %q, %false, %0 : !tt.ptr<f32>
  tt.store %q, %1, %true : !tt.ptr<f32>
  tt.store %p, %x, %false : !tt.ptr<f32>
  tt.return
}

// An atomic is neither merged nor hoisted, and a load is not merged across it.
// CHECK-LABEL: @effects
// CHECK: tt.clampf
// CHECK: scf.for
// CHECK-NEXT: tt.load
// CHECK-NEXT: tt.atomic_rmw
// CHECK-NEXT: tt.atomic_rmw
// CHECK-NEXT: tt.load
tt.func @effects(%p: !tt.ptr<f32>, %x: f32, %y: f32, %n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %0 = tt.clampf %x, %y, %y, propagateNan = none : f32
    %1 = tt.load %p : !tt.ptr<f32>
    %2 = tt.atomic_rmw fadd, relaxed, gpu, %p, %0 : (!tt.ptr<f32>, f32) -> f32
    %3 = tt.atomic_rmw fadd, relaxed, gpu, %p, %0 : (!tt.ptr<f32>, f32) -> f32
    %4 = tt.load %p : !tt.ptr<f32>
    %5 = arith.addf %1, %4 : f32
    tt.store %p, %5 : !tt.ptr<f32>
  }
  tt.return
}

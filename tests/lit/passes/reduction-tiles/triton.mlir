// RUN: irtool %s --shrink-reduction-tiles --check-equivalence --trials=8 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=SAME <%t
// SAME: {{[0-9]+}} equal, 0 different, 0 not checked

// Three elements need a tile of four, and the other 28 ones are added at once.
// CHECK-LABEL: @constant_mask
// CHECK-NOT: 32x
// CHECK: tt.load {{.*}} : tensor<4x!tt.ptr<f32>>
// CHECK: arith.constant 2.800000e+01 : f32
tt.func public @constant_mask(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>) {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %three = arith.constant dense<3> : tensor<32xi32>
  %live = arith.cmpi slt, %s, %three : tensor<32xi32>
  %x = tt.load %from, %live, %ones : tensor<32x!tt.ptr<f32>>
  %sum = "tt.reduce"(%x) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tt.reduce.return %c : f32
  }) : (tensor<32xf32>) -> f32
  tt.store %out, %sum : !tt.ptr<f32>
  tt.return
}

// CHECK-LABEL: @assumed
// CHECK-NOT: 32x
// CHECK: tt.load {{.*}} : tensor<8x!tt.ptr<f32>>
tt.func public @assumed(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>, %n: i32) {
  %c9 = arith.constant 9 : i32
  %is_small = arith.cmpi slt, %n, %c9 : i32
  llvm.intr.assume %is_small : i1
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %limit = tt.splat %n : i32 -> tensor<32xi32>
  %live = arith.cmpi slt, %s, %limit : tensor<32xi32>
  %x = tt.load %from, %live, %ones : tensor<32x!tt.ptr<f32>>
  %sum = "tt.reduce"(%x) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tt.reduce.return %c : f32
  }) : (tensor<32xf32>) -> f32
  tt.store %out, %sum : !tt.ptr<f32>
  tt.return
}

// The bound is 4, and `<=` lets a fifth element through.
// CHECK-LABEL: @clamped
// CHECK-NOT: 32x
// CHECK: tt.load {{.*}} : tensor<8x!tt.ptr<f32>>
tt.func public @clamped(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>, %any: i32) {
  %c4 = arith.constant 4 : i32
  %n = arith.minsi %any, %c4 : i32
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %limit = tt.splat %n : i32 -> tensor<32xi32>
  %live = arith.cmpi sle, %s, %limit : tensor<32xi32>
  %x = tt.load %from, %live, %ones : tensor<32x!tt.ptr<f32>>
  %sum = "tt.reduce"(%x) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tt.reduce.return %c : f32
  }) : (tensor<32xf32>) -> f32
  tt.store %out, %sum : !tt.ptr<f32>
  tt.return
}

// CHECK-LABEL: @mask_with_holes
// CHECK-NOT: 32x
// CHECK: tt.load {{.*}} : tensor<4x!tt.ptr<f32>>
tt.func public @mask_with_holes(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>) {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %three = arith.constant dense<3> : tensor<32xi32>
  %live = arith.cmpi slt, %s, %three : tensor<32xi32>
  %odd = arith.trunci %s : tensor<32xi32> to tensor<32xi1>
  %both = arith.andi %odd, %live : tensor<32xi1>
  %x = tt.load %from, %both, %ones : tensor<32x!tt.ptr<f32>>
  %sum = "tt.reduce"(%x) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tt.reduce.return %c : f32
  }) : (tensor<32xf32>) -> f32
  tt.store %out, %sum : !tt.ptr<f32>
  tt.return
}

// CHECK-LABEL: @store_reaches_into_the_tail
// CHECK-NOT: 32x
// CHECK: tt.store {{.*}} : tensor<16x!tt.ptr<f32>>
tt.func public @store_reaches_into_the_tail(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>) {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %three = arith.constant dense<3> : tensor<32xi32>
  %live = arith.cmpi slt, %s, %three : tensor<32xi32>
  %x = tt.load %from, %live, %ones : tensor<32x!tt.ptr<f32>>
  %nine = arith.constant dense<9> : tensor<32xi32>
  %wanted = arith.cmpi slt, %s, %nine : tensor<32xi32>
  %to_0 = tt.splat %out : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %to = tt.addptr %to_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  tt.store %to, %x, %wanted : tensor<32x!tt.ptr<f32>>
  tt.return
}

// CHECK-LABEL: @counter_bounds_the_mask
// CHECK-NOT: 32x
// CHECK: scf.for
// CHECK: tt.load {{.*}} : tensor<8x!tt.ptr<f32>>
tt.func public @counter_bounds_the_mask(%in: !tt.ptr<f32>) {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %c7 = arith.constant 7 : i32
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  scf.for %n = %c0 to %c7 step %c2 : i32 {
    %limit = tt.splat %n : i32 -> tensor<32xi32>
    %live = arith.cmpi slt, %s, %limit : tensor<32xi32>
    %x = tt.load %from, %live, %ones : tensor<32x!tt.ptr<f32>>
    %sum = "tt.reduce"(%x) <{axis = 0 : i32}> ({
    ^bb0(%a: f32, %b: f32):
      %c = arith.addf %a, %b : f32
      tt.reduce.return %c : f32
    }) : (tensor<32xf32>) -> f32
    tt.store %in, %sum : !tt.ptr<f32>
  }
  tt.return
}

// CHECK-LABEL: @range_is_shared
// CHECK: tt.load {{.*}} : tensor<4x!tt.ptr<f32>>
// CHECK: tt.store {{.*}} : tensor<32x!tt.ptr<f32>>
tt.func public @range_is_shared(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>) {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %three = arith.constant dense<3> : tensor<32xi32>
  %live = arith.cmpi slt, %s, %three : tensor<32xi32>
  %x = tt.load %from, %live, %ones : tensor<32x!tt.ptr<f32>>
  %sum = "tt.reduce"(%x) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tt.reduce.return %c : f32
  }) : (tensor<32xf32>) -> f32
  tt.store %out, %sum : !tt.ptr<f32>
  tt.store %from, %ones : tensor<32x!tt.ptr<f32>>
  tt.return
}

// CHECK-LABEL: @hints
// CHECK: tt.addptr {{.*}} {tt.contiguity = dense<4> : tensor<1xi32>, tt.divisibility = dense<16> : tensor<1xi32>}
// CHECK: arith.addf {{.*}} {tt.constancy = 4 : i32}
tt.func public @hints(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>) {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %base = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %base, %s {tt.contiguity = dense<32> : tensor<1xi32>, tt.divisibility = dense<16> : tensor<1xi32>}
      : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %half = arith.constant dense<0.5> : tensor<32xf32>
  %ones = arith.addf %half, %half {tt.constancy = 32 : i32} : tensor<32xf32>
  %three = arith.constant dense<3> : tensor<32xi32>
  %live = arith.cmpi slt, %s, %three : tensor<32xi32>
  %x = tt.load %from, %live, %ones : tensor<32x!tt.ptr<f32>>
  %sum = "tt.reduce"(%x) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tt.reduce.return %c : f32
  }) : (tensor<32xf32>) -> f32
  tt.store %out, %sum : !tt.ptr<f32>
  tt.return
}

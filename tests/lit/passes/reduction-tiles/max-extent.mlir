// RUN: irtool %s --shrink-reduction-tiles=max-extent=5 --check-equivalence --trials=8 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=SAME <%t
// RUN: not irtool %s --shrink-reduction-tiles=max-extent=0 2>&1 | FileCheck %s --check-prefix=ZERO
// SAME: 1 equal, 0 different, 0 not checked
// ZERO: error: {{.*}}max-extent of 0

// CHECK-LABEL: @reduced
// CHECK-NOT: 32x
// CHECK: tt.load {{.*}} : tensor<8x!tt.ptr<f32>>
tt.func public @reduced(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>, %n: i32) {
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

// The promise is about reduced axes only.
// CHECK-LABEL: @copied
// CHECK: tt.load {{.*}} : tensor<32x!tt.ptr<f32>>
tt.func public @copied(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>, %n: i32) {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %limit = tt.splat %n : i32 -> tensor<32xi32>
  %live = arith.cmpi slt, %s, %limit : tensor<32xi32>
  %x = tt.load %from, %live, %ones : tensor<32x!tt.ptr<f32>>
  %to_0 = tt.splat %out : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %to = tt.addptr %to_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  tt.store %to, %x, %live : tensor<32x!tt.ptr<f32>>
  tt.return
}

// And about loads only.
// CHECK-LABEL: @store_has_its_own_extent
// CHECK: tt.load {{.*}} : tensor<32x!tt.ptr<f32>>
tt.func public @store_has_its_own_extent(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>, %n: i32, %m: i32) {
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
  %other_limit = tt.splat %m : i32 -> tensor<32xi32>
  %wanted = arith.cmpi slt, %s, %other_limit : tensor<32xi32>
  tt.store %from, %x, %wanted : tensor<32x!tt.ptr<f32>>
  tt.return
}

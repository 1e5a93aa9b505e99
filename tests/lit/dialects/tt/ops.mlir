// Only a known op has a generic form, so nothing here is carried along as foreign text.
// RUN: irtool --mlir-print-op-generic %s | irtool | FileCheck %s
// RUN: irtool-run %s --grid=2,3 | FileCheck %s --check-prefix=RESULT

// CHECK-LABEL: tt.func private @square(%arg0: tensor<2x2xf32>) -> tensor<2x2xf32>
// CHECK-NEXT:    tt.trans %arg0 {order = array<i32: 1, 0>} : tensor<2x2xf32> -> tensor<2x2xf32>
// CHECK-NEXT:    tt.dot %arg0, %0, %arg0, inputPrecision = ieee : tensor<2x2xf32> * tensor<2x2xf32> -> tensor<2x2xf32>
// CHECK-NEXT:    tt.return %1 : tensor<2x2xf32>
tt.func private @square(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %turned = tt.trans %x {order = array<i32: 1, 0>} : tensor<2x2xf32> -> tensor<2x2xf32>
  %r = tt.dot %x, %turned, %x, inputPrecision = ieee : tensor<2x2xf32> * tensor<2x2xf32> -> tensor<2x2xf32>
  tt.return %r : tensor<2x2xf32>
}

// CHECK-LABEL: tt.func public @main(%arg0: !tt.ptr<f32> {tt.divisibility = 16 : i32})
// CHECK:         tt.make_range {end = 4 : i32, start = 0 : i32} : tensor<4xi32>
// CHECK:         tt.get_num_programs y : i32
// CHECK:         tt.addptr %{{.*}} : tensor<4x!tt.ptr<f32>>, tensor<4xi32>
// CHECK:         tt.store %{{.*}} cacheModifier = cg : tensor<4x!tt.ptr<f32>>
// CHECK:         tt.load %{{.*}} evictionPolicy = evict_last : tensor<4x!tt.ptr<f32>>
// CHECK:         tt.reshape %{{.*}} : tensor<4xf32> -> tensor<2x2xf32>
// CHECK:         tt.call @square(%{{.*}}) : (tensor<2x2xf32>) -> tensor<2x2xf32>
// CHECK:         tt.reduce.return %{{.*}} : f32
// RESULT:      dense<{{\[\[}}0.000000e+00, 1.000000e+00], [2.000000e+00, -1.000000e+00]]>
// RESULT-NEXT: dense<[1.000000e+00, 5.000000e+00]>
tt.func public @main(%memory: !tt.ptr<f32> {tt.divisibility = 16 : i32}) -> (tensor<2x2xf32>, tensor<2xf32>) {
  %s = tt.make_range {start = 0 : i32, end = 4 : i32} : tensor<4xi32>
  %three = tt.get_num_programs y : i32
  %limit = tt.splat %three : i32 -> tensor<4xi32>
  %live = arith.cmpi slt, %s, %limit : tensor<4xi32>
  %base = tt.splat %memory : !tt.ptr<f32> -> tensor<4x!tt.ptr<f32>>
  %at = tt.addptr %base, %s : tensor<4x!tt.ptr<f32>>, tensor<4xi32>
  %places = arith.sitofp %s : tensor<4xi32> to tensor<4xf32>
  tt.store %at, %places, %live cacheModifier = cg : tensor<4x!tt.ptr<f32>>
  %other = arith.constant dense<-1.0> : tensor<4xf32>
  %line = tt.load %at, %live, %other evictionPolicy = evict_last : tensor<4x!tt.ptr<f32>>
  %x = tt.reshape %line : tensor<4xf32> -> tensor<2x2xf32>
  %y = tt.call @square(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %sums = "tt.reduce"(%y) <{axis = 1 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tt.reduce.return %c : f32
  }) : (tensor<2x2xf32>) -> tensor<2xf32>
  tt.return %x, %sums : tensor<2x2xf32>, tensor<2xf32>
}

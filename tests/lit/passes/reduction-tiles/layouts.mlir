// RUN: irtool %s --split-input-file --shrink-reduction-tiles --remarks --verify-diagnostics=only-expected | FileCheck %s
// RUN: sed 's/#ttg/#triton_gpu/g' %s | irtool --split-input-file --shrink-reduction-tiles | FileCheck %s --check-prefix=OLD

// Triton 3.2 has no ttg.convert_layout, so its layouts stay.
// OLD: tt.load {{.*}} : tensor<64x4x!tt.ptr<f32>, #wide>
// OLD-NOT: convert_layout

// 28 of 32 lanes would idle while each thread holds 16 rows, so four lanes share a row.
// CHECK-LABEL: @derived
// CHECK: tt.load {{.*}} : tensor<64x4x!tt.ptr<f32>, #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [8, 4], warpsPerCTA = [4, 1], order = [1, 0]}>>
// CHECK: ttg.convert_layout {{.*}} -> tensor<64xf32, #ttg.slice<{dim = 1, parent = #wide}>>
#wide = #ttg.blocked<{sizePerThread = [16, 2], threadsPerWarp = [1, 32], warpsPerCTA = [4, 1], order = [1, 0]}>
#line = #ttg.slice<{dim = 0, parent = #wide}>
tt.func private @derived(%in: !tt.ptr<f32>) -> tensor<64xf32, #ttg.slice<{dim = 1, parent = #wide}>> {
  %s = tt.make_range {start = 0 : i32, end = 64 : i32} : tensor<64xi32, #line>
  %thin = tt.expand_dims %s {axis = 0 : i32} : tensor<64xi32, #line> -> tensor<1x64xi32, #wide>
  %columns = tt.broadcast %thin : tensor<1x64xi32, #wide> -> tensor<64x64xi32, #wide>
  %four = arith.constant dense<4> : tensor<64x64xi32, #wide>
  %live = arith.cmpi slt, %columns, %four : tensor<64x64xi32, #wide>
  %from = tt.splat %in : !tt.ptr<f32> -> tensor<64x64x!tt.ptr<f32>, #wide>
  %none = arith.constant dense<0xFF800000> : tensor<64x64xf32, #wide>
  // expected-remark @below {{per thread, elements 32 -> 2 and shuffles 80 -> 4}}
  %x = tt.load %from, %live, %none : tensor<64x64x!tt.ptr<f32>, #wide>
  %top = "tt.reduce"(%x) <{axis = 1 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    %c = arith.maximumf %a, %b : f32
    tt.reduce.return %c : f32
  }) : (tensor<64x64xf32, #wide>) -> tensor<64xf32, #ttg.slice<{dim = 1, parent = #wide}>>
  tt.return %top : tensor<64xf32, #ttg.slice<{dim = 1, parent = #wide}>>
}

// -----

// CHECK-LABEL: @not_blocked
// CHECK: tt.load {{.*}} : tensor<32x!tt.ptr<f32>, #linear>
#linear = #ttg.linear<{register = [], lane = [[1], [2], [4], [8], [16]], warp = [], block = []}>
tt.func public @not_blocked(%in: !tt.ptr<f32>) {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32, #linear>
  %four = arith.constant dense<4> : tensor<32xi32, #linear>
  %live = arith.cmpi slt, %s, %four : tensor<32xi32, #linear>
  %from = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>, #linear>
  // expected-remark @below {{an encoding that irtool cannot adapt}}
  %x = tt.load %from, %live : tensor<32x!tt.ptr<f32>, #linear>
  tt.store %from, %x, %live : tensor<32x!tt.ptr<f32>, #linear>
  tt.return
}

// RUN: irtool %s --convert-triton-to-llvm="num-warps=1 threads-per-warp=8" | FileCheck %s

// An op with a scalar body needs no lowering of its own. Each work-item holds two elements.
// CHECK-LABEL: @sum
// CHECK-COUNT-2: llvm.fadd
// CHECK-NOT: {{llvm.fadd|stablehlo}}
tt.func public @sum(%p: !tt.ptr<f32>) {
  %range = tt.make_range {start = 0 : i32, end = 16 : i32} : tensor<16xi32>
  %base = tt.splat %p : !tt.ptr<f32> -> tensor<16x!tt.ptr<f32>>
  %at = tt.addptr %base, %range : tensor<16x!tt.ptr<f32>>, tensor<16xi32>
  %x = tt.load %at : tensor<16x!tt.ptr<f32>>
  %y = stablehlo.add %x, %x : tensor<16xf32>
  tt.store %at, %y : tensor<16x!tt.ptr<f32>>
  tt.return
}

// In a kernel a division is approximate, so Triton may multiply by an approximate reciprocal.
// RUN: sed 's/arith.divf %%x, %%three/arith.mulf %%x, %%third/' %s > %t.mlir
// RUN: irtool-run %s --compare %t.mlir --trials=8 | FileCheck %s
// RUN: sed 's/arith.divf/tt.precise_divf/' %s > %t.precise.mlir
// RUN: sed 's/arith.divf %%x, %%three/arith.mulf %%x, %%exact/' %s > %t.other.mlir
// RUN: mkdir -p %t.d && cd %t.d && not irtool-run %t.precise.mlir --compare %t.other.mlir | FileCheck %s --check-prefix=PRECISE
// CHECK: 1 equal, 0 different
// PRECISE: 1 different
tt.func public @k(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %three = arith.constant 3.0 : f32
  %exact = arith.constant 0.333333343 : f32
  %third = tt.approx_divf %one, %three : f32
  %q = arith.divf %x, %three : f32
  tt.return %q : f32
}

// RUN: irtool --canonicalize %s | FileCheck %s

// Ops and spellings of other versions of MLIR pass through.

// CHECK: vector.splat %{{.*}} : vector<4xf32>
// CHECK-NEXT: vector.extract %{{.*}}[0] : vector<4xf32>
func.func @f(%s: f32) -> f32 {
  %0 = vector.splat %s : vector<4xf32>
  %1 = vector.extract %0[0] : vector<4xf32>
  return %1 : f32
}

// CHECK: %{{.*}} = vector.mask %{{.*}} {
// CHECK-NEXT: vector.future
func.func @g(%m: vector<4xi1>) -> f32 {
  %0 = vector.mask %m {
    vector.future : f32
  } : vector<4xi1> -> f32
  return %0 : f32
}

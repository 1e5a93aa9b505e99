// RUN: irtool %s --math-polynomial-approximation --math-uplift-to-fma | FileCheck %s
// RUN: irtool %s --math-uplift-to-fma=assume-contract | FileCheck %s --check-prefix=ALL

// CHECK-LABEL: @only_f32
// CHECK-NOT: math.exp
// CHECK: arith.bitcast {{.*}} : vector<4xi32> to vector<4xf32>
// CHECK: math.exp %arg1 : f64
func.func @only_f32(%v: vector<4xf32>, %d: f64) -> (vector<4xf32>, f64) {
  %a = math.exp %v : vector<4xf32>
  %b = math.exp %d : f64
  return %a, %b : vector<4xf32>, f64
}

// CHECK-LABEL: @named_ops
// CHECK-NEXT: linalg.generic
// CHECK: math.copysign
// CHECK: linalg.dot
// ALL-LABEL: @named_ops
// ALL-NEXT: linalg.tanh
// ALL-NEXT: linalg.generic
// ALL: math.fma
func.func @named_ops(%m: memref<4xf32>, %s: memref<f32>) {
  linalg.tanh ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  linalg.dot ins(%m, %m : memref<4xf32>, memref<4xf32>) outs(%s : memref<f32>)
  return
}

// CHECK-LABEL: @flags
// CHECK-NEXT: %[[F:.*]] = math.fma %arg0, %arg0, %arg1 fastmath<contract>
// CHECK-NEXT: arith.mulf
// CHECK-NEXT: arith.addf
// ALL-LABEL: @flags
// ALL: arith.mulf
// ALL-NEXT: arith.addf
func.func @flags(%a: f32, %b: f32) -> (f32, f32) {
  %p = arith.mulf %a, %a fastmath<fast> : f32
  %s = arith.addf %b, %p fastmath<contract> : f32
  %shared = arith.mulf %s, %a : f32
  %t = arith.addf %shared, %b : f32
  return %t, %shared : f32, f32
}

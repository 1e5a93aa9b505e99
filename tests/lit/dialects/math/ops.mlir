// RUN: irtool --mlir-print-op-generic %s | irtool | FileCheck %s

// CHECK-LABEL: @integers(
// CHECK-NEXT:   %0 = math.absi %arg0 : i32
// CHECK-NEXT:   %1 = math.ctlz %arg0 : i32
// CHECK-NEXT:   %2 = math.cttz %arg0 : i32
// CHECK-NEXT:   %3 = math.ctpop %arg0 : i32
// CHECK-NEXT:   %4 = math.ipowi %arg1, %arg1 : tensor<4xi32>
func.func @integers(%i: i32, %t: tensor<4xi32>) {
  %absi = math.absi %i : i32
  %ctlz = math.ctlz %i : i32
  %cttz = math.cttz %i : i32
  %ctpop = math.ctpop %i : i32
  %ipowi = math.ipowi %t, %t : tensor<4xi32>
  return
}

// CHECK-LABEL: @unary(
// CHECK-NEXT:   %0 = math.absf %arg0 : f32
// CHECK-NEXT:   %1 = math.ceil %arg0 : f32
// CHECK-NEXT:   %2 = math.floor %arg0 : f32
// CHECK-NEXT:   %3 = math.trunc %arg0 : f32
// CHECK-NEXT:   %4 = math.round %arg0 : f32
// CHECK-NEXT:   %5 = math.roundeven %arg0 : f32
// CHECK-NEXT:   %6 = math.sqrt %arg0 : f32
// CHECK-NEXT:   %7 = math.rsqrt %arg0 : f32
// CHECK-NEXT:   %8 = math.cbrt %arg0 : f32
// CHECK-NEXT:   %9 = math.exp %arg0 : f32
// CHECK-NEXT:   %10 = math.exp2 %arg0 : f32
// CHECK-NEXT:   %11 = math.expm1 %arg0 : f32
// CHECK-NEXT:   %12 = math.log %arg0 : f32
// CHECK-NEXT:   %13 = math.log2 %arg0 : f32
// CHECK-NEXT:   %14 = math.log10 %arg0 : f32
// CHECK-NEXT:   %15 = math.log1p %arg0 : f32
// CHECK-NEXT:   %16 = math.erf %arg0 : f32
// CHECK-NEXT:   %17 = math.erfc %arg0 : f32
// CHECK-NEXT:   %18 = math.sin %arg0 : f32
// CHECK-NEXT:   %19 = math.cos %arg0 : f32
// CHECK-NEXT:   %20 = math.tan %arg0 : f32
// CHECK-NEXT:   %21 = math.asin %arg0 : f32
// CHECK-NEXT:   %22 = math.acos %arg0 : f32
// CHECK-NEXT:   %23 = math.atan %arg0 : f32
// CHECK-NEXT:   %24 = math.sinh %arg0 : f32
// CHECK-NEXT:   %25 = math.cosh %arg0 : f32
// CHECK-NEXT:   %26 = math.tanh %arg0 : f32
// CHECK-NEXT:   %27 = math.asinh %arg0 : f32
// CHECK-NEXT:   %28 = math.acosh %arg0 : f32
// CHECK-NEXT:   %29 = math.atanh %arg0 : f32
func.func @unary(%f: f32) {
  %absf = math.absf %f : f32
  %ceil = math.ceil %f : f32
  %floor = math.floor %f : f32
  %trunc = math.trunc %f : f32
  %round = math.round %f : f32
  %roundeven = math.roundeven %f : f32
  %sqrt = math.sqrt %f : f32
  %rsqrt = math.rsqrt %f : f32
  %cbrt = math.cbrt %f : f32
  %exp = math.exp %f : f32
  %exp2 = math.exp2 %f : f32
  %expm1 = math.expm1 %f : f32
  %log = math.log %f : f32
  %log2 = math.log2 %f : f32
  %log10 = math.log10 %f : f32
  %log1p = math.log1p %f : f32
  %erf = math.erf %f : f32
  %erfc = math.erfc %f : f32
  %sin = math.sin %f : f32
  %cos = math.cos %f : f32
  %tan = math.tan %f : f32
  %asin = math.asin %f : f32
  %acos = math.acos %f : f32
  %atan = math.atan %f : f32
  %sinh = math.sinh %f : f32
  %cosh = math.cosh %f : f32
  %tanh = math.tanh %f : f32
  %asinh = math.asinh %f : f32
  %acosh = math.acosh %f : f32
  %atanh = math.atanh %f : f32
  return
}

// CHECK-LABEL: @tests(
// CHECK-NEXT:   %0 = math.isfinite %arg0 : tensor<4xf32>
// CHECK-NEXT:   %1 = math.isinf %arg0 : tensor<4xf32>
// CHECK-NEXT:   %2 = math.isnan %arg0 : tensor<4xf32>
// CHECK-NEXT:   %3 = math.isnormal %arg0 : tensor<4xf32>
func.func @tests(%tf: tensor<4xf32>) {
  %isfinite = math.isfinite %tf : tensor<4xf32>
  %isinf = math.isinf %tf : tensor<4xf32>
  %isnan = math.isnan %tf : tensor<4xf32>
  %isnormal = math.isnormal %tf : tensor<4xf32>
  return
}

// CHECK-LABEL: @others(
// CHECK-NEXT:   %0 = math.copysign %arg0, %arg0 fastmath<afn> : f32
// CHECK-NEXT:   %1 = math.powf %arg0, %arg0 fastmath<afn> : f32
// CHECK-NEXT:   %2 = math.atan2 %arg0, %arg0 fastmath<afn> : f32
// CHECK-NEXT:   %sin, %cos = math.sincos %arg3 : vector<[4]xf16>
// CHECK-NEXT:   %3 = math.fpowi %arg2, %arg1 : tensor<4xf32>, tensor<4xi32>
// CHECK-NEXT:   %4 = math.fma %arg0, %arg0, %arg0 fastmath<contract> : f32
// CHECK-NEXT:   %5 = math.clampf %arg0 to [%arg0, %4] : f32
// CHECK-NEXT:   %6 = math.isnan %arg0 {fastmath = #arith.fastmath<nsz>} : f32
func.func @others(%f: f32, %t: tensor<4xi32>, %tf: tensor<4xf32>, %v: vector<[4]xf16>) {
  %copysign = math.copysign %f, %f fastmath<afn> : f32
  %powf = math.powf %f, %f fastmath<afn> : f32
  %atan2 = math.atan2 %f, %f fastmath<afn> : f32
  %0:2 = math.sincos %v : vector<[4]xf16>
  %1 = math.fpowi %tf, %t : tensor<4xf32>, tensor<4xi32>
  %2 = math.fma %f, %f, %f fastmath<contract> : f32
  %3 = math.clampf %f to [%f, %2] : f32
  %4 = math.isnan %f {fastmath = #arith.fastmath<nsz>} : f32
  return
}

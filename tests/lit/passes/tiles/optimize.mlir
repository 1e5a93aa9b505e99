// RUN: irtool %s --linalg-tile-chains=cache-bytes=4096 --linalg-tile-registers='vector-bits=128 cache-bytes=512 min-points=0' --remarks -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: irtool %s -O2='vector-bits=128 cache-bytes=512 min-points=0' | FileCheck %s
// RUN: irtool %s -Ofast | FileCheck %s --check-prefix=FAST
// RUN: not irtool %s -O2=vector-bits=7 2>&1 | FileCheck %s --check-prefix=USAGE

// USAGE: error: 'vector-bits' goes from 64 to 2048

// WHY-DAG: tiled with loop 1 in up to 16 lanes, input #1 in panels, fused with its user
// CHECK-LABEL: @layer
// CHECK-NOT: linalg.fill
// CHECK: arith.mulf {{.*}} : vector<16xf32>
// CHECK: scf.yield
// CHECK: arith.maximumf {{.*}} : vector<16xf32>
// CHECK: memref.dealloc
// CHECK: arith.mulf {{.*}} : vector<4xf32>
// FAST-LABEL: @layer
// FAST: math.fma
func.func @layer(%a: tensor<16x200xf32>, %b: tensor<200x35xf32>, %c: tensor<16x35xf32>) -> tensor<16x35xf32> {
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<16x35xf32>
  %f = linalg.fill ins(%zero : f32) outs(%e : tensor<16x35xf32>) -> tensor<16x35xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<16x200xf32>, tensor<200x35xf32>) outs(%f : tensor<16x35xf32>) -> tensor<16x35xf32>
  %1 = linalg.max ins(%0, %c : tensor<16x35xf32>, tensor<16x35xf32>) outs(%e : tensor<16x35xf32>) -> tensor<16x35xf32>
  return %1 : tensor<16x35xf32>
}

// WHY-DAG: runs with 1 producer in tiles of 16 rows
// CHECK-LABEL: @row_sums
// CHECK: linalg.copy
// CHECK: vector.shuffle
func.func @row_sums(%a: tensor<64x32xf32>, %b: tensor<64xf32>) -> tensor<64xf32> {
  %0 = linalg.abs ins(%a : tensor<64x32xf32>) outs(%a : tensor<64x32xf32>) -> tensor<64x32xf32>
  %1 = linalg.reduce { arith.addf } ins(%0 : tensor<64x32xf32>) outs(%b : tensor<64xf32>) dimensions = [1]
  return %1 : tensor<64xf32>
}

// WHY-DAG: left alone: it has one result element
// CHECK-LABEL: @total
// CHECK-NOT: vector
// CHECK: math.exp
// FAST-NOT: math.exp
func.func @total(%a: tensor<64x32xf32>, %b: tensor<f32>) -> (tensor<f32>, tensor<64x32xf32>) {
  %0 = linalg.exp ins(%a : tensor<64x32xf32>) outs(%a : tensor<64x32xf32>) -> tensor<64x32xf32>
  %1 = linalg.reduce { arith.addf } ins(%0 : tensor<64x32xf32>) outs(%b : tensor<f32>) dimensions = [0, 1]
  return %1, %0 : tensor<f32>, tensor<64x32xf32>
}

// Both neighbours read the one padded buffer.
// CHECK-LABEL: @neighbours
// CHECK: memref.alloc() {{.*}} : memref<10xf32>
// CHECK-NOT: linalg.copy
func.func @neighbours(%a: tensor<8xf32>, %zero: f32) -> tensor<8xf32> {
  %e = tensor.empty() : tensor<8xf32>
  %0 = linalg.abs ins(%a : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %padded = tensor.pad %0 low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<8xf32> to tensor<10xf32>
  %left = tensor.extract_slice %padded[0] [8] [1] : tensor<10xf32> to tensor<8xf32>
  %right = tensor.extract_slice %padded[2] [8] [1] : tensor<10xf32> to tensor<8xf32>
  %1 = arith.addf %left, %right : tensor<8xf32>
  return %1 : tensor<8xf32>
}

// CHECK-LABEL: @unsigned
// CHECK: builtin.unrealized_conversion_cast {{.*}} : ui32 to i32
// CHECK-NEXT: arith.bitcast {{.*}} : i32 to f32
func.func @unsigned(%a: tensor<8xui32>) -> tensor<8xf32> {
  %0 = tensor.bitcast %a : tensor<8xui32> to tensor<8xf32>
  return %0 : tensor<8xf32>
}

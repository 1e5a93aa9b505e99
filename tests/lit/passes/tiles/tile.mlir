// RUN: irtool %s --linalg-tile='tile-sizes=4,0,0 fuse-producers' --check-equivalence | FileCheck %s
// RUN: irtool %s --linalg-tile='tile-sizes=4,0,0 remainder=peel' --canonicalize --check-equivalence | FileCheck %s --check-prefix=PEEL
// RUN: irtool %s --linalg-tile='tile-sizes=4,0,0 remainder=pad forall' --check-equivalence | FileCheck %s --check-prefix=PAD
// RUN: irtool %s --linalg-tile='tile-sizes=0,2,2' --remarks -o /dev/null 2>&1 | FileCheck %s --check-prefix=ORDER
// RUN: irtool %s --linalg-tile='tile-sizes=0,0,2 forall' --remarks -o /dev/null 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: not irtool %s --linalg-tile 2>&1 | FileCheck %s --check-prefix=USAGE

// USAGE: error: 'linalg-tile' needs sizes

// CHECK-LABEL: @matmul
// CHECK-NOT: linalg.fill
// CHECK: scf.for
// CHECK: affine.min
// CHECK: linalg.fill
// CHECK: linalg.matmul {{.*}} -> tensor<?x12xf32>
// PEEL-LABEL: @matmul
// PEEL: scf.for
// PEEL: linalg.matmul {{.*}} -> tensor<4x12xf32>
// PEEL: scf.yield
// PEEL: linalg.matmul {{.*}} -> tensor<2x12xf32>
// PAD-LABEL: @matmul
// PAD: scf.forall (%{{.*}}) in (3)
// PAD: tensor.pad
// PAD: linalg.matmul {{.*}} -> tensor<4x12xf32>
// RACE: left alone: threads would race for the elements that loop 2 reduces
func.func @matmul(%a: tensor<10x6xf32>, %b: tensor<6x12xf32>, %z: f32) -> tensor<10x12xf32> {
  %e = tensor.empty() : tensor<10x12xf32>
  %f = linalg.fill ins(%z : f32) outs(%e : tensor<10x12xf32>) -> tensor<10x12xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<10x6xf32>, tensor<6x12xf32>) outs(%f : tensor<10x12xf32>) -> tensor<10x12xf32>
  return %0 : tensor<10x12xf32>
}

// ORDER: left alone: the tiles would reduce in another order
func.func @two_reduced_loops(%a: tensor<8x4x4xf32>, %b: tensor<8xf32>) -> tensor<8xf32> {
  %0 = linalg.reduce { arith.addf } ins(%a : tensor<8x4x4xf32>) outs(%b : tensor<8xf32>) dimensions = [1, 2]
  return %0 : tensor<8xf32>
}

// PEEL-LABEL: @dynamic
// PEEL: scf.for
// PEEL: linalg.exp {{.*}} -> tensor<4x2x2xf32>
// PEEL: scf.for
// PEEL: linalg.exp {{.*}} -> tensor<?x2x2xf32>
func.func @dynamic(%a: tensor<?x2x2xf32>) -> tensor<?x2x2xf32> {
  %0 = linalg.exp ins(%a : tensor<?x2x2xf32>) outs(%a : tensor<?x2x2xf32>) -> tensor<?x2x2xf32>
  return %0 : tensor<?x2x2xf32>
}

// RUN: irtool %s | irtool | FileCheck %s
// RUN: irtool %s --mlir-print-op-generic --mlir-print-local-scope | irtool | FileCheck %s
// RUN: irtool %s --canonicalize --cse --loop-invariant-code-motion --one-shot-bufferize \
// RUN:   --check-equivalence | FileCheck %s --check-prefix=FOLDED

// CHECK-DAG: affine_map<(d0, d1) -> (d0 * d1)>
// CHECK-DAG: affine_set<(d0) : (d0 * d0 - 4 >= 0)>
// CHECK: affine.store %{{.*}}[%[[I:.*]] * %[[I]]]
func.func @squares(%m: memref<16xindex>, %j: index) {
  affine.for %i = 0 to 4 {
    %product = affine.apply affine_map<(d0, d1) -> (d0 * d1)>(%i, %j)
    affine.if affine_set<(d0) : (d0 * d0 >= 4)>(%i) {
      affine.store %product, %m[%i * %i] : memref<16xindex>
    }
  }
  return
}

// FOLDED-LABEL: @constants
// FOLDED-NEXT: arith.constant -21 : index
func.func @constants() -> index {
  %a = arith.constant -3 : index
  %b = arith.constant 7 : index
  %product = affine.apply affine_map<(d0, d1) -> (d0 * d1)>(%a, %b)
  return %product : index
}

func.func @gather(%x: tensor<7xf32>, %init: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %y = linalg.generic {
    indexing_maps = [affine_map<(d0, d1) -> (d0 * d1)>, affine_map<(d0, d1) -> (d0, d1)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%x : tensor<7xf32>) outs(%init : tensor<3x4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<3x4xf32>
  return %y : tensor<3x4xf32>
}

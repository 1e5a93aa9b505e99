// RUN: irtool %s --cse | irtool | FileCheck %s
// RUN: irtool %s --cse --mlir-print-op-generic --mlir-print-local-scope | irtool | FileCheck %s
// RUN: irtool %s | FileCheck %s --check-prefix=KEPT

// The output can be read again, although the last op of the dialect is gone.
// CHECK: // Affine dimensions are multiplied here, as for quidditch_snitch.*
// CHECK-DAG: affine_map<(d0, d1) -> (d0 * d1)>
// CHECK-DAG: affine_set<(d0) : (d0 * d0 >= 0)>
// CHECK: affine.store %{{.*}}[%arg1 * %arg1]
// KEPT-NOT: Affine dimensions
func.func @main(%m: memref<?xindex>, %i: index, %j: index) {
  %unused = quidditch_snitch.compute_core_index
  %product = affine.apply affine_map<(d0, d1) -> (d0 * d1)>(%i, %j)
  affine.if affine_set<(d0) : (d0 * d0 >= 0)>(%i) {
    affine.store %product, %m[%i * %i] : memref<?xindex>
  }
  return
}

// RUN: irtool %s --lower-affine --check-equivalence | FileCheck %s

// CHECK-LABEL: @rounding
// CHECK: arith.floordivsi
// CHECK: arith.remsi
// CHECK: arith.select
// CHECK: arith.minsi
func.func @rounding(%i: index) -> (index, index, index, index, index) {
  %0 = affine.min affine_map<(d0) -> (d0 floordiv 3, d0 mod 5)>(%i)
  %1:3 = affine.delinearize_index %i into (4, 5) : index, index, index
  %2 = affine.linearize_index [%1#1, %1#2] by (4, 7) : index
  return %0, %1#0, %1#1, %1#2, %2 : index, index, index, index, index
}

// CHECK-LABEL: @loops
// CHECK: scf.parallel
// CHECK: memref.load
// CHECK: scf.reduce
// CHECK: scf.for
// CHECK: scf.if
// CHECK: vector.store
func.func @loops(%m: memref<8xi32>, %v: vector<2xi32>) -> i32 {
  %0 = affine.parallel (%i) = (0) to (8) reduce ("addi") -> i32 {
    %x = affine.load %m[7 - %i] : memref<8xi32>
    affine.yield %x : i32
  }
  affine.for %i = 0 to 8 step 2 {
    affine.if affine_set<(d0) : (d0 - 3 >= 0)>(%i) {
      affine.vector_store %v, %m[%i] : memref<8xi32>, vector<2xi32>
    }
  }
  return %0 : i32
}

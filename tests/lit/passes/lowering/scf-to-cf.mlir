// RUN: irtool %s --convert-scf-to-cf --check-equivalence | FileCheck %s

// The counter must not wrap around past the bound.
// CHECK-LABEL: @near_the_top
// CHECK: cf.cond_br
// CHECK: arith.select
// CHECK-NOT: scf.
func.func @near_the_top(%from: i8) -> i8 {
  %to = arith.constant 127 : i8
  %step = arith.constant 100 : i8
  %0 = scf.for %i = %from to %to step %step iter_args(%last = %from) -> i8 : i8 {
    scf.yield %i : i8
  }
  return %0 : i8
}

// CHECK-LABEL: @threads
// CHECK: cf.cond_br
// CHECK-NOT: scf.
func.func @threads(%m: memref<4xindex>) {
  scf.forall (%i) in (4) {
    memref.store %i, %m[%i] : memref<4xindex>
  }
  return
}

// CHECK-LABEL: @in_one_block
// CHECK: affine.for
// CHECK-NEXT: scf.if
func.func @in_one_block(%c: i1, %m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    scf.if %c {
      memref.store %i, %m[%i] : memref<4xindex>
    }
  }
  return
}

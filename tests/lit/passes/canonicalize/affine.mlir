// RUN: irtool --canonicalize=test-convergence --mlir-print-local-scope %s | FileCheck %s
// RUN: irtool --canonicalize --remarks %s 2>&1 >/dev/null | FileCheck %s --check-prefix=REMARK

func.func private @use(index)

// CHECK-LABEL: @rounding
// CHECK-DAG: %[[FLOOR:.*]] = arith.constant -4 :
// CHECK-DAG: %[[CEIL:.*]] = arith.constant -3 :
// CHECK-DAG: %[[REST:.*]] = arith.constant 1 :
// CHECK: return %[[FLOOR]], %[[CEIL]], %[[REST]], %arg0
func.func @rounding(%a: index) -> (index, index, index, index) {
  %n = arith.constant -7 : index
  %0 = affine.apply affine_map<(d0) -> (d0 floordiv 2)>(%n)
  %1 = affine.apply affine_map<(d0) -> (d0 ceildiv 2)>(%n)
  %2 = affine.apply affine_map<(d0) -> (d0 mod 2)>(%n)
  %3 = affine.apply affine_map<(d0) -> ((d0 floordiv 4) * 4 + d0 mod 4)>(%a)
  return %0, %1, %2, %3 : index, index, index, index
}

// CHECK-LABEL: @subscripts
// CHECK-NEXT: affine.for %[[I:.*]] = 0 to 32 step 4
// CHECK-NEXT: affine.store %arg2, %arg0[%[[I]] * 2 + symbol(%arg1) + 2, 0, 0] : memref<99x4x4xf32>
func.func @subscripts(%m: memref<99x4x4xf32>, %n: index, %x: f32) {
  %cast = memref.cast %m : memref<99x4x4xf32> to memref<?x4x4xf32>
  affine.for %i = 0 to 32 step 4 {
    %next = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
    affine.store %x, %cast[%next * 2 + %n, %i mod 4, %i floordiv 32] : memref<?x4x4xf32>
  }
  return
}

// a + b can overflow where (a + 1) + b does not, and 4 * a where (a - b) * 4 does not.
// CHECK-LABEL: @no_new_overflow
// CHECK-NEXT: (s0 + 1)
// CHECK-NEXT: (s0 + s1)
// CHECK-NEXT: ((s0 - s1) * 4)
// CHECK-NEXT: (9223372036854775807 * 2)
// REMARK: could overflow an index sooner
func.func @no_new_overflow(%a: index, %b: index) -> (index, index, index) {
  %max = arith.constant 9223372036854775807 : index
  %0 = affine.apply affine_map<(d0) -> (d0 + 1)>(%a)
  %1 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%0, %b)
  %2 = affine.apply affine_map<(d0, d1) -> ((d0 - d1) * 4)>(%a, %b)
  %3 = affine.apply affine_map<(d0) -> (d0 * 2)>(%max)
  return %1, %2, %3 : index, index, index
}

// CHECK-LABEL: @negative_counters
// CHECK: affine.apply affine_map<(d0) -> (d0 floordiv 8)>
// CHECK: affine.apply affine_map<(d0) -> (d0 mod 8)>
func.func @negative_counters() {
  affine.for %i = -1 to 4 {
    %0 = affine.apply affine_map<(d0) -> (d0 floordiv 8)>(%i)
    func.call @use(%0) : (index) -> ()
    %1 = affine.apply affine_map<(d0) -> (d0 mod 8)>(%i)
    func.call @use(%1) : (index) -> ()
  }
  return
}

// CHECK-LABEL: @extremes
// CHECK-NEXT: %[[MIN:.*]] = affine.min affine_map<()[s0, s1] -> (4, s1, s0)>()[%arg0, %arg1]
// CHECK-NEXT: %[[MAX:.*]] = affine.max affine_map<()[s0] -> (0, s0)>()[%[[MIN]]]
// CHECK-NEXT: return %[[MAX]]
func.func @extremes(%a: index, %b: index) -> index {
  %0 = affine.min affine_map<(d0, d1) -> (d0, d0 + 1, d1, 8)>(%a, %b)
  %1 = affine.min affine_map<(d0) -> (d0, 4)>(%0)
  %2 = affine.max affine_map<(d0) -> (d0, 0, -1)>(%1)
  return %2 : index
}

// A symbol that folds to an induction variable is no longer valid in an `affine.apply`.
// CHECK-LABEL: @symbols_that_become_dimensions
// CHECK: affine.apply affine_map<(d0) -> (d0 + 1)>
// CHECK: affine.min affine_map<()[s0] -> (s0 * s0)>
func.func @symbols_that_become_dimensions() {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 9 {
    %j = arith.addi %i, %c0 : index
    %0 = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%j]
    func.call @use(%0) : (index) -> ()
    %1 = affine.apply affine_map<()[s0] -> (s0 * s0)>()[%j]
    func.call @use(%1) : (index) -> ()
  }
  return
}

// CHECK-LABEL: @loops
// CHECK-NEXT: affine.for %[[I:.*]] = 0 to 4 {
// CHECK-NEXT: call @use(%[[I]])
// CHECK-NEXT: }
// CHECK-NEXT: %[[MAYBE:.*]] = affine.for %{{.*}} = 0 to %arg0
// CHECK: return %arg0, %arg1, %[[MAYBE]]
func.func @loops(%a: index, %b: index) -> (index, index, index) {
  %c4 = arith.constant 4 : index
  %never = affine.for %i = %a to %a iter_args(%x = %a) -> index { affine.yield %b : index }
  %surely = affine.for %i = 0 to min affine_map<()[s0] -> (s0, 9)>()[%c4] iter_args(%x = %a) -> index {
    affine.if affine_set<(d0) : (d0 >= 0, 3 - d0 >= 0)>(%i) { func.call @use(%i) : (index) -> () }
    affine.if affine_set<(d0) : (d0 * 2 - 3 == 0)>(%i) { func.call @use(%a) : (index) -> () }
    affine.yield %b : index
  }
  %maybe = affine.for %i = 0 to %a iter_args(%x = %a) -> index { affine.yield %b : index }
  return %never, %surely, %maybe : index, index, index
}

// CHECK-LABEL: @coordinates_cancel
// CHECK-NEXT: return %arg0, %arg1, %arg0
func.func @coordinates_cancel(%a: index, %b: index, %n: index) -> (index, index, index) {
  %c4 = arith.constant 4 : index
  %0 = affine.linearize_index disjoint [%a, %b] by (8, %c4) : index
  %1:2 = affine.delinearize_index %0 into (4) : index, index
  %2:2 = affine.delinearize_index %a into (%n) : index, index
  %3 = affine.linearize_index [%2#0, %2#1] by (%n) : index
  return %1#0, %1#1, %3 : index, index, index
}

// Without `disjoint`, a coordinate may spill into the next.
// CHECK-LABEL: @coordinates_stay
// CHECK-NEXT: affine.linearize_index [%arg0, %arg1] by (8, 1)
// CHECK-NEXT: affine.delinearize_index
func.func @coordinates_stay(%a: index, %b: index) -> (index, index) {
  %0 = affine.linearize_index [%a, %b] by (8, 1) : index
  %1:2 = affine.delinearize_index %0 into (4) : index, index
  return %1#0, %1#1 : index, index
}

// CHECK-LABEL: @unit_sizes
// CHECK: %[[R:.*]]:2 = affine.delinearize_index %arg0 into (1, 4)
// CHECK-NEXT: return %[[R]]#0, %c0, %[[R]]#1
func.func @unit_sizes(%a: index) -> (index, index, index) {
  %0:3 = affine.delinearize_index %a into (1, 1, 4) : index, index, index
  return %0#0, %0#1, %0#2 : index, index, index
}

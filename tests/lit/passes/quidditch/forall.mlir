// RUN: irtool %s --split-input-file --quidditch-lower-forall-op=compute-cores=3 --remarks -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: irtool %t --split-input-file | FileCheck %s
// RUN: not irtool %s --split-input-file --quidditch-lower-forall-op=compute-cores=0 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: 'compute-cores' must be from 1 to 1024

// CHECK-DAG: #[[$START:.*]] = affine_map<(d0, d1, d2) -> (d0 + d1 * d2)>
// CHECK-DAG: #[[$JUMP:.*]] = affine_map<(d0) -> (d0 * 3)>
// CHECK-LABEL: @by_option
// CHECK: cf.assert
// CHECK-NEXT: %[[CORE:.*]] = quidditch_snitch.compute_core_index {compute_cores = 3 : i64}
// CHECK-NEXT: %[[FIRST:.*]] = affine.apply #[[$START]](%arg0, %[[CORE]], %arg2)
// CHECK-NEXT: %[[STEP:.*]] = affine.apply #[[$JUMP]](%arg2)
// CHECK-NEXT: scf.for %[[I:.*]] = %[[FIRST]] to %arg1 step %[[STEP]] {
// CHECK-NEXT: scf.forall
// CHECK-NEXT: "test.use"(%[[I]],
// CHECK: quidditch_snitch.barrier
// WHY: left alone: a loop around it is already distributed over the cores
func.func @by_option(%from: index, %to: index, %by: index) {
  scf.forall (%i) = (%from) to (%to) step (%by) {
    scf.forall (%j) in (4) {
      "test.use"(%i, %j) : (index, index) -> ()
    }
  }
  return
}

// -----

#target = #hal.executable.target<"compute_cores = 2", "", {compute_cores = 5 : i32}>

// All 6 points of the grid are dealt out, not its 2 rows.
// CHECK-LABEL: @by_target
// CHECK-NEXT: %[[CORE:.*]] = quidditch_snitch.compute_core_index {compute_cores = 5 : i64}
// CHECK: scf.for %{{.*}} = %[[CORE]] to %c6 step %c5
hal.executable.variant @v target(#target) {
  builtin.module {
    func.func @by_target() {
      scf.forall (%i, %j) in (2, 3) {
        "test.use"(%i, %j) : (index, index) -> ()
      }
      return
    }
  }
}

// -----

// CHECK-LABEL: @on_tensors
// CHECK-NEXT: scf.forall
// WHY: left alone: it updates tensors; bufferize it first
func.func @on_tensors(%t: tensor<2xf32>) -> tensor<2xf32> {
  %r = scf.forall (%i) in (2) shared_outs(%out = %t) -> tensor<2xf32> {
  }
  return %r : tensor<2xf32>
}

// CHECK-NOT: barrier
// WHY: left alone: every core may already be running the whole loop
func.func private @callee() {
  scf.forall (%i) in (2) {
  }
  return
}

// WHY: left alone: it calls a function that may use all cores
// WHY: left alone: it already depends on the index of the core
// WHY: left alone: a core's counter could overflow
func.func @caller(%n: index) {
  %core = quidditch_snitch.compute_core_index
  scf.for %i = %core to %n step %n {
    func.call @callee() : () -> ()
  }
  scf.forall (%i) in (2) {
    func.call @callee() : () -> ()
  }
  scf.forall (%i) in (2) {
    "test.use"(%core) : (index) -> ()
  }
  scf.forall (%i) = (0) to (2) step (4611686018427387904) {
  }
  return
}

// -----

// CHECK-LABEL: @spellings
// CHECK: compute_core_index {compute_cores = 16 : i64}
func.func @spellings() attributes {targets = [#hal.executable.target<"", "", {max.compute_cores = 2, "compute_cores" = 0x10}>]} {
  scf.forall (%i) in (2) {
  }
  return
}

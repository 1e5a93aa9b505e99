// RUN: irtool --canonicalize=test-convergence %s | FileCheck %s

func.func private @use(index)
func.func private @make() -> index

// CHECK-LABEL: @known_regions
// CHECK-NEXT: call @use(%arg1)
// CHECK-NEXT: call @use(%arg0)
// CHECK-NEXT: return %arg1
func.func @known_regions(%a: index, %b: index) -> index {
  %false = arith.constant false
  %c2 = arith.constant 2 : index
  scf.if %false { func.call @use(%a) : (index) -> () } else { func.call @use(%b) : (index) -> () }
  %r = scf.index_switch %c2 -> index
  case 2 {
    scf.execute_region {
      func.call @use(%a) : (index) -> ()
      scf.yield
    }
    scf.yield %b : index
  }
  default { scf.yield %a : index }
  return %r : index
}

// CHECK-LABEL: @results_of_an_if
// CHECK-NEXT: %[[CHOSEN:.*]] = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT: %[[MADE:.*]] = scf.if %arg0 -> (index)
// CHECK: return %arg1, %[[CHOSEN]], %[[MADE]], %[[MADE]]
func.func @results_of_an_if(%p: i1, %a: index, %b: index) -> (index, index, index, index) {
  %r:5 = scf.if %p -> (index, index, index, index, index) {
    %x = func.call @make() : () -> index
    scf.yield %a, %a, %x, %x, %x : index, index, index, index, index
  } else {
    scf.yield %a, %b, %b, %b, %a : index, index, index, index, index
  }
  return %r#0, %r#1, %r#2, %r#3 : index, index, index, index
}

// CHECK-LABEL: @one_test
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: %[[X:.*]] = func.call @make
// CHECK-NEXT: func.call @use(%[[X]])
// CHECK-NEXT: } else {
// CHECK-NEXT: func.call @use(%arg1)
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @one_test(%p: i1, %a: index) {
  %true = arith.constant true
  %not = arith.xori %p, %true : i1
  %r = scf.if %p -> index {
    %x = func.call @make() : () -> index
    scf.if %p { func.call @use(%x) : (index) -> () }
    scf.yield %x : index
  } else {
    scf.yield %a : index
  }
  scf.if %not { func.call @use(%r) : (index) -> () }
  return
}

// The second condition may be poison where the first is false.
// CHECK-LABEL: @nested_ifs_stay
// CHECK-NEXT: scf.if %arg0
// CHECK-NEXT: scf.if %arg1
func.func @nested_ifs_stay(%p: i1, %q: i1, %a: index) {
  scf.if %p { scf.if %q { func.call @use(%a) : (index) -> () } }
  return
}

// CHECK-LABEL: @blocks_join_the_function
// CHECK-NEXT: cf.cond_br %arg0
// CHECK: cf.br
// CHECK: scf.execute_region no_inline
func.func @blocks_join_the_function(%p: i1, %a: index) {
  %r = scf.execute_region -> index {
    cf.cond_br %p, ^yes, ^no
  ^yes:
    %x = func.call @make() : () -> index
    scf.yield %x : index
  ^no:
    scf.yield %a : index
  }
  scf.execute_region no_inline {
    func.call @use(%r) : (index) -> ()
    scf.yield
  }
  return
}

// CHECK-LABEL: @trip_counts
// CHECK-NEXT: call @use(%arg0)
// CHECK-NEXT: return %arg0, %arg1
func.func @trip_counts(%a: index, %b: index) -> (index, index) {
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %max = arith.constant -1 : index
  %next = arith.addi %a, %c1 overflow<nsw> : index
  scf.for %i = %a to %next step %b { func.call @use(%i) : (index) -> () }
  %never = scf.for unsigned %i = %max to %c1 step %c1 iter_args(%x = %a) -> index { scf.yield %b : index }
  %surely = scf.for %i = %c1 to %c9 step %c1 iter_args(%x = %a) -> index { scf.yield %b : index }
  return %never, %surely : index, index
}

// The first sum may wrap, the second loop may not run, and the third has no valid step.
// CHECK-LABEL: @unknown_trip_counts
// CHECK-COUNT-3: scf.for
func.func @unknown_trip_counts(%a: index, %b: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %next = arith.addi %a, %c1 : index
  scf.for %i = %a to %next step %c1 { func.call @use(%i) : (index) -> () }
  %r = scf.for %i = %c0 to %b step %c1 iter_args(%x = %a) -> index { scf.yield %b : index }
  scf.for %i = %c0 to %c1 step %c0 { func.call @use(%i) : (index) -> () }
  return %r : index
}

// CHECK-LABEL: @carried_values
// CHECK-NEXT: %[[R:.*]] = scf.for {{.*}} iter_args(%[[X:[a-z0-9]*]] = %arg0) -> (index) {
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %[[X]], %arg1
// CHECK-NEXT: scf.yield %[[SUM]]
// CHECK-NEXT: } {kept}
// CHECK-NEXT: return %arg1, %[[R]], %[[R]]
func.func @carried_values(%a: index, %b: index, %step: index) -> (index, index, index) {
  %r:4 = scf.for %i = %a to %b step %step iter_args(%fixed = %b, %x = %a, %twin = %a, %idle = %a)
      -> (index, index, index, index) {
    %sum = arith.addi %twin, %fixed : index
    %square = arith.muli %idle, %idle : index
    scf.yield %fixed, %sum, %sum, %square : index, index, index, index
  } {kept}
  return %r#0, %r#1, %r#2 : index, index, index
}

// CHECK-LABEL: @swapped_values_stay
// CHECK-NEXT: scf.for {{.*}} -> (index, index)
func.func @swapped_values_stay(%a: index, %b: index, %step: index) -> index {
  %r:2 = scf.for %i = %a to %b step %step iter_args(%x = %a, %y = %b) -> (index, index) {
    scf.yield %y, %x : index, index
  }
  return %r#0 : index
}

// CHECK-LABEL: @while_values
// CHECK: %[[R:.*]] = scf.while (%{{[a-z0-9]*}} = %arg0) : (index) -> index
// CHECK: return %[[R]], %arg1, %false
func.func @while_values(%a: index, %b: index) -> (index, index, i1) {
  %r:3 = scf.while (%x = %a, %limit = %b) : (index, index) -> (index, index, i1) {
    %less = arith.cmpi slt, %x, %limit : index
    scf.condition(%less) %x, %limit, %less : index, index, i1
  } do {
  ^body(%x: index, %limit: index, %less: i1):
    %next = arith.addi %x, %x : index
    scf.yield %next, %limit : index, index
  }
  return %r#0, %r#1, %r#2 : index, index, i1
}

// CHECK-LABEL: @loops_that_may_not_end_stay
// CHECK-NEXT: scf.if
// CHECK-NEXT: scf.while
// CHECK: cf.cond_br %arg1
func.func @loops_that_may_not_end_stay(%p: i1, %q: i1) {
  scf.if %p {
    scf.while : () -> () { scf.condition(%q) } do { scf.yield }
  }
  scf.execute_region {
    cf.br ^again
  ^again:
    cf.cond_br %q, ^again, ^done
  ^done:
    scf.yield
  }
  return
}

// CHECK-LABEL: @parallel_points
// CHECK: scf.parallel (%{{[a-z0-9]*}}) = (%c0) to (%arg0)
// CHECK-NEXT: call @use(%c1)
// CHECK: %[[SUM:.*]] = arith.subi %arg0, %arg1
// CHECK-NEXT: return %[[SUM]]
func.func @parallel_points(%a: index, %b: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.parallel (%i, %j) = (%c1, %c0) to (%c2, %a) step (%c1, %c1) { func.call @use(%i) : (index) -> () }
  %r = scf.parallel (%i) = (%c0) to (%c2) step (%c2) init (%a) -> index {
    scf.reduce(%b : index) {
    ^both(%x: index, %y: index):
      %z = arith.subi %x, %y : index
      scf.reduce.return %z : index
    }
  }
  return %r : index
}

// CHECK-LABEL: @forall_points
// CHECK: %[[R:.*]] = tensor.insert_slice %arg1 into %arg0[0] [1] [1]
// CHECK-NEXT: scf.forall (%{{.*}}) in (1) {
// CHECK-NEXT: call @use(%c0)
// CHECK: return %[[R]], %arg0
func.func @forall_points(%t: tensor<4xf32>, %part: tensor<1xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %c1 = arith.constant 1 : index
  %r:2 = scf.forall (%i) in (%c1) shared_outs(%x = %t, %y = %t) -> (tensor<4xf32>, tensor<4xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %x[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  scf.forall (%i) in (%c1) { func.call @use(%i) : (index) -> () } {mapping = [#gpu.thread<x>]}
  return %r#0, %r#1 : tensor<4xf32>, tensor<4xf32>
}

// A foreign op need not run the ops of its region in order.
// CHECK-LABEL: @order_in_foreign_ops
// CHECK: scf.if %true
func.func @order_in_foreign_ops() {
  "other.graph"() ({
    %true = arith.constant true
    scf.if %true {
      "other.first"() : () -> ()
      "other.second"() : () -> ()
    }
  }) : () -> ()
  return
}

// CHECK-LABEL: @attributes_by_position
// CHECK: %[[R:.*]]:2 = scf.for
// CHECK: %{{.*}}:2 = scf.if
// CHECK: scf.if
// CHECK: scf.parallel (%{{.*}}, %[[J:.*]]) =
// CHECK-NEXT: call @use(%c0)
func.func @attributes_by_position(%c: i1, %n: index) -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %n, %b = %c0) -> (index, index) {
    %x = func.call @make() : () -> index
    scf.yield %a, %x : index, index
  } {other.owners = [0, 1]}
  %s:2 = scf.if %c -> (index, index) {
    %x = func.call @make() : () -> index
    scf.yield %n, %x : index, index
  } else {
    scf.yield %n, %n : index, index
  } {other.owners = [0, 1]}
  %t:2 = scf.if %c -> (index, index) {
    %x = func.call @make() : () -> index
    scf.yield %n, %x : index, index
  } else {
    scf.yield %n, %n : index, index
  } {other.owners = [0, 1]}
  scf.parallel (%i, %j) = (%c0, %c0) to (%c1, %n) step (%c1, %c1) {
    func.call @use(%i) : (index) -> ()
  } {mapping = ["blocks", "threads"]}
  return %r#1, %s#1, %t#1 : index, index, index
}

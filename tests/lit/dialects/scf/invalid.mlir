// RUN: irtool --split-input-file --verify-diagnostics %s

func.func @f(%n: index, %f: f32) {
  // expected-error @below {{needs the values that it yields to have the types (f32), but they have ()}}
  %0 = scf.for %x = %n to %n step %n iter_args(%y = %f) -> f32 {
  }
  return
}

// -----

func.func @f(%n: index, %f: f32) {
  // expected-error @below {{carries 1 value, so it needs as many types}}
  %0:2 = scf.for %x = %n to %n step %n iter_args(%y = %f) -> (f32, f32) {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{needs its region's arguments to have the types (index)}}
  "scf.for"(%n, %n, %n) ({
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%b: i1, %i: i32) {
  // expected-error @below {{has results, so it needs an else region}}
  %0 = scf.if %b -> i32 {
    scf.yield %i : i32
  }
  return
}

// -----

func.func @f(%b: i1, %i: i32) {
  // expected-error @below {{needs the values that its condition forwards to have the types (f32)}}
  %0 = scf.while : () -> f32 {
    scf.condition(%b) %i : i32
  } do {
^bb0(%x: f32):
    scf.yield
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs 'before' to end in 'scf.condition'}}
  scf.while : () -> () {
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{has the case 2 more than once}}
  scf.index_switch %n case 2 { scf.yield } case 2 { scf.yield } default {}
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs at least one block}}
  scf.execute_region {}
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs at least one dimension}}
  scf.parallel () = () to () step () {}
  return
}

// -----

func.func @f(%n: index) {
  %zero = arith.constant 0 : index
  // expected-error @below {{needs its steps to be positive}}
  scf.parallel (%x) = (%n) to (%n) step (%zero) {}
  return
}

// -----

func.func @f(%n: index, %f: f32) {
  // expected-error @below {{needs the values that it reduces to have the types (f32)}}
  %0 = scf.parallel (%x) = (%n) to (%n) step (%n) init (%f) -> f32 {}
  return
}

// -----

func.func @f(%n: index, %f: f32) {
  %0 = scf.parallel (%x) = (%n) to (%n) step (%n) init (%f) -> f32 {
    scf.reduce(%f : f32) {
    ^bb0(%p: f32, %q: f32):
      // expected-error @below {{needs its operands to have the types (f32)}}
      scf.reduce.return %n : index
    }
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs equally many lower bounds, upper bounds and steps}}
  scf.forall (%x, %y) in (4) {}
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs 'mapping' to map 1 dimension}}
  scf.forall (%x) in (4) {} {mapping = [#gpu.thread<x>, #gpu.thread<y>]}
  return
}

// -----

func.func @f() {
  scf.forall (%x) in (4) {
    // expected-error @below {{may hold only parallel updates}}
    scf.forall.in_parallel {
      %0 = arith.addi %x, %x : index
    }
  }
  return
}

// -----

func.func @f(%t: tensor<4xi32>) {
  %0 = scf.forall (%x) in (1) shared_outs(%out = %t) -> tensor<4xi32> {
    scf.forall.in_parallel {
      // expected-error @below {{may update only the shared_outs}}
      tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xi32> into tensor<4xi32>
    }
  }
  return
}

// -----

func.func @f(%b: i1) {
  cf.cond_br %b, ^stray, ^done
^stray:
  // expected-error @below {{must be directly inside}}
  scf.yield
^done:
  return
}

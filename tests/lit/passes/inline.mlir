// RUN: irtool --split-input-file --inline %s | FileCheck %s
// RUN: irtool --split-input-file --inline --remarks %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: irtool --split-input-file --inline="default-pipeline=''" %s | FileCheck %s --check-prefix=PLAIN
// RUN: irtool --split-input-file --inline="inlining-threshold=0" %s | FileCheck %s --check-prefix=NONE

// CHECK-NOT: @double
// CHECK-LABEL: @chain
// CHECK-NEXT: arith.constant 12
// CHECK-NEXT: return
// PLAIN-LABEL: @chain
// PLAIN: arith.addi
// NONE: call @double
func.func private @double(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
func.func private @twice(%f: (i32) -> i32, %x: i32) -> i32 {
  %y = call @double(%x) : (i32) -> i32
  %z = call_indirect %f(%y) : (i32) -> i32
  return %z : i32
}
func.func @chain() -> i32 {
  %three = arith.constant 3 : i32
  %f = func.constant @double : (i32) -> i32
  %r = call @twice(%f, %three) : ((i32) -> i32, i32) -> i32
  return %r : i32
}

// -----

func.func private @divide(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^divide, ^keep
^divide:
  %q = arith.divsi %x, %y : i32
  return %q : i32
^keep:
  return %x : i32
}
// CHECK-LABEL: @many_blocks
// CHECK-NEXT: cf.cond_br
// CHECK: arith.divsi
// CHECK: scf.for
// CHECK-NEXT: call @divide
// WHY: left alone: @divide branches, and 'scf.for' may hold only one block
func.func @many_blocks(%c: i1, %x: i32, %y: i32) -> i32 {
  %a = call @divide(%c, %x, %y) : (i1, i32, i32) -> i32
  %r = scf.for %i = %x to %y step %y iter_args(%b = %a) -> i32 : i32 {
    %next = func.call @divide(%c, %b, %i) : (i1, i32, i32) -> i32
    scf.yield %next : i32
  }
  return %r : i32
}

// -----

func.func private @even() { call @odd() : () -> ()  return }
func.func private @odd() { call @even() : () -> ()  return }
func.func private @marked() attributes {no_inline} { return }
func.func private @empty() { return }
func.func private @declared()
func.func private @foreign() { other.op  return }
func.func private @effect() { call @declared() : () -> ()  return }
// CHECK-LABEL: @refusals
// CHECK-COUNT-5: call
// CHECK-NEXT: other.region {
// CHECK-NEXT: call @effect
// CHECK-NEXT: }
// WHY: left alone: @even is recursive
// WHY: left alone: @marked is marked no_inline
// WHY: left alone: the call is marked no_inline
// WHY: left alone: @declared is only declared
// WHY: left alone: @foreign holds 'other.op'
// WHY: left alone: @effect has effects, and 'other.region' may not keep their order
func.func @refusals() {
  call @even() : () -> ()
  call @marked() : () -> ()
  call @empty() {no_inline} : () -> ()
  call @declared() : () -> ()
  call @foreign() : () -> ()
  other.region {
    func.call @empty() : () -> ()
    func.call @effect() : () -> ()
  }
  return
}

// -----

func.func private @use(%m: memref<i32>) attributes {no_inline} {
  return
}
func.func private @stack() {
  %slot = memref.alloca() : memref<i32>
  call @use(%slot) : (memref<i32>) -> ()
  return
}
// PLAIN-LABEL: @allocas
// PLAIN-NEXT: memref.alloca()
// PLAIN: scf.while
// PLAIN-NEXT: memref.alloca_scope
// PLAIN-NEXT: memref.alloca()
func.func @allocas(%c: i1) {
  call @stack() : () -> ()
  scf.while : () -> () {
    func.call @stack() : () -> ()
    scf.condition(%c)
  } do {
    scf.yield
  }
  return
}

// -----

func.func private @clear(%m: memref<?xf32>, %n: index, %zero: f32) {
  affine.for %i = 0 to %n {
    affine.store %zero, %m[%i] : memref<?xf32>
  }
  return
}
// CHECK-LABEL: @affine_symbols
// CHECK-NEXT: scf.for %[[I:[a-z0-9]+]]
// CHECK-NEXT: affine.for
// CHECK: call @clear(%arg0, %[[I]], %arg3)
// WHY: left alone: an operand of an affine op would no longer be a valid dimension or symbol
func.func @affine_symbols(%m: memref<?xf32>, %low: index, %n: index, %zero: f32) {
  scf.for %i = %low to %n step %n {
    func.call @clear(%m, %n, %zero) : (memref<?xf32>, index, f32) -> ()
    func.call @clear(%m, %i, %zero) : (memref<?xf32>, index, f32) -> ()
  }
  return
}

// -----

func.func private @core() -> index
    attributes {target = #hal.executable.target<"", "", {compute_cores = 2 : i32}>} {
  %core = quidditch_snitch.compute_core_index
  return %core : index
}
// CHECK-LABEL: @other_target
// CHECK-NEXT: call @core
// WHY: left alone: @core holds 'quidditch_snitch.compute_core_index', which may depend on
func.func @other_target() -> index {
  %core = call @core() : () -> index
  return %core : index
}

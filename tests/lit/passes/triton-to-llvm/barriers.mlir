// RUN: irtool %s --convert-triton-to-llvm | FileCheck %s

// PoCL adds barriers of its own to loops, so running there cannot show that these are in place.
// CHECK-LABEL: @rounds(
// CHECK: llvm.load
// CHECK-NEXT: @_Z7barrierj
// CHECK: @__masked_store_i32_p1
// CHECK: @_Z7barrierj
// CHECK-NEXT: llvm.br ^bb1
tt.func public @rounds(%p: !tt.ptr<i32>, %first: i32, %last: i32, %step: i32) {
  scf.for %i = %first to %last step %step : i32 {
    %0 = tt.load %p : !tt.ptr<i32>
    tt.store %p, %0 : !tt.ptr<i32>
  }
  tt.return
}

// CHECK-LABEL: @only_reads(
// CHECK-NOT: @_Z7barrierj
tt.func public @only_reads(%p: !tt.ptr<i32>, %first: i32, %last: i32, %step: i32) {
  scf.for %i = %first to %last step %step : i32 {
    %0 = tt.load %p : !tt.ptr<i32>
  }
  tt.return
}

// CHECK-LABEL: @straight(
// CHECK-NOT: @__masked
// CHECK: llvm.cond_br
// CHECK: llvm.store
tt.func public @straight(%p: !tt.ptr<f32>, %x: f32) {
  tt.store %p, %x : !tt.ptr<f32>
  tt.return
}

// CHECK-LABEL: @returns_early(
// CHECK: @__masked_load_i32_p1
// CHECK: @__masked_store_i32_p1
// CHECK-NEXT: @_Z7barrierj
// CHECK-NEXT: llvm.return
tt.func public @returns_early(%p: !tt.ptr<i32>, %is_done: i1, %mask: i1) {
  %0 = tt.load %p, %mask : !tt.ptr<i32>
  cf.cond_br %is_done, ^done, ^more
^more:
  tt.store %p, %0 : !tt.ptr<i32>
  tt.return
^done:
  tt.return
}

// CHECK-LABEL: llvm.func internal spir_funccc @__masked_load_i32_p1(
// CHECK-SAME: passthrough = ["noinline"]
// CHECK: llvm.load volatile
// CHECK-LABEL: llvm.func internal spir_funccc @__masked_store_i32_p1(
// CHECK-SAME: passthrough = ["noinline"]
// CHECK-NEXT: llvm.cond_br
// CHECK: llvm.store

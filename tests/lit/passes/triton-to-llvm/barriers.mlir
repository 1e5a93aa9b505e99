// RUN: irtool %s --convert-triton-to-llvm | FileCheck %s

// PoCL adds barriers of its own to loops, so running there cannot show that these are in place.
// CHECK-LABEL: @rounds(
// CHECK: llvm.load
// CHECK-NEXT: @_Z7barrierj
// CHECK: llvm.store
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

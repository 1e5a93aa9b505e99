// RUN: irtool %s --split-input-file --convert-triton-to-llvm | FileCheck %s
// RUN: irtool %s --split-input-file --convert-triton-to-llvm="num-warps=1 threads-per-warp=8" | FileCheck %s --check-prefix=GIVEN
// RUN: irtool %s --split-input-file --convert-triton-to-llvm --emit=llvm | FileCheck %s --check-prefix=LIST

// No kernel, only a declaration.
// CHECK: llvm.func spir_funccc @declared(f32, !llvm.ptr<3>) -> f32 attributes {convergent}
// LIST: declare spir_func float @declared(float, ptr addrspace(3))
// LIST-NOT: opencl.kernels
// LIST: @first(
tt.func private @declared(f32) -> f32

// -----

// CHECK: ttg.shared = 0 : i32
module attributes {"ttg.num-warps" = 2 : i32, "ttg.threads-per-warp" = 16 : i32} {
  // CHECK: llvm.func spir_kernelcc @first(%arg0: !llvm.ptr<1> {tt.divisibility = 16 : i32, tt.pointee_type = f32}, %arg1: i8)
  // CHECK-SAME: attributes {intel_reqd_sub_group_size = 16 : i32, noinline = false, reqd_work_group_size = array<i32: 32, 1, 1>, triton_gen.opencl_kernels}
  // GIVEN: @first({{.*}} {intel_reqd_sub_group_size = 8 : i32, noinline = false, reqd_work_group_size = array<i32: 8, 1, 1>,
  tt.func public @first(%p: !tt.ptr<f32> {tt.divisibility = 16 : i32}, %flag: i1) attributes {noinline = false} {
    llvm.intr.assume %flag : i1
    tt.return
  }

  // CHECK: llvm.func internal spir_funccc @pair(%arg0: i32, %arg1: !llvm.ptr<3>) -> !llvm.struct<(i32, struct<(i32, i32)>)>
  // CHECK-SAME: attributes {intel_reqd_sub_group_size = 16 : i32, passthrough = ["noinline"], reqd_work_group_size = array<i32: 32, 1, 1>} {
  // CHECK-NEXT: llvm.mlir.undef
  // CHECK-NEXT: llvm.insertvalue %arg0, %0[0]
  // CHECK-NEXT: llvm.insertvalue %arg0, %1[1, 0]
  // CHECK-NEXT: llvm.insertvalue %arg0, %2[1, 1]
  tt.func private @pair(%n: i32) -> (i32, tensor<64xi32>) {
    %tile = tt.splat %n : i32 -> tensor<64xi32>
    tt.return %n, %tile : i32, tensor<64xi32>
  }

  // CHECK: llvm.func spir_kernelcc @second(%arg0: i32) attributes {{.*}} triton_gen.opencl_kernels}
  // CHECK-NEXT: %0 = llvm.mlir.poison : !llvm.ptr<3>
  // CHECK-NEXT: %1 = llvm.call spir_funccc @pair(%arg0, %0)
  // CHECK-NEXT: llvm.extractvalue %1[0]
  tt.func @second(%n: i32) {
    %0:2 = tt.call @pair(%n) : (i32) -> (i32, tensor<64xi32>)
    tt.return
  }
}
// LIST: !opencl.kernels = !{!0, !1}
// LIST-NEXT: !0 = !{ptr @first}
// LIST-NEXT: !1 = !{ptr @second}

// -----

// A kernel takes local memory if a function that it calls needs some.
// CHECK: ttg.shared = 512 : i32
// CHECK: llvm.func internal spir_funccc @total(%arg0: !llvm.ptr<3>) -> i32 attributes {convergent,
// CHECK: llvm.func spir_kernelcc @third(%arg0: !llvm.ptr<3>)
// CHECK-NEXT: llvm.call spir_funccc @total(%arg0) {convergent}
tt.func private @total() -> i32 {
  %0 = tt.make_range {start = 0 : i32, end = 4 : i32} : tensor<4xi32>
  %1 = "tt.reduce"(%0) <{axis = 0 : i32}> ({
  ^bb0(%a: i32, %b: i32):
    %c = arith.addi %a, %b : i32
    tt.reduce.return %c : i32
  }) : (tensor<4xi32>) -> i32
  tt.return %1 : i32
}

tt.func public @third() {
  %0 = tt.call @total() : () -> i32
  tt.return
}

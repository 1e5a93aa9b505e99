// RUN: irtool %s --split-input-file --emit=llvm | FileCheck %s
// RUN: irtool %s --split-input-file --emit=llvm --opencl-metadata=spir | FileCheck %s --check-prefix=SPIR

// Without a marker there is no list, whatever the calling convention.
// CHECK: define spir_kernel void @unmarked() {
// CHECK-NOT: opencl.kernels
// CHECK: declare spir_func void @declared()
llvm.func spir_kernelcc @unmarked() {
  llvm.return
}

// -----

llvm.func spir_funccc @declared()

// CHECK: define spir_kernel void @z(ptr addrspace(1) %0, ptr addrspace(3) %1, i32 %2) {
llvm.func spir_kernelcc @z(%p: !llvm.ptr<1> {tt.pointee_type = f32}, %q: !llvm.ptr<3>, %n: i32)
    attributes {triton_gen.opencl_kernels} {
  llvm.return
}

// CHECK: define internal spir_func void @helper() {
llvm.func internal spir_funccc @helper() {
  llvm.return
}

// CHECK: define spir_kernel void @"a \22b\22"() !max_work_group_size !1 {
llvm.func spir_kernelcc @"a \22b\22"()
    attributes {triton_gen.opencl_kernels, triton_gen.max_work_group_size = array<i32: 64, 1, 1>} {
  llvm.return
}

// CHECK: !opencl.kernels = !{!0, !2}
// CHECK-NEXT: !0 = !{ptr @z}
// CHECK-NEXT: !1 = !{i64 64, i64 1, i64 1}
// CHECK-NEXT: !2 = !{ptr @"a \22b\22"}

// SPIR: !opencl.kernels = !{!5, !12}
// SPIR-NEXT: !0 = !{!"kernel_arg_addr_space", i32 1, i32 3, i32 0}
// SPIR-NEXT: !1 = !{!"kernel_arg_access_qual", !"none", !"none", !"none"}
// SPIR-NEXT: !2 = !{!"kernel_arg_type", !"float*", !"void*", !"int"}
// SPIR-NEXT: !3 = !{!"kernel_arg_base_type", !"float*", !"void*", !"int"}
// SPIR-NEXT: !4 = !{!"kernel_arg_type_qual", !"", !"", !""}
// SPIR-NEXT: !5 = !{ptr @z, !0, !1, !2, !3, !4}

// RUN: irtool %s --split-input-file --verify-diagnostics --convert-triton-to-llvm | FileCheck %s

// CHECK: llvm.func spir_kernelcc @marked({{.*}} triton_gen.opencl_kernels}
tt.func public @marked() attributes {triton_gen.opencl_kernels} {
  tt.return
}

// -----

// expected-error @below {{so it must be public and have a body}}
tt.func private @helper() attributes {triton_gen.opencl_kernels} {
  tt.return
}

// -----

// expected-error @below {{which takes no value}}
tt.func public @k() attributes {triton_gen.opencl_kernels = false} {
  tt.return
}

// -----

tt.func public @k() {
  // expected-error @below {{which only an 'llvm.func' may have}}
  tt.return {triton_gen.opencl_kernels}
}

// -----

// expected-error @below {{on an argument or a result}}
tt.func private @f() -> (i32 {triton_gen.opencl_kernels})

// -----

// expected-error @below {{which only an 'llvm.func' may have}}
module attributes {triton_gen.opencl_kernels} {}

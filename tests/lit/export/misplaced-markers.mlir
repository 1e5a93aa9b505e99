// RUN: irtool %s --split-input-file --verify-diagnostics --emit=llvm

// expected-error @below {{so it needs a body}}
llvm.func spir_kernelcc @declared() attributes {triton_gen.opencl_kernels}

// -----

// expected-error @below {{so it must be spir_kernelcc}}
llvm.func spir_funccc @helper() attributes {triton_gen.opencl_kernels} {
  llvm.return
}

// -----

// expected-error @below {{so it must be spir_kernelcc}}
llvm.func @plain() attributes {triton_gen.opencl_kernels} {
  llvm.return
}

// -----

// expected-error @below {{which takes no value}}
llvm.func spir_kernelcc @k() attributes {triton_gen.opencl_kernels = false} {
  llvm.return
}

// -----

// expected-error @below {{on an argument or a result}}
llvm.func spir_kernelcc @k(%n: i32 {triton_gen.opencl_kernels}) {
  llvm.return
}

// -----

// expected-error @below {{which only an 'llvm.func' may have}}
module attributes {triton_gen.opencl_kernels} {}

// -----

// expected-error @below {{which only an 'llvm.func' may have}}
func.func private @f() attributes {triton_gen.opencl_kernels}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @below {{which only an 'llvm.func' may have}}
  %0 = llvm.add %a, %a {triton_gen.opencl_kernels} : i32
  llvm.return
}

// -----

// expected-error @below {{has the attribute 'triton_gen.opencl_kernel'}}
llvm.func spir_kernelcc @k() attributes {triton_gen.opencl_kernel} {
  llvm.return
}

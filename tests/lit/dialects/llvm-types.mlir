// RUN: irtool %s --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: func.func @spellings(%{{.*}}: !llvm.ptr) -> !llvm.ptr
func.func @spellings(%p: !llvm.ptr<0>) -> !llvm.ptr {
  return %p : !llvm.ptr<0>
}

// CHECK: @nested(!llvm.struct<"list", packed (ptr<3>, array<4 x i8>)>, !llvm.struct<"file", opaque>, !llvm.func<void (vector<2x!llvm.ptr>, ...)>)
func.func private @nested(!llvm.struct<"list", packed(!llvm.ptr<3>, !llvm.array<4xi8>)>, !llvm.struct<"file",opaque>, !llvm.func<!llvm.void(vector<2x!llvm.ptr<0>>,...)>)

// -----

// expected-error @below {{'banana' is not a type}}
func.func private @f(!llvm.struct<(banana)>)

// -----

// expected-error @below {{!llvm.array cannot have !llvm.void as an element}}
func.func private @f(!llvm.array<2 x void>)

// -----

// expected-error @below {{expected one length}}
func.func private @f(!llvm.array<2 x 2 x i8>)

// -----

// CHECK: llvm.bitcast %{{.*}} : !llvm.ptr<1> to !llvm.byte<64>
// CHECK: llvm.bitcast %{{.*}} : !llvm.byte<64> to !llvm.ptr
llvm.func @bytes_may_hold_a_pointer(%p: !llvm.ptr<1>) {
  %0 = llvm.bitcast %p : !llvm.ptr<1> to !llvm.byte<64>
  %1 = llvm.bitcast %0 : !llvm.byte<64> to !llvm.ptr
  llvm.return
}

// -----

llvm.func @addresses_are_no_numbers(%p: vector<2x!llvm.ptr>) {
  // expected-error @below {{can cast a pointer only}}
  %0 = llvm.bitcast %p : vector<2x!llvm.ptr> to vector<2xi64>
  llvm.return
}

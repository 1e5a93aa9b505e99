// RUN: irtool %s --split-input-file --verify-diagnostics

llvm.func @f(%x: f32) {
  // expected-error @below {{an integer}}
  %0 = llvm.add %x, %x : f32
  llvm.return
}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @below {{needs its result to be wider}}
  %0 = llvm.zext %a : i32 to i8
  llvm.return
}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @below {{can cast a pointer only}}
  %0 = llvm.bitcast %p : !llvm.ptr to i64
  llvm.return
}

// -----

llvm.func @g(i64)
llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @below {{needs its operands to have the types (i64)}}
  llvm.call @g(%a) : (i32) -> ()
  llvm.return
}

// -----

llvm.func @f() -> i32 {
  // expected-error @below {{needs its operands to have the types (i32)}}
  llvm.return
}

// -----

// expected-error @below {{its linkage must be external}}
llvm.func internal @f()

// RUN: irtool %s --split-input-file --verify-diagnostics --emit=llvm

// expected-error @below {{run --convert-triton-to-llvm first}}
tt.func private @f()

// -----

// expected-error @below {{is variadic}}
llvm.func @printf(!llvm.ptr, ...)

// -----

// expected-error @below {{cannot return a value}}
llvm.func spir_kernelcc @k() -> i32

// -----

// expected-error @below {{has the attribute 'section'}}
llvm.func @f() attributes {section = "s"} {
  llvm.return
}

// -----

// expected-error @below {{has the attribute 'llvm.byval'}}
llvm.func @f(%p: !llvm.ptr {llvm.byval = i32}) {
  llvm.return
}

// -----

// expected-error @below {{cannot be both}}
llvm.func @f() attributes {always_inline, passthrough = ["noinline"]} {
  llvm.return
}

// -----

// expected-error @below {{reserves}}
llvm.func @llvm.trap()

// -----

// expected-error @below {{has the type vector<[4]xf32>}}
llvm.func @f(vector<[4]xf32>)

// -----

// expected-error @below {{malformed data layout}}
module attributes {llvm.data_layout = "wide"} {}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @below {{has a form that irtool does not know}}
  %0 = llvm.load %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @below {{is not of the llvm dialect}}
  %0 = arith.addi %a, %a : i32
  llvm.return
}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @below {{power of two}}
  llvm.store %a, %p {alignment = 3 : i64} : i32, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @below {{names no member}}
  %0 = llvm.getelementptr %p[0, %a] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32)>
  llvm.return
}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @below {{there is no such function}}
  llvm.call @missing() : () -> ()
  llvm.return
}

// -----

llvm.func spir_funccc @g()
llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @below {{needs the convention of its callee}}
  llvm.call @g() : () -> ()
  llvm.return
}

// -----

llvm.func spir_kernelcc @k()
llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @below {{only the host can start a kernel}}
  llvm.call spir_kernelcc @k() : () -> ()
  llvm.return
}

// RUN: irtool %s --cse | FileCheck %s

// What the dialect does not declare keeps its text, and the known ops around it are optimized.
// CHECK: llvm.func x86_stdcallcc @printf(!llvm.ptr, ...) -> i32
llvm.func x86_stdcallcc @printf(!llvm.ptr, ...) -> i32

// CHECK: llvm.func @f(%arg0: !llvm.ptr) -> i32 {
// CHECK-NEXT: %seen = llvm.load %arg0 atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
// CHECK-NEXT: %0 = llvm.add %seen, %seen : i32
// CHECK-NEXT: %1 = llvm.mul %0, %0 : i32
llvm.func @f(%p: !llvm.ptr) -> i32 {
  %seen = llvm.load %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  %a = llvm.add %seen, %seen : i32
  %b = llvm.add %seen, %seen : i32
  %c = llvm.mul %a, %b : i32
  llvm.return %c : i32
}

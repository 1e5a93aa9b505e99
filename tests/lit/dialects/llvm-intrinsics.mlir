// RUN: irtool %s | irtool | FileCheck %s

// CHECK: llvm.mlir.global private constant @table(dense<[1, 2]> : tensor<2xi32>) {addr_space = 0 : i32, alignment = 64 : i64} : !llvm.array<2 x i32>
llvm.mlir.global private constant @table(dense<[1,2]> : tensor<2xi32>) {alignment = 64} : !llvm.array<2 x i32>
// CHECK: llvm.mlir.global external @text("hi\00") {addr_space = 0 : i32}{{$}}
llvm.mlir.global @text("hi\00")
// CHECK: llvm.mlir.global internal @pointer() {addr_space = 0 : i32} : !llvm.ptr {
llvm.mlir.global internal @pointer() : !llvm.ptr {
  // CHECK-NEXT: llvm.mlir.addressof @table : !llvm.ptr
  %0 = llvm.mlir.addressof @table : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

llvm.func @f(%x: f32, %n: i64, %p: !llvm.ptr, %v: vector<4xf32>) {
  // CHECK: llvm.intr.fabs(%{{.*}}) : (f32) -> f32
  %0 = llvm.intr.fabs( %x ) : (f32) -> f32
  // CHECK: llvm.intr.smax(%{{.*}}, %{{.*}}) : (i64, i64) -> i64
  %1 = llvm.intr.smax(%n,%n) : (i64, i64) -> i64
  // CHECK: "llvm.intr.memcpy"({{.*}}) <{isVolatile = false}>
  "llvm.intr.memcpy"(%p, %p, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  // CHECK: llvm.extractelement %{{.*}}[%{{.*}} : i64] : vector<4xf32>
  %2 = llvm.extractelement %v[%n: i64] : vector<4xf32>
  // CHECK: llvm.insertelement %{{.*}}, %{{.*}}[%{{.*}} : i64] : vector<4xf32>
  %3 = llvm.insertelement %x, %v[%n: i64] : vector<4xf32>
  // CHECK: llvm.intr.stacksave : !llvm.ptr
  %4 = llvm.intr.stacksave : !llvm.ptr
  llvm.intr.stackrestore %4 : !llvm.ptr
  %5 = llvm.freeze %x : f32
  llvm.return
}

// RUN: irtool %s --mlir-print-op-generic | irtool --mlir-version=22 | FileCheck %s

llvm.mlir.global weak_odr hidden thread_local unnamed_addr constant @g(1 : i32) : i32
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func extern_weak protected fastcc @any(...)
llvm.func @calls(%p: !llvm.ptr, %n: i32, ...) {
  %0 = llvm.call @printf(%p, %n) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  llvm.call fastcc tail @any() vararg(!llvm.func<void (...)>) : () -> ()
  %1 = llvm.call %p(%n) : !llvm.ptr, (i32) -> i32
  llvm.switch %n : i32, ^a(%0 : i32) [
    -1: ^b,
    7: ^a(%1 : i32)
  ]
^a(%x: i32):
  llvm.switch %x : i32, ^b [
  ]
^b:
  llvm.return
}
llvm.func @vectors(%v: vector<4xf32>, %i: vector<4xi32>, %m: vector<4xi1>, %p: !llvm.ptr, %ps: vector<4x!llvm.ptr>, %x: f32, %n: i32) {
  %0 = llvm.shufflevector %v, %v [0, -1, 7] : vector<4xf32>
  %1 = "llvm.intr.vector.reduce.add"(%i) : (vector<4xi32>) -> i32
  %2 = "llvm.intr.vector.reduce.fadd"(%x, %v) <{fastmathFlags = #llvm.fastmath<none>}> : (f32, vector<4xf32>) -> f32
  %3 = llvm.intr.vector.reduce.fmax(%v) : (vector<4xf32>) -> f32
  %4 = "llvm.intr.vp.reduce.add"(%n, %i, %m, %n) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %5 = llvm.intr.masked.load %p, %m, %v {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  %6 = llvm.intr.masked.gather %ps, %m {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>) -> vector<4xf32>
  %7 = "llvm.intr.masked.expandload"(%p, %m, %v) : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  llvm.intr.masked.store %v, %p, %m {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into !llvm.ptr
  llvm.intr.masked.scatter %v, %ps, %m {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
  "llvm.intr.masked.compressstore"(%v, %p, %m) : (vector<4xf32>, !llvm.ptr, vector<4xi1>) -> ()
  %8 = llvm.intr.fmuladd(%v, %v, %v) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  %9 = llvm.intr.powi(%v, %n) : (vector<4xf32>, i32) -> vector<4xf32>
  %10 = "llvm.intr.abs"(%n) <{is_int_min_poison = false}> : (i32) -> i32
  %11 = "llvm.intr.is.fpclass"(%x) <{bit = 3 : i32}> : (f32) -> i1
  %12 = llvm.intr.sincos(%x) : (f32) -> !llvm.struct<(f32, f32)>
  %13 = "llvm.intr.uadd.with.overflow"(%n, %n) : (i32, i32) -> !llvm.struct<(i32, i1)>
  llvm.return
}

// As mlir-opt prints it.
// CHECK: llvm.mlir.global weak_odr hidden thread_local unnamed_addr constant @g(1 : i32) {addr_space = 0 : i32} : i32
// CHECK-NEXT: llvm.func @printf(!llvm.ptr, ...) -> i32
// CHECK-NEXT: llvm.func extern_weak protected fastcc @any(...)
// CHECK-NEXT: llvm.func @calls(%arg0: !llvm.ptr, %arg1: i32, ...) {
// CHECK-NEXT: %0 = llvm.call @printf(%arg0, %arg1) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
// CHECK-NEXT: llvm.call fastcc tail @any() vararg(!llvm.func<void (...)>) : () -> ()
// CHECK-NEXT: %1 = llvm.call %arg0(%arg1) : !llvm.ptr, (i32) -> i32
// CHECK-NEXT: llvm.switch %arg1 : i32, ^bb1(%0 : i32) [
// CHECK-NEXT: -1: ^bb2,
// CHECK-NEXT: 7: ^bb1(%1 : i32)
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1(%2: i32):
// CHECK-NEXT: llvm.switch %2 : i32, ^bb2 [
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @vectors(%arg0: vector<4xf32>, %arg1: vector<4xi32>, %arg2: vector<4xi1>, %arg3: !llvm.ptr, %arg4: vector<4x!llvm.ptr>, %arg5: f32, %arg6: i32) {
// CHECK-NEXT: %0 = llvm.shufflevector %arg0, %arg0 [0, -1, 7] : vector<4xf32>
// CHECK-NEXT: %1 = "llvm.intr.vector.reduce.add"(%arg1) : (vector<4xi32>) -> i32
// CHECK-NEXT: %2 = "llvm.intr.vector.reduce.fadd"(%arg5, %arg0) <{fastmathFlags = #llvm.fastmath<none>}> : (f32, vector<4xf32>) -> f32
// CHECK-NEXT: %3 = llvm.intr.vector.reduce.fmax(%arg0) : (vector<4xf32>) -> f32
// CHECK-NEXT: %4 = "llvm.intr.vp.reduce.add"(%arg6, %arg1, %arg2, %arg6) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
// CHECK-NEXT: %5 = llvm.intr.masked.load %arg3, %arg2, %arg0 {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
// CHECK-NEXT: %6 = llvm.intr.masked.gather %arg4, %arg2 {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>) -> vector<4xf32>
// CHECK-NEXT: %7 = "llvm.intr.masked.expandload"(%arg3, %arg2, %arg0) : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
// CHECK-NEXT: llvm.intr.masked.store %arg0, %arg3, %arg2 {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into !llvm.ptr
// CHECK-NEXT: llvm.intr.masked.scatter %arg0, %arg4, %arg2 {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
// CHECK-NEXT: "llvm.intr.masked.compressstore"(%arg0, %arg3, %arg2) : (vector<4xf32>, !llvm.ptr, vector<4xi1>) -> ()
// CHECK-NEXT: %8 = llvm.intr.fmuladd(%arg0, %arg0, %arg0) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
// CHECK-NEXT: %9 = llvm.intr.powi(%arg0, %arg6) : (vector<4xf32>, i32) -> vector<4xf32>
// CHECK-NEXT: %10 = "llvm.intr.abs"(%arg6) <{is_int_min_poison = false}> : (i32) -> i32
// CHECK-NEXT: %11 = "llvm.intr.is.fpclass"(%arg5) <{bit = 3 : i32}> : (f32) -> i1
// CHECK-NEXT: %12 = llvm.intr.sincos(%arg5) : (f32) -> !llvm.struct<(f32, f32)>
// CHECK-NEXT: %13 = "llvm.intr.uadd.with.overflow"(%arg6, %arg6) : (i32, i32) -> !llvm.struct<(i32, i1)>
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }

// RUN: irtool %s --convert-to-llvm --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: llvm.func @erff(f32) -> f32
// CHECK: llvm.mlir.global private constant @table(dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32>) {{.*}} : !llvm.array<2 x f32>
memref.global "private" constant @table : memref<2xf32> = dense<[1.0, 2.0]>

// CHECK: llvm.func @f(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64, %arg4: i64, %arg5: i64) -> !llvm.struct<(f32, i64)>
// CHECK: llvm.getelementptr %arg1[%arg5]
// CHECK: llvm.intr.sqrt
// CHECK: llvm.func @_mlir_ciface_f(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64)
func.func @f(%m: memref<?xf32>, %i: index) -> (f32, index) attributes {llvm.emit_c_interface} {
  %0 = memref.load %m[%i] : memref<?xf32>
  %1 = math.sqrt %0 : f32
  %2 = math.erf %1 : f32
  %3 = index.add %i, %i
  return %2, %3 : f32, index
}

// CHECK: llvm.func private @outside(
// CHECK: llvm.call @_mlir_ciface_outside
// CHECK: llvm.func @_mlir_ciface_outside(!llvm.ptr, !llvm.array<2 x vector<4xf32>>)
func.func private @outside(memref<*xf32>, vector<2x4xf32>) attributes {llvm.emit_c_interface}

// -----

// expected-error @below {{run --one-shot-bufferize first}}
func.func private @f(tensor<4xf32>)

// -----

func.func @f(%x: f32, %m: memref<4xf32>) {
  // expected-error @below {{run --convert-linalg-to-loops first}}
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  return
}

// -----

// expected-error @below {{has the name of a library function that the lowered code calls}}
func.func @malloc() {
  %0 = memref.alloc() : memref<4xf32>
  return
}

// -----

// A caller in C reads the offset and the stride from the descriptor, and not from the type.
// CHECK-LABEL: llvm.func @strided_allocation
// CHECK-DAG: %[[OFFSET:.*]] = llvm.mlir.constant(3 : i64)
// CHECK-DAG: %[[STRIDE:.*]] = llvm.mlir.constant(2 : i64)
// CHECK: llvm.insertvalue %[[OFFSET]], %{{.*}}[2]
// CHECK: llvm.insertvalue %[[STRIDE]], %{{.*}}[4, 0]
func.func @strided_allocation() -> memref<4xf32, strided<[2], offset: 3>> {
  %m = memref.alloc() : memref<4xf32, strided<[2], offset: 3>>
  return %m : memref<4xf32, strided<[2], offset: 3>>
}

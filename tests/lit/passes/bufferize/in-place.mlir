// RUN: irtool %s --one-shot-bufferize=bufferize-function-boundaries --check-equivalence | FileCheck %s

// CHECK-LABEL: @chain(%arg0: memref<4xf32, strided<[?], offset: ?>>
// CHECK-NEXT: memref.store %arg1, %arg0
// CHECK-NEXT: memref.store %arg1, %arg0
// CHECK-NEXT: return %arg0
func.func @chain(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %a = tensor.insert %x into %t[%i] : tensor<4xf32>
  %b = tensor.insert %x into %a[%i] : tensor<4xf32>
  return %b : tensor<4xf32>
}

// CHECK-LABEL: @tiled_loop
// CHECK: scf.for {{.*}} iter_args(%[[ACC:.*]] = %arg0)
// CHECK-NEXT: %[[TILE:.*]] = memref.subview %[[ACC]]
// CHECK-NEXT: linalg.negf ins(%[[TILE]] : {{.*}}) outs(%[[TILE]] :
// CHECK-NEXT: scf.yield %[[ACC]]
func.func @tiled_loop(%t: tensor<8xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %r = scf.for %i = %c0 to %c8 step %c2 iter_args(%acc = %t) -> tensor<8xf32> {
    %tile = tensor.extract_slice %acc[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %new = linalg.negf ins(%tile : tensor<2xf32>) outs(%tile : tensor<2xf32>) -> tensor<2xf32>
    %next = tensor.insert_slice %new into %acc[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

// CHECK-LABEL: @threads
// CHECK-NEXT: scf.forall (%[[I:.*]]) in (4) {
// CHECK-NEXT: %[[TILE:.*]] = memref.subview %arg0[%[[I]]]
// CHECK-NEXT: linalg.fill ins(%arg1 : f32) outs(%[[TILE]] :
// CHECK-NEXT: }
// CHECK-NEXT: return %arg0
func.func @threads(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<4xf32> {
    %tile = tensor.extract_slice %out[%i] [1] [1] : tensor<4xf32> to tensor<1xf32>
    %new = linalg.fill ins(%x : f32) outs(%tile : tensor<1xf32>) -> tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %out[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @read_in_the_other_branch
// CHECK-NOT: memref.alloc
// CHECK: return
func.func @read_in_the_other_branch(%t: tensor<4xf32>, %x: f32, %i: index, %c: i1) -> tensor<4xf32> {
  %r = scf.if %c -> tensor<4xf32> {
    %new = tensor.insert %x into %t[%i] : tensor<4xf32>
    scf.yield %new : tensor<4xf32>
  } else {
    scf.yield %t : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @slices_apart
// CHECK-NOT: memref.alloc
// CHECK: return
func.func @slices_apart(%t: tensor<4xf32>, %x: f32) -> (tensor<2xf32>, tensor<2xf32>) {
  %left = tensor.extract_slice %t[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
  %new = linalg.fill ins(%x : f32) outs(%left : tensor<2xf32>) -> tensor<2xf32>
  %right = tensor.extract_slice %t[2] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return %new, %right : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @through_a_call
// CHECK-NEXT: call @chain(%arg0,
// CHECK-NEXT: return
func.func @through_a_call(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %r = call @chain(%t, %x, %i) : (tensor<4xf32>, f32, index) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @affine_loop
// CHECK-NOT: memref.alloc
// CHECK: affine.yield {{.*}} : memref<4xf32
func.func @affine_loop(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %r = affine.for %i = 0 to 3 iter_args(%acc = %t) -> tensor<4xf32> {
    %new = tensor.insert %x into %acc[%i] : tensor<4xf32>
    affine.yield %new : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @arithmetic
// CHECK: linalg.generic
// CHECK: math.absf %in : f32
func.func @arithmetic(%t: tensor<?xf32>) -> tensor<?xf32> {
  %r = math.absf %t : tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @memory_space
// CHECK: memref.alloc() {alignment = 64 : i64} : memref<4xf32, 3>
// CHECK: memref.alloc() {alignment = 64 : i64} : memref<6xf32, 3>
func.func @memory_space(%t: tensor<4xf32>, %x: f32) -> tensor<6xf32> {
  %near = bufferization.alloc_tensor() copy(%t) {memory_space = 3} : tensor<4xf32>
  %r = tensor.pad %near low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<6xf32>
  return %r : tensor<6xf32>
}

// CHECK-LABEL: @no_groups
// CHECK: memref.expand_shape %arg0 [] output_shape [1]
// CHECK: memref.collapse_shape
func.func @no_groups(%t: tensor<f32>) -> tensor<f32> {
  %c1 = arith.constant 1 : index
  %row = tensor.expand_shape %t [] output_shape [%c1] : tensor<f32> into tensor<?xf32>
  %r = tensor.collapse_shape %row [] : tensor<?xf32> into tensor<f32>
  return %r : tensor<f32>
}

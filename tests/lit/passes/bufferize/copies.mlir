// RUN: irtool %s --one-shot-bufferize=bufferize-function-boundaries --check-equivalence | FileCheck %s
// RUN: irtool %s --one-shot-bufferize=bufferize-function-boundaries --remarks -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WHY

// CHECK: memref.global "private" constant @__constant_2xi32 : memref<2xi32> = dense<[1, 2]>

// CHECK-LABEL: @read_later
// CHECK: memref.copy %arg0, %alloc
// CHECK: memref.store %arg1, %alloc
// WHY: remark: copied %t, because this 'tensor.insert' would overwrite %t, which the 'tensor.extract' on line 14 reads later
// WHY: note: see this 'tensor.extract'
func.func @read_later(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, f32) {
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %new, %old : tensor<4xf32>, f32
}

// CHECK-LABEL: @only_the_slice
// CHECK: memref.copy %subview, %alloc : {{.*}} to memref<2xf32>
// WHY: remark: copied %t, because the 'tensor.insert' on line 23 would overwrite %t, which the 'func.return'
func.func @only_the_slice(%t: tensor<8xf32>, %x: f32, %i: index) -> (tensor<2xf32>, tensor<8xf32>) {
  %part = tensor.extract_slice %t[2] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %new = tensor.insert %x into %part[%i] : tensor<2xf32>
  return %new, %t : tensor<2xf32>, tensor<8xf32>
}

// CHECK-LABEL: @transposed_onto_itself
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: linalg.transpose ins(%arg0 : {{.*}}) outs(%alloc :
// WHY: remark: took a new buffer for %t, because this 'linalg.transpose' would overwrite %t, which it still reads
func.func @transposed_onto_itself(%t: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %r = linalg.transpose ins(%t : tensor<2x2xf32>) outs(%t : tensor<2x2xf32>) permutation = [1, 0]
  return %r : tensor<2x2xf32>
}

// Only the diagonal is written, so the rest of the init matters.
// CHECK-LABEL: @diagonal
// CHECK: memref.copy %arg0, %alloc
func.func @diagonal(%t: tensor<2x2xf32>, %v: tensor<2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>],
      iterator_types = ["parallel"]} ins(%v : tensor<2xf32>) outs(%t : tensor<2x2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<2x2xf32>
  return %r, %t : tensor<2x2xf32>, tensor<2x2xf32>
}

func.func private @table() -> tensor<2xi32> {
  %table = arith.constant dense<[1, 2]> : tensor<2xi32>
  return %table : tensor<2xi32>
}

// CHECK-LABEL: @constant_from_a_call
// CHECK: memref.copy
// WHY: remark: copied %table, because this 'tensor.insert' would write to read-only memory
func.func @constant_from_a_call(%x: i32, %i: index) -> tensor<2xi32> {
  %table = call @table() : () -> tensor<2xi32>
  %new = tensor.insert %x into %table[%i] : tensor<2xi32>
  return %new : tensor<2xi32>
}

// CHECK-LABEL: @scratch_for_each_thread
// CHECK-NEXT: scf.forall
// CHECK-NEXT: memref.alloc
// WHY: remark: took a new buffer for %scratch, because this 'linalg.fill' may run in several threads
func.func @scratch_for_each_thread(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %scratch = tensor.empty() : tensor<1xf32>
  %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<4xf32> {
    %new = linalg.fill ins(%x : f32) outs(%scratch : tensor<1xf32>) -> tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %out[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @thread_reads_anothers_slice
// CHECK: memref.copy %arg0, %alloc
// CHECK: scf.forall
// CHECK: memref.subview %arg0
func.func @thread_reads_anothers_slice(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<4xf32> {
    %j = affine.apply affine_map<(i) -> (3 - i)>(%i)
    %other = tensor.extract_slice %out[%j] [1] [1] : tensor<4xf32> to tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %other into %out[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @not_restricted
// CHECK: memref.copy %arg0, %alloc
// WHY: remark: copied a buffer, because without 'restrict' anything may write to it
func.func @not_restricted(%m: memref<4xf32>) -> tensor<4xf32> {
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  return %t : tensor<4xf32>
}

// CHECK-LABEL: @not_writable
// CHECK: memref.store %arg1, %alloc
func.func @not_writable(%m: memref<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %t = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %new : tensor<4xf32>
}

// CHECK-LABEL: @filled_again
// CHECK-NOT: memref.copy
// CHECK-COUNT-2: linalg.fill
// CHECK-NOT: memref.copy
// CHECK: return
func.func @filled_again(%x: f32, %y: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %all = tensor.splat %x : tensor<4xf32>
  %new = tensor.insert %y into %all[%i] : tensor<4xf32>
  return %all, %new : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @not_contiguous
// CHECK: memref.collapse_shape %alloc
// WHY: remark: copied a buffer, because {{.*}} may not be contiguous
func.func @not_contiguous(%t: tensor<2x2xf32>) -> tensor<4xf32> {
  %r = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  return %r : tensor<4xf32>
}

// The body would read out of bounds where the source has an element.
// CHECK-LABEL: @mirrored
// CHECK: scf.if
// CHECK: memref.load
func.func @mirrored(%t: tensor<3xf32>) -> tensor<5xf32> {
  %c2 = arith.constant 2 : index
  %r = tensor.pad %t low[2] high[0] {
  ^bb0(%i: index):
    %j = arith.subi %c2, %i : index
    %x = tensor.extract %t[%j] : tensor<3xf32>
    tensor.yield %x : f32
  } : tensor<3xf32> to tensor<5xf32>
  return %r : tensor<5xf32>
}

// CHECK-LABEL: @unknown_rank
// CHECK: %[[NEW:.*]] = memref.reshape
// CHECK-NEXT: memref.copy %arg0, %[[NEW]]
// CHECK-NEXT: memref.reshape %[[NEW]]
func.func private @unknown_rank(%t: tensor<*xf32>, %shape: tensor<1xindex>) -> tensor<4xf32> {
  %r = tensor.reshape %t(%shape) : (tensor<*xf32>, tensor<1xindex>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @strided_of_unknown_rank(%t: tensor<2x4xf32>) -> tensor<4xf32> {
  %c4 = arith.constant 4 : index
  %shape = tensor.from_elements %c4 : tensor<1xindex>
  %part = tensor.extract_slice %t[0, 1] [2, 2] [1, 1] : tensor<2x4xf32> to tensor<2x2xf32>
  %any = tensor.cast %part : tensor<2x2xf32> to tensor<*xf32>
  %r = call @unknown_rank(%any, %shape) : (tensor<*xf32>, tensor<1xindex>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// RUN: irtool %s --one-shot-bufferize=bufferize-function-boundaries --check-equivalence --trials 8 \
// RUN:   | FileCheck %s
// RUN: irtool %s --one-shot-bufferize=bufferize-function-boundaries --remarks -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WHY

// Only on the first visit is %t undefined.
// CHECK-LABEL: @starts_empty
// CHECK: ^bb1(
// CHECK: memref.alloc
// CHECK-NEXT: linalg.fill
// WHY-DAG: remark: took a new buffer for %t, because this 'linalg.fill' would overwrite %t
func.func @starts_empty() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %empty = tensor.empty() : tensor<2xindex>
  cf.br ^head(%empty, %c0 : tensor<2xindex>, index)
^head(%t: tensor<2xindex>, %i: index):
  %new = linalg.fill ins(%i : index) outs(%t : tensor<2xindex>) -> tensor<2xindex>
  %first = arith.cmpi eq, %i, %c0 : index
  cf.cond_br %first, ^head(%new, %c1 : tensor<2xindex>, index), ^exit
^exit:
  %old = tensor.extract %t[%c0] : tensor<2xindex>
  return %old : index
}

// CHECK-LABEL: @stride_may_be_zero
// CHECK: memref.copy %subview, %alloc
// WHY-DAG: remark: copied %t, because the 'tensor.insert' on line {{[0-9]+}} would write to a slice whose stride may be 0
func.func @stride_may_be_zero(%t: tensor<4xf32>, %x: f32, %stride: index) -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %part = tensor.extract_slice %t[1] [2] [%stride] : tensor<4xf32> to tensor<2xf32>
  %new = tensor.insert %x into %part[%c0] : tensor<2xf32>
  return %new : tensor<2xf32>
}

// CHECK-LABEL: @repeats_but_is_only_read
// CHECK-NOT: memref.alloc
// CHECK: return
func.func @repeats_but_is_only_read(%t: tensor<4xf32>, %x: f32, %i: index) -> f32 {
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  %part = tensor.extract_slice %new[1] [4] [0] : tensor<4xf32> to tensor<4xf32>
  %r = tensor.extract %part[%i] : tensor<4xf32>
  return %r : f32
}

// CHECK-LABEL: @filled_before_it_is_borrowed
// CHECK-NOT: memref.copy
// CHECK: return
func.func @filled_before_it_is_borrowed(%m: memref<4xf32>, %x: f32, %i: index) -> f32 {
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  %t = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  %r = tensor.extract %t[%i] : tensor<4xf32>
  return %r : f32
}

// CHECK-LABEL: @written_under_another_name
// CHECK: memref.copy %arg0, %alloc
// WHY-DAG: remark: copied %a, because the 'memref.store' on line {{[0-9]+}} would overwrite %t
func.func @written_under_another_name(%a: memref<1xf32>, %b: memref<1xf32>, %c: i1, %x: f32, %i: index) -> f32 {
  %t = bufferization.to_tensor %a restrict : memref<1xf32> to tensor<1xf32>
  %either = arith.select %c, %a, %b : memref<1xf32>
  memref.store %x, %either[%i] : memref<1xf32>
  %r = tensor.extract %t[%i] : tensor<1xf32>
  return %r : f32
}

memref.global "private" @state : memref<4xf32> = dense<1.0>

func.func private @reset(%x: f32) {
  %m = memref.get_global @state : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  return
}

// CHECK-LABEL: @written_by_a_callee
// CHECK: memref.copy
// CHECK-NEXT: call @reset
func.func @written_by_a_callee(%x: f32, %i: index) -> f32 {
  %m = memref.get_global @state : memref<4xf32>
  %t = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  call @reset(%x) : (f32) -> ()
  %r = tensor.extract %t[%i] : tensor<4xf32>
  return %r : f32
}

// CHECK-LABEL: @snapshot
// CHECK: memref.copy %arg0, %alloc
// WHY-DAG: remark: copied a buffer, because a caller may write to the memref that it lies in
func.func private @snapshot(%m: memref<4xf32>) -> tensor<4xf32> {
  %t = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  return %t : tensor<4xf32>
}

func.func @written_by_the_caller(%m: memref<4xf32>, %x: f32) -> tensor<4xf32> {
  %t = call @snapshot(%m) : (memref<4xf32>) -> tensor<4xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  return %t : tensor<4xf32>
}

// CHECK-LABEL: @two_outputs_from_one_init
// CHECK-COUNT-2: memref.alloc() {{.*}} : memref<4xf32>
// CHECK: scf.forall
func.func @two_outputs_from_one_init(%a: tensor<1xf32>, %b: tensor<1xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %empty = tensor.empty() : tensor<4xf32>
  %r:2 = scf.forall (%i) in (4) shared_outs(%p = %empty, %q = %empty) -> (tensor<4xf32>, tensor<4xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %a into %p[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
      tensor.parallel_insert_slice %b into %q[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %r#0, %r#1 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @two_outputs_that_meet_later
// CHECK: memref.copy %arg0, %alloc
// CHECK: scf.forall
func.func @two_outputs_that_meet_later(%t: tensor<4xf32>, %a: tensor<1xf32>, %c: i1) -> tensor<4xf32> {
  %r:2 = scf.forall (%i) in (4) shared_outs(%p = %t, %q = %t) -> (tensor<4xf32>, tensor<4xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %a into %p[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  %either = arith.select %c, %r#0, %r#1 : tensor<4xf32>
  return %either : tensor<4xf32>
}

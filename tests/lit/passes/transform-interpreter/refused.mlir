// RUN: not irtool %s --split-input-file --transform-interpreter -o /dev/null 2>&1 | grep error: | FileCheck %s

!op = !transform.any_op
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%init : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    // CHECK: error: {{.*}}'transform.structured.promote' op is not among the transforms
    transform.structured.promote %m : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%init : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    // CHECK: error: {{.*}}has a form that irtool cannot run
    transform.structured.generalize %m twice : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%init : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %same = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    transform.structured.generalize %same : (!op) -> !op
    // CHECK: error: {{.*}}an earlier transform has consumed
    transform.structured.generalize %m : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%init : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %2 = transform.merge_handles %m, %m : !op
    // CHECK: error: {{.*}}holds an op twice
    transform.structured.generalize %2 : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @loop(%x: i8) -> i8 {
  %c1 = arith.constant 1 : i8
  %c3 = arith.constant 3 : i8
  %c9 = arith.constant 9 : i8
  %0 = scf.for %i = %c1 to %c9 step %c3 iter_args(%sum = %x) -> i8 : i8 {
    %1 = arith.muli %sum, %c3 : i8
    %2 = arith.xori %1, %i : i8
    scf.yield %2 : i8
  }
  return %0 : i8
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["arith.muli"]} in %root : (!op) -> !op
    %l = transform.structured.match ops{["scf.for"]} in %root : (!op) -> !op
    transform.loop.unroll %l {factor = 2} : !op
    // CHECK: error: {{.*}}an earlier transform has consumed
    transform.get_parent_op %m : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @loop(%x: i8) -> i8 {
  %c1 = arith.constant 1 : i8
  %c3 = arith.constant 3 : i8
  %c9 = arith.constant 9 : i8
  %0 = scf.for %i = %c1 to %c1 step %c3 iter_args(%sum = %x) -> i8 : i8 {
    %1 = arith.muli %sum, %c3 : i8
    %2 = arith.xori %1, %i : i8
    scf.yield %2 : i8
  }
  return %0 : i8
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %l = transform.structured.match ops{["scf.for"]} in %root : (!op) -> !op
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.canonicalization
    } : !op
    // CHECK: error: {{.*}}stale handle: a transform has erased its 'scf.for'
    transform.loop.unroll %l {factor = 2} : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%init : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    // CHECK: error: {{.*}}includes @__transform_main in itself
    transform.include @__transform_main failures(suppress) (%root) : (!op) -> ()
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%init : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    // CHECK: error: {{.*}}an op that holds the script
    transform.apply_cse to %root : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%init : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    // CHECK: error: {{.*}}cannot put 'linalg.matmul' in a !transform.op<"scf.for">
    transform.cast %m : !op to !transform.op<"scf.for">
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%init : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    // CHECK: error: {{.*}}has 2 results, but its handle holds 1
    transform.split_handle %m : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%init : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    // CHECK: error: {{.*}}makes 2 loops, so it needs 3 results
    transform.structured.tile_using_for %m tile_sizes [2, 2] : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%init : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    // CHECK: error: {{.*}}threads would race
    transform.structured.tile_using_forall %m tile_sizes [0, 0, 2] : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%init : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    // CHECK: error: {{.*}}would change the rounding; the option allow-inexact
    transform.structured.vectorize %m : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @total(%a: tensor<4x6xf32>, %b: tensor<f32>) -> tensor<f32> {
  %0 = linalg.reduce { arith.addf } ins(%a : tensor<4x6xf32>) outs(%b : tensor<f32>) dimensions = [0, 1]
  return %0 : tensor<f32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.reduce"]} in %root : (!op) -> !op
    // CHECK: error: {{.*}}would change the rounding
    transform.structured.tile_using_for %m tile_sizes [2, 2] : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @total(%a: tensor<4x6xf32>, %b: tensor<f32>) -> tensor<f32> {
  %0 = linalg.reduce { arith.addf } ins(%a : tensor<4x6xf32>) outs(%b : tensor<f32>) dimensions = [0, 1]
  return %0 : tensor<f32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.reduce"]} in %root : (!op) -> !op
    %g = transform.structured.generalize %m : (!op) -> !op
    // CHECK: error: {{.*}}would change the rounding
    transform.structured.interchange %g iterator_interchange = [1, 0] : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    // CHECK: error: {{.*}}would turn a sum of -0.0 into +0.0
    transform.structured.pad %m pad_to_multiple_of [1, 1, 4] : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @matmul(%a: tensor<6x5xi32>, %b: tensor<5x8xi32>, %c: tensor<6x8xi32>) -> tensor<6x8xi32> {
  %zero = arith.constant 0 : i32
  %init = linalg.fill ins(%zero : i32) outs(%c : tensor<6x8xi32>) -> tensor<6x8xi32>
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xi32>, tensor<5x8xi32>) outs(%init : tensor<6x8xi32>) -> tensor<6x8xi32>
  return %0 : tensor<6x8xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    // CHECK: error: {{.*}}the padding of loop 2 would change its reduction
    transform.structured.pad %m pad_to_multiple_of [1, 1, 4] {padding_values = [1 : i32, 1 : i32]} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @loop(%x: i8) -> i8 {
  %c1 = arith.constant 1 : i8
  %c3 = arith.constant 3 : i8
  %c9 = arith.constant 9 : i8
  %0 = scf.for %i = %c1 to %x step %c3 iter_args(%sum = %x) -> i8 : i8 {
    %1 = arith.muli %sum, %c3 : i8
    %2 = arith.xori %1, %i : i8
    scf.yield %2 : i8
  }
  return %0 : i8
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %l = transform.structured.match ops{["scf.for"]} in %root : (!op) -> !op
    // CHECK: error: {{.*}}would overflow
    transform.loop.unroll %l {factor = 50} : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%init : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    // CHECK: error: {{.*}}at most 65536 lanes
    transform.structured.vectorize %m vector_sizes [65536, 8, 5] : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @whole_steps(%m: memref<4xf32>, %other: memref<4xf32>, %pad: f32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c2 {
    %0 = vector.transfer_read %m[%c0], %pad {in_bounds = [true]} : memref<4xf32>, vector<4xf32>
    memref.store %pad, %other[%i] : memref<4xf32>
    vector.transfer_write %0, %m[%c0] {in_bounds = [true]} : vector<4xf32>, memref<4xf32>
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %l = transform.structured.match ops{["scf.for"]} in %root : (!op) -> !op
    // CHECK: error: {{.*}}its step divides its range
    transform.loop.peel %l : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @whole_steps(%m: memref<4xf32>, %other: memref<4xf32>, %pad: f32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c2 {
    %0 = vector.transfer_read %m[%c0], %pad {in_bounds = [true]} : memref<4xf32>, vector<4xf32>
    memref.store %pad, %other[%i] : memref<4xf32>
    vector.transfer_write %0, %m[%c0] {in_bounds = [true]} : vector<4xf32>, memref<4xf32>
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %c = transform.structured.match ops{["vector.transfer_read"]} in %root : (!op) -> !op
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    // CHECK: error: {{.*}}finds no use of 'vector.transfer_read' in 'func.func'
    transform.structured.fuse_into_containing_op %c into %f : (!op, !op) -> (!op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @whole_steps(%m: memref<4xf32>, %other: memref<4xf32>, %pad: f32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c2 {
    %0 = vector.transfer_read %m[%c0], %pad {in_bounds = [true]} : memref<4xf32>, vector<4xf32>
    memref.store %pad, %other[%i] : memref<4xf32>
    vector.transfer_write %0, %m[%c0] {in_bounds = [true]} : vector<4xf32>, memref<4xf32>
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    // CHECK: error: {{.*}}apply_patterns' op needs limits that are positive
    transform.apply_patterns to %f {} {max_iterations = 0} : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @sum(%a: tensor<4x4xf32>, %b: tensor<f32>) -> tensor<f32> {
  %0 = linalg.reduce { arith.addf } ins(%a : tensor<4x4xf32>) outs(%b : tensor<f32>) dimensions = [0, 1]
  return %0 : tensor<f32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.reduce"]} in %root : (!op) -> !op
    // CHECK: error: {{.*}}fuse' op {{.*}}in another order would change the rounding
    transform.structured.fuse %m tile_sizes [2, 2] : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

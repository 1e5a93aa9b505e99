// RUN: irtool %s --split-input-file --transform-interpreter --check-equivalence | FileCheck %s
// RUN: irtool %s --split-input-file --transform-interpreter --remarks -o /dev/null 2>&1 | grep remark: | FileCheck %s --check-prefix=WHY

!op = !transform.any_op
// CHECK-LABEL: @matmul
// CHECK-NOT: linalg.fill
// CHECK: scf.for
// CHECK: linalg.fill {{.*}} -> tensor<2x8xf32>
// CHECK: scf.for
// CHECK: arith.mulf {{.*}} : vector<2x8x1xf32>
// CHECK-NOT: linalg.matmul
// CHECK: return
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%init : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %rows, %outer = transform.structured.fuse %m tile_sizes [2] : (!op) -> (!op, !op)
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    %step, %inner = transform.structured.tile_using_for %rows tile_sizes [0, 0, %one] : (!op, !transform.param<i64>) -> (!op, !op)
    transform.apply_patterns to %f {
      transform.apply_patterns.canonicalization
    } {apply_cse} : !op
    transform.structured.vectorize %step : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
// CHECK-LABEL: @matmul
// CHECK: scf.forall ({{.*}}) in (3, 2)
// CHECK: linalg.fill {{.*}} -> tensor<2x4xf32>
// CHECK: linalg.generic
// CHECK-SAME: ["reduction", "parallel", "parallel"]
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%init : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %fill = transform.get_producer_of_operand %m[2] : (!op) -> !op
    %tile, %loop = transform.structured.tile_using_forall %m num_threads [3, 2] : (!op) -> (!op, !op)
    transform.structured.fuse_into_containing_op %fill into %loop : (!op, !op) -> (!op, !op)
    %generic = transform.structured.generalize %tile : (!op) -> !op
    transform.structured.interchange %generic iterator_interchange = [2, 0, 1] : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
// A handle follows its op through the patterns that give it static sizes.
// CHECK-LABEL: @matmul
// CHECK: linalg.generic
// CHECK: -> tensor<4x8xf32>
// CHECK: linalg.generic
// CHECK: -> tensor<2x8xf32>
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %tile, %loop = transform.structured.tile_using_for %m tile_sizes [4] : (!op) -> (!op, !op)
    transform.loop.peel %loop : (!op) -> (!op, !op)
    %both = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.canonicalization
    } : !op
    transform.foreach %both : !op {
    ^bb0(%each: !op):
      transform.structured.generalize %each : (!op) -> !op
    }
    transform.yield
  }
}

// -----

!op = !transform.any_op
// A sum that starts at +0.0 takes more zeros.
// CHECK-LABEL: @matmul
// CHECK: tensor.pad %{{.*}} nofold low[0, 0] high[2, 3]
// CHECK: linalg.matmul {{.*}} tensor<8x8xf32>, tensor<8x8xf32>) outs
// CHECK: bufferization.materialize_in_destination
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%init : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    transform.structured.pad %m pad_to_multiple_of [4, 4, 4] {nofold_flags = [1]} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
// Any sum takes more of -0.0.
// CHECK-LABEL: @matmul
// CHECK: linalg.matmul {{.*}} tensor<6x8xf32>, tensor<8x8xf32>) outs
// CHECK: linalg.copy
func.func @matmul(%a: tensor<6x5xf32>, %b: tensor<5x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xf32>, tensor<5x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    transform.structured.pad %m pad_to_multiple_of [4] {padding_dimensions = [2], padding_values = [-0.0 : f32], copy_back_op = "linalg.copy"} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
// CHECK-LABEL: @matmul
// CHECK: vector.multi_reduction <add>, {{.*}} : vector<8x8x5xi32> to vector<8x8xi32>
func.func @matmul(%a: tensor<6x5xi32>, %b: tensor<5x8xi32>, %c: tensor<6x8xi32>) -> tensor<6x8xi32> {
  %0 = linalg.matmul ins(%a, %b : tensor<6x5xi32>, tensor<5x8xi32>) outs(%c : tensor<6x8xi32>) -> tensor<6x8xi32>
  return %0 : tensor<6x8xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    transform.structured.vectorize %m vector_sizes [8, 8, 5] : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
// Integers add in any order.
// CHECK-LABEL: @total
// CHECK-COUNT-2: scf.for
func.func @total(%a: tensor<4x6xi32>, %b: tensor<i32>) -> tensor<i32> {
  %0 = linalg.reduce { arith.addi } ins(%a : tensor<4x6xi32>) outs(%b : tensor<i32>) dimensions = [0, 1]
  return %0 : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.reduce"]} in %root : (!op) -> !op
    transform.structured.tile_using_for %m tile_sizes [2, 2] : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
// CHECK-LABEL: @loop
// CHECK: scf.for {{.*}} step %c6_i8
// CHECK-COUNT-2: arith.xori
// CHECK: scf.for {{.*}} step %c3
func.func @loop(%x: i8, %n: i8) -> i8 {
  %c1 = arith.constant 1 : i8
  %c3 = arith.constant 3 : i8
  %c9 = arith.constant 9 : i8
  %0 = scf.for %i = %x to %n step %c3 iter_args(%sum = %x) -> i8 : i8 {
    %1 = arith.muli %sum, %c3 : i8
    %2 = arith.xori %1, %i : i8
    scf.yield %2 : i8
  }
  return %0 : i8
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %l = transform.structured.match ops{["scf.for"]} in %root : (!op) -> !op
    transform.loop.unroll %l {factor = 2} : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
// CHECK-LABEL: @loop
// CHECK-NOT: scf.for
// CHECK-COUNT-3: arith.xori
// CHECK-NEXT: return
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
    %l = transform.structured.match ops{["scf.for"]} in %root : (!op) -> !op
    transform.loop.unroll %l {factor = 8} : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
// CHECK-LABEL: @loop
// CHECK-COUNT-2: scf.for
func.func @loop(%x: i8, %n: i8) -> i8 {
  %c1 = arith.constant 1 : i8
  %c3 = arith.constant 3 : i8
  %c9 = arith.constant 9 : i8
  %0 = scf.for %i = %x to %n step %c9 iter_args(%sum = %x) -> i8 : i8 {
    %1 = arith.muli %sum, %c3 : i8
    %2 = arith.xori %1, %i : i8
    scf.yield %2 : i8
  }
  return %0 : i8
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %l = transform.structured.match ops{["scf.for"]} in %root : (!op) -> !op
    transform.loop.peel %l {peel_front = true} : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
// CHECK-LABEL: @affine
// CHECK: affine.for %{{.*}} = 1 to 13 step 6
// CHECK-COUNT-3: affine.store
// CHECK: affine.for %{{.*}} = 13 to 16 step 2
func.func @affine(%m: memref<16xindex>) {
  affine.for %i = 1 to 16 step 2 {
    affine.store %i, %m[%i] : memref<16xindex>
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %l = transform.structured.match ops{["affine.for"]} in %root : (!op) -> !op
    transform.loop.unroll %l {factor = 3} : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
// CHECK-LABEL: @hoist
// CHECK: vector.transfer_read
// CHECK-NEXT: scf.for
// CHECK: scf.yield
// CHECK: vector.transfer_write
func.func @hoist(%m: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %pad = arith.constant 0.0 : f32
    %0 = vector.transfer_read %m[%c0], %pad {in_bounds = [true]} : memref<4xf32>, vector<4xf32>
    %1 = arith.addf %0, %0 : vector<4xf32>
    vector.transfer_write %1, %m[%c0] {in_bounds = [true]} : vector<4xf32>, memref<4xf32>
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.structured.hoist_redundant_vector_transfers %f : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
// An empty tile of a strided op would have a negative size, so the loop gets all of it.
// CHECK-LABEL: @empty_slice
// CHECK: scf.for
// CHECK: linalg.generic {{.*}} ins(%arg0 : tensor<7xf32>)
func.func @empty_slice(%a: tensor<7xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %0 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0 * 2)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]}
      ins(%a : tensor<7xf32>) outs(%b : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  %1 = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %b) -> tensor<4xf32> {
    %part = tensor.extract_slice %0[0] [%i] [1] : tensor<4xf32> to tensor<?xf32>
    %next = tensor.insert_slice %part into %t[0] [%i] [1] : tensor<?xf32> into tensor<4xf32>
    scf.yield %next : tensor<4xf32>
  }
  return %1 : tensor<4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %m = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %l = transform.structured.match ops{["scf.for"]} in %root : (!op) -> !op
    transform.structured.fuse_into_containing_op %m into %l : (!op, !op) -> (!op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
// CHECK-LABEL: @may_alias
// CHECK: scf.for
// CHECK-NEXT: vector.transfer_read
// WHY: left alone: 'memref.store' may touch the same memory
func.func @may_alias(%m: memref<4xf32>, %other: memref<4xf32>, %pad: f32) {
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
    // WHY: remark: {{.*}}applied to 1 op
    transform.structured.hoist_redundant_vector_transfers %f : (!op) -> !op
    transform.yield
  }
}

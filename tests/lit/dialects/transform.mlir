// RUN: irtool %s --mlir-print-op-generic | irtool | FileCheck %s

// Each op has a generic form, so none stays foreign, and prints as mlir-opt prints it.
module attributes {transform.with_named_sequence} {
  // CHECK{LITERAL}: transform.named_sequence private @ext(!transform.any_op {transform.readonly})
  transform.named_sequence private @ext(!transform.any_op {transform.readonly})
  // CHECK{LITERAL}: transform.named_sequence @id(%arg0: !transform.any_op {transform.readonly}) -> !transform.any_op {
  transform.named_sequence @id(%arg0: !transform.any_op {transform.readonly}) -> !transform.any_op {
    // CHECK{LITERAL}: transform.yield %arg0 : !transform.any_op
    transform.yield %arg0 : !transform.any_op
  }
  // CHECK{LITERAL}: transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    // CHECK{LITERAL}: %0 = transform.structured.match ops{["a.b", "c.d"]} interface{LinalgOp} attributes {x = 1 : i64} filter_result_type = f32 filter_operand_types = [f32] in %arg0 : (!transform.any_op) -> !transform.any_op
    %0 = transform.structured.match ops{["a.b", "c.d"]} interface{LinalgOp} attributes {x = 1 : i64} filter_result_type = f32 filter_operand_types = [f32] in %arg0 : (!transform.any_op) -> !transform.any_op
    // CHECK{LITERAL}: %1 = transform.include @id failures(propagate) (%0) : (!transform.any_op) -> !transform.any_op
    %1 = transform.include @id failures(propagate) (%0) : (!transform.any_op) -> !transform.any_op
    // CHECK{LITERAL}: %2 = transform.sequence %1, %0 : (!transform.any_op, !transform.any_op) -> !transform.any_op failures(suppress) attributes {a} {
    %2 = transform.sequence %1, %0 : (!transform.any_op, !transform.any_op) -> !transform.any_op failures(suppress) attributes {a} {
    ^bb0(%arg1: !transform.any_op, %arg2: !transform.any_op):
      // CHECK{LITERAL}: yield %arg1 : !transform.any_op
      yield %arg1 : !transform.any_op
    }
    // CHECK{LITERAL}: transform.sequence %1 : !transform.any_op failures(propagate) {
    transform.sequence %1 : !transform.any_op failures(propagate) {
    ^bb0(%arg1: !transform.any_op):
    }
    // CHECK{LITERAL}: %3:2 = transform.split_handle %2 {fail_on_payload_too_small = false, overflow_result = 1 : i64, pass_through_empty_handle = false} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %3:2 = transform.split_handle %2 {fail_on_payload_too_small = false, overflow_result = 1 : i64, pass_through_empty_handle = false} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    // CHECK{LITERAL}: %4:2 = transform.split_handle %2 : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %4:2 = transform.split_handle %2 : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    // CHECK{LITERAL}: %5 = transform.merge_handles deduplicate %3#0, %3#1 : !transform.any_op
    %5 = transform.merge_handles deduplicate %3#0, %3#1 : !transform.any_op
    // CHECK{LITERAL}: %6 = transform.get_parent_op %5 {allow_empty_results, deduplicate, isolated_from_above, nth_parent = 2 : i64, op_name = "scf.for"} : (!transform.any_op) -> !transform.any_op
    %6 = transform.get_parent_op %5 {allow_empty_results, deduplicate, isolated_from_above, nth_parent = 2 : i64, op_name = "scf.for"} : (!transform.any_op) -> !transform.any_op
    // CHECK{LITERAL}: %7 = transform.get_parent_op %5 : (!transform.any_op) -> !transform.any_op
    %7 = transform.get_parent_op %5 : (!transform.any_op) -> !transform.any_op
    // CHECK{LITERAL}: %8 = transform.get_producer_of_operand %6[1] : (!transform.any_op) -> !transform.any_op
    %8 = transform.get_producer_of_operand %6[1] : (!transform.any_op) -> !transform.any_op
    // CHECK{LITERAL}: %9 = transform.get_consumers_of_result %6[1] : (!transform.any_op) -> !transform.any_op
    %9 = transform.get_consumers_of_result %6[1] : (!transform.any_op) -> !transform.any_op
    // CHECK{LITERAL}: %10 = transform.cast %8 : !transform.any_op to !transform.op<"scf.for">
    %10 = transform.cast %8 : !transform.any_op to !transform.op<"scf.for">
    // CHECK{LITERAL}: %11 = transform.foreach %0, %5 with_zip_shortest : !transform.any_op, !transform.any_op -> !transform.any_op {
    %11 = transform.foreach %0, %5 with_zip_shortest : !transform.any_op, !transform.any_op -> !transform.any_op {
    ^bb0(%arg1: !transform.any_op, %arg2: !transform.any_op):
      // CHECK{LITERAL}: transform.yield %arg1 : !transform.any_op
      transform.yield %arg1 : !transform.any_op
    } {a}
    // CHECK{LITERAL}: %12 = transform.param.constant 4 : i64 -> !transform.param<i64>
    %12 = transform.param.constant 4 : i64 -> !transform.param<i64>
    // CHECK{LITERAL}: %13 = transform.num_associations %0 : (!transform.any_op) -> !transform.param<i64>
    %13 = transform.num_associations %0 : (!transform.any_op) -> !transform.param<i64>
    // CHECK{LITERAL}: %14 = transform.select "a.b" in %0 : (!transform.any_op) -> !transform.any_op
    %14 = transform.select "a.b" in %0 : (!transform.any_op) -> !transform.any_op
    // CHECK{LITERAL}: transform.debug.emit_remark_at %0, "hi" : !transform.any_op
    transform.debug.emit_remark_at %0, "hi" : !transform.any_op
    // CHECK{LITERAL}: transform.debug.emit_param_as_remark %12, "hi" at %0 : !transform.param<i64>, !transform.any_op
    transform.debug.emit_param_as_remark %12, "hi" at %0 : !transform.param<i64>, !transform.any_op
    // CHECK{LITERAL}: transform.debug.emit_param_as_remark %12 : !transform.param<i64>
    transform.debug.emit_param_as_remark %12 : !transform.param<i64>
    // CHECK{LITERAL}: %tiled_linalg_op, %loops:3 = transform.structured.tile_using_for %0 tile_sizes [4, %12, [2], 0] interchange = [1, 0] : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    %tiled_linalg_op, %loops:3 = transform.structured.tile_using_for %0 tile_sizes [4, %12, [2], 0] interchange = [1, 0] : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    // CHECK{LITERAL}: %tiled_linalg_op_0, %loops_1 = transform.structured.tile_using_for %tiled_linalg_op tile_sizes [4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %tiled_linalg_op_0, %loops_1 = transform.structured.tile_using_for %tiled_linalg_op tile_sizes [4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    // CHECK{LITERAL}: %tiled_op, %forall_op = transform.structured.tile_using_forall %tiled_linalg_op_0 num_threads [4, %12](mapping = [#gpu.thread<x>, #gpu.thread<y>]) : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op)
    %tiled_op, %forall_op = transform.structured.tile_using_forall %tiled_linalg_op_0 num_threads [4, %12](mapping = [#gpu.thread<x>, #gpu.thread<y>]) : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op)
    // CHECK{LITERAL}: %tiled_op_2, %forall_op_3 = transform.structured.tile_using_forall %tiled_op tile_sizes *(%12) : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op)
    %tiled_op_2, %forall_op_3 = transform.structured.tile_using_forall %tiled_op tile_sizes *(%12) : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op)
    // CHECK{LITERAL}: %tiled_op_4, %forall_op_5 = transform.structured.tile_using_forall %tiled_op_2 tile_sizes [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %tiled_op_4, %forall_op_5 = transform.structured.tile_using_forall %tiled_op_2 tile_sizes [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    // CHECK{LITERAL}: %transformed, %loops_6:2 = transform.structured.fuse %tiled_op_4 tile_sizes [4, %12] interchange [1, 0] {apply_cleanup} : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %transformed, %loops_6:2 = transform.structured.fuse %tiled_op_4 tile_sizes [4, %12] interchange [1, 0] {apply_cleanup} : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    // CHECK{LITERAL}: %transformed_7, %loops_8 = transform.structured.fuse %transformed tile_sizes [4] {use_forall} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %transformed_7, %loops_8 = transform.structured.fuse %transformed tile_sizes [4] {use_forall} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    // CHECK{LITERAL}: %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %transformed_7 into %forall_op_3 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %transformed_7 into %forall_op_3 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    // CHECK{LITERAL}: %padded, %pad, %copy = transform.structured.pad %fused_op pad_to_multiple_of [2, %12] use_prescribed_tensor_shapes {copy_back_op = "none", nofold_flags = [1], padding_dimensions = [0, 1], padding_values = [0.000000e+00 : f32], transpose_paddings = [[1, 0]]} : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %padded, %pad, %copy = transform.structured.pad %fused_op pad_to_multiple_of [2, %12] use_prescribed_tensor_shapes {copy_back_op = "none", nofold_flags = [1], padding_dimensions = [0, 1], padding_values = [0.000000e+00 : f32], transpose_paddings = [[1, 0]]} : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    // CHECK{LITERAL}: %padded_9, %pad_10, %copy_11 = transform.structured.pad %padded : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %padded_9, %pad_10, %copy_11 = transform.structured.pad %padded : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    // CHECK{LITERAL}: %15 = transform.structured.generalize %padded_9 : (!transform.any_op) -> !transform.any_op
    %15 = transform.structured.generalize %padded_9 : (!transform.any_op) -> !transform.any_op
    // CHECK{LITERAL}: %16 = transform.structured.interchange %15 iterator_interchange = [1, 0] : (!transform.any_op) -> !transform.any_op
    %16 = transform.structured.interchange %15 iterator_interchange = [1, 0] : (!transform.any_op) -> !transform.any_op
    // CHECK{LITERAL}: %17 = transform.structured.interchange %16 : (!transform.any_op) -> !transform.any_op
    %17 = transform.structured.interchange %16 : (!transform.any_op) -> !transform.any_op
    // CHECK{LITERAL}: transform.structured.vectorize %17 vector_sizes [4, [4], %12] {vectorize_nd_extract} : !transform.any_op, !transform.param<i64>
    transform.structured.vectorize %17 vector_sizes [4, [4], %12] {vectorize_nd_extract} : !transform.any_op, !transform.param<i64>
    // CHECK{LITERAL}: transform.structured.vectorize %11 : !transform.any_op
    transform.structured.vectorize %11 : !transform.any_op
    // CHECK{LITERAL}: %18 = transform.structured.hoist_redundant_vector_transfers %7 {verify_non_zero_trip} : (!transform.any_op) -> !transform.any_op
    %18 = transform.structured.hoist_redundant_vector_transfers %7 {verify_non_zero_trip} : (!transform.any_op) -> !transform.any_op
    // CHECK{LITERAL}: %peeled_loop, %remainder_loop = transform.loop.peel %10 {fail_if_already_divisible = true, peel_front = true} : (!transform.op<"scf.for">) -> (!transform.any_op, !transform.any_op)
    %peeled_loop, %remainder_loop = transform.loop.peel %10 {fail_if_already_divisible = true, peel_front = true} : (!transform.op<"scf.for">) -> (!transform.any_op, !transform.any_op)
    // CHECK{LITERAL}: transform.loop.unroll %peeled_loop {factor = 2 : i64} : !transform.any_op
    transform.loop.unroll %peeled_loop {factor = 2 : i64} : !transform.any_op
    // CHECK{LITERAL}: transform.apply_cse to %18 : !transform.any_op
    transform.apply_cse to %18 : !transform.any_op
    // CHECK{LITERAL}: transform.apply_licm to %18 : !transform.any_op
    transform.apply_licm to %18 : !transform.any_op
    // CHECK{LITERAL}: transform.apply_patterns to %18 {
    transform.apply_patterns to %18 {
      // CHECK{LITERAL}: transform.apply_patterns.canonicalization
      transform.apply_patterns.canonicalization
    // CHECK{LITERAL}: } {apply_cse} : !transform.any_op
    } {apply_cse} : !transform.any_op
    // CHECK{LITERAL}: transform.apply_patterns to %18 {
    transform.apply_patterns to %18 {
    // CHECK{LITERAL}: } : !transform.any_op
    } : !transform.any_op
    // CHECK{LITERAL}: transform.yield
    transform.yield
  }
}

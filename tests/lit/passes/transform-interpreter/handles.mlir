// RUN: irtool %s --transform-interpreter='entry-point=main debug-payload-root-tag=here' --verify-diagnostics -o /dev/null
// RUN: not irtool %s --transform-interpreter=entry-point=mian 2>&1 | FileCheck %s --check-prefix=ENTRY
// RUN: not irtool %s --transform-interpreter='entry-point=main debug-payload-root-tag=x' 2>&1 | FileCheck %s --check-prefix=TAG

// ENTRY: error: there is no 'transform.named_sequence' @mian; did you mean 'main'?
// TAG: error: one op must have transform.target_tag = "x", but 0 have it

!op = !transform.any_op
!count = !transform.param<i64>

func.func @outside(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  return %0 : i32
}

// expected-remark @below {{parent}}
func.func @inside(%x: i32, %y: f32) -> (i32, f32) attributes {transform.target_tag = "here"} {
  // expected-remark @below {{first}}
  // expected-remark @below {{producer}}
  %0 = arith.addi %x, %x : i32
  // expected-remark @below {{rest}}
  // expected-remark @below {{consumer}}
  %1 = arith.addi %0, %x {marked} : i32
  // expected-remark @below {{rest}}
  // expected-remark @below {{float}}
  %2 = arith.addf %y, %y : f32
  return %1, %2 : i32, f32
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @sums(%root: !op {transform.readonly}) -> !op {
    %0 = transform.structured.match ops{["arith.addi", "arith.addf"]} in %root : (!op) -> !op
    transform.yield %0 : !op
  }

  transform.named_sequence @main(%root: !op {transform.readonly}) {
    %sums = transform.include @sums failures(propagate) (%root) : (!op) -> !op
    %first, %rest = transform.split_handle %sums {overflow_result = 1} : (!op) -> (!op, !op)
    transform.debug.emit_remark_at %first, "first" : !op
    transform.debug.emit_remark_at %rest, "rest" : !op
    %parent = transform.get_parent_op %sums {deduplicate, isolated_from_above} : (!op) -> !op
    transform.debug.emit_remark_at %parent, "parent" : !op
    %marked = transform.structured.match attributes {marked} in %root : (!op) -> !op
    %producer = transform.get_producer_of_operand %marked[0] : (!op) -> !op
    transform.debug.emit_remark_at %producer, "producer" : !op
    %consumer = transform.get_consumers_of_result %first[0] : (!op) -> !op
    transform.debug.emit_remark_at %consumer, "consumer" : !op
    %float = transform.structured.match filter_result_type = f32 in %root : (!op) -> !op
    transform.debug.emit_remark_at %float, "float" : !op
    transform.sequence %first : !op failures(suppress) {
    ^bb0(%op: !op):
      %none = get_producer_of_operand %op[0] : (!op) -> !op
      %integers = select "arith.addi" in %sums : (!op) -> !op
      %all = merge_handles deduplicate %none, %integers, %op : !op
      %count = num_associations %all : (!op) -> !count
      // expected-remark @below {{count 2}}
      transform.debug.emit_param_as_remark %count, "count" : !count
    }
    transform.yield
  }
}

"""The transforms that find ops, regroup handles and show them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from irtool.dialects import linalg, tensor
from irtool.dialects.transform import handles
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Operation
from irtool.ir.field_rules import counted
from irtool.ir.interfaces import DestinationStyle, LoopLike
from irtool.ir.traits import IsolatedFromAbove
from irtool.ir.types import I64
from irtool.passes.transform_interpreter.script import TRANSFORMS, Payload, Script, failure

Results = Sequence[Payload]


@TRANSFORMS.register(handles.Match)
def _match(script: Script, op: handles.Match) -> Results:
    roots = script.ops(op, op.target)
    if len(roots) != 1:
        raise op.error(f"needs one op to search in, but its handle holds {len(roots)}")
    return [[each for each in _inner_first(roots[0]) if _matches(op, each)]]


def _inner_first(op: Operation) -> Iterator[Operation]:
    for region in op.regions:
        for block in region.blocks:
            for inner in block:
                yield from _inner_first(inner)
    yield op


def _matches(match: handles.Match, op: Operation) -> bool:
    if match.names is not None and op.name not in match.names:
        return False
    if match.interface and not _implements(op, match.interface):
        return False
    wanted = match.op_attrs.entries if match.op_attrs else {}
    if any(op.attrs.get(key) is not attr for key, attr in wanted.items()):
        return False
    if match.filter_result_type and op.result_types != (match.filter_result_type,):
        return False
    if (types := match.filter_operand_types) is None:
        return True
    return tuple(types) * (len(op.operands) if len(types) == 1 else 1) == op.operand_types


def _implements(op: Operation, interface: str) -> bool:
    if interface == "TilingInterface":
        is_linalg = isinstance(op, DestinationStyle) and op.name.startswith("linalg.")
        return is_linalg or isinstance(op, tensor.Pad)
    return isinstance(op, linalg.Structured if interface == "LinalgOp" else LoopLike)


@TRANSFORMS.register(handles.Select)
def _select(script: Script, op: handles.Select) -> Results:
    return [[each for each in script.ops(op, op.target) if each.name == op.op_name]]


@TRANSFORMS.register(handles.GetParentOp)
def _get_parent_op(script: Script, op: handles.GetParentOp) -> Results:
    parents: list[Operation] = []
    for target in script.ops(op, op.target):
        fitting = [
            each
            for each in target.ancestors()
            if op.op_name in (None, each.name)
            if not op.isolated_from_above or isinstance(each, IsolatedFromAbove)
        ]
        if len(fitting) < op.nth_parent:
            if op.allow_empty_results:
                return [()]
            raise failure(op, f"finds no such op around '{target.name}'", target)
        parents.append(fitting[op.nth_parent - 1])
    return [list(dict.fromkeys(parents)) if op.deduplicate else parents]


@TRANSFORMS.register(handles.GetProducerOfOperand)
def _get_producer(script: Script, op: handles.GetProducerOfOperand) -> Results:
    producers, number = [], op.operand_number
    for target in script.ops(op, op.target):
        if not 0 <= number < len(target.operands) or not target.operands[number].producer:
            raise failure(op, f"finds no op that defines operand #{number}", target)
        producers.append(target.operands[number].producer)
    return [[each for each in producers if each]]


@TRANSFORMS.register(handles.GetConsumersOfResult)
def _get_consumers(script: Script, op: handles.GetConsumersOfResult) -> Results:
    targets, number = script.ops(op, op.target), op.result_number
    if len(targets) > 1 or not all(0 <= number < len(each.results) for each in targets):
        raise op.error(f"needs a handle to one op that has a result #{number}")
    # MLIR lists the latest use first.
    return [[user for each in targets for user in reversed(each.results[number].users)]]


@TRANSFORMS.register(handles.Cast)
def _cast(script: Script, op: handles.Cast) -> Results:
    return [script.payload(op, op.target)]


@TRANSFORMS.register(handles.SplitHandle)
def _split_handle(script: Script, op: handles.SplitHandle) -> Results:
    payload, count, overflow = script.payload(op, op.target), len(op.results), op.overflow_result
    if overflow is not None and not 0 <= overflow < count:
        raise op.error(f"has no result #{overflow} for the overflow")
    may_lack = not op.fail_on_payload_too_small or (op.pass_through_empty_handle and not payload)
    if (len(payload) > count and overflow is None) or (len(payload) < count and not may_lack):
        raise failure(op, f"has {counted(count, 'result')}, but its handle holds {len(payload)}")
    parts = [list(payload[number : number + 1]) for number in range(count)]
    if overflow is not None:
        parts[overflow] += payload[count:]
    return parts


@TRANSFORMS.register(handles.MergeHandles)
def _merge_handles(script: Script, op: handles.MergeHandles) -> Results:
    merged = chain.from_iterable(script.payload(op, each) for each in op.handles)
    return [list(dict.fromkeys(merged) if op.deduplicate else merged)]


@TRANSFORMS.register(handles.ParamConstant)
def _param_constant(script: Script, op: handles.ParamConstant) -> Results:
    return [[op.value]]


@TRANSFORMS.register(handles.NumAssociations)
def _num_associations(script: Script, op: handles.NumAssociations) -> Results:
    return [[IntegerAttr(len(script.payload(op, op.target)), I64)]]


@TRANSFORMS.register(handles.EmitRemarkAt)
def _emit_remark_at(script: Script, op: handles.EmitRemarkAt) -> Results:
    for target in script.ops(op, op.target):
        script.remarks.show(target, op.message)
    return ()


@TRANSFORMS.register(handles.EmitParamAsRemark)
def _emit_param(script: Script, op: handles.EmitParamAsRemark) -> Results:
    text = ", ".join(map(str, script.payload(op, op.param)))
    for place in script.ops(op, op.anchor) if op.anchor else [op]:
        script.remarks.show(place, f"{op.message} {text}" if op.message else text)
    return ()

"""Keeps a program fit for bufferization, after some of its tensors have moved to L1.

A buffer has one memory space, so all tensors that a loop or a branch joins must agree on it.
"""

from __future__ import annotations

from irtool.analysis.call_paths import CallPaths
from irtool.dialects import bufferization, dma, func, linalg
from irtool.dialects.quidditch_snitch import L1
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import I64, TensorType
from irtool.passes.bufferize.analysis.interface import Carried, Flow, Space, Use
from irtool.passes.bufferize.analysis.survey import Survey
from irtool.passes.bufferize.registry import model_of
from irtool.rewrite import Builder, Remarks


def reconcile_spaces(root: Operation, calls: CallPaths, remarks: Remarks) -> None:
    """Copy each tensor that is handed to a value of another memory space."""
    for function in root.walk():
        if not isinstance(function, FunctionLike) or (flow := _flow_in(function)) is None:
            continue
        is_called = bool(calls.calls_to(function))
        for each in (each for loop in flow.carried.values() for each in loop):
            if each.yielded:
                dest = _same_buffer(each, flow)
                _reconcile(each.yielded, flow.space(each.argument), dest, flow, remarks)
        for use in (use for uses in flow.uses.values() for use in uses.values()):
            if use.kind == "forward":
                _reconcile(use, flow.space(use.aliases[0]), None, flow, remarks)
            elif is_called and isinstance(use.op, func.Return):
                # The caller cannot tell from a tensor's type where it lies.
                _reconcile(use, None, None, flow, remarks)


def _flow_in(function: FunctionLike) -> Flow | None:
    flow = Flow(lambda type: None, {})
    try:
        Survey(function, flow, lambda op: None if _is_func(op) else model_of(op), prepares=False)
    except IRError:
        return None  # It cannot be bufferized anyway.
    return flow


def _is_func(op: Operation) -> bool:
    return op.name.startswith("func.")


def _reconcile(use: Use, space: Space, dest: Value | None, flow: Flow, remarks: Remarks) -> None:
    own = flow.space(use.value)
    if own is space or L1 not in (own, space):
        return
    build = Builder(use.op, remarks)
    copy: Operation
    if dest is not None:
        copy = linalg.Copy.build(inputs=[use.value], inits=[dest])
    else:
        stated = IntegerAttr(0, I64) if space is None else space
        copy = bufferization.AllocTensor.build(copy=use.value, memory_space=stated)
    use.op.set_operand(use.index, build.insert(copy).results[0])
    way = "to" if space is L1 else "out of"
    build.remark(
        f"copied operand #{use.index} {way} L1, to match the tensors that it is merged with"
    )


def _same_buffer(carried: Carried, flow: Flow) -> Value | None:
    """A tensor that is the iteration's own buffer, if the yielded one is sure to fit into that."""
    end, argument = carried.yielded, carried.argument
    assert end is not None
    type = argument.type
    if not isinstance(type, TensorType) or not (
        type.is_static or _updates(end.value, argument, flow)
    ):
        return None
    while argument.block is not end.op.parent:
        # In a loop of several regions, the buffer is handed from each to the next.
        uses = (flow.uses.get(user, {}).get(index) for user, index in argument.uses())
        onward = [u for u in uses if u and u.kind == "forward" and u.op.parent is argument.block]
        if not onward:
            return None
        argument = onward[0].aliases[0]
    return argument


def _updates(value: Value, original: Value, flow: Flow) -> bool:
    """Whether `value` is `original` after some updates and copies, and so has its shape."""
    while value is not original:
        op, sources = value.producer, flow.sources.get(value, ())
        if isinstance(op, dma.StartTensorCopy) and not op.is_padded:
            value = op.source
        elif len(sources) != 1 or value.block is None:
            return False
        elif value in sources[0].same or sources[0].kind == "forward":
            value = sources[0].value
        else:
            return False
    return True

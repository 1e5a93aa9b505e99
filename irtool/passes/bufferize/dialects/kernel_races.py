"""A microkernel runs on until a fence. Finds what may reach its buffers earlier."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from irtool.dialects import tensor
from irtool.dialects.quidditch_snitch import (
    Microkernel,
    MicrokernelFence,
    SyncTensor,
    TensorMicrokernel,
)
from irtool.ir.core import Block, Operation
from irtool.ir.interfaces import runs_of
from irtool.ir.symbols import FunctionLike
from irtool.passes.bufferize.analysis.groups import FOREVER, Group
from irtool.passes.bufferize.analysis.plan import Plan

_writes: WeakKeyDictionary[Plan, dict[Group, list[int]]] = WeakKeyDictionary()
_fences: WeakKeyDictionary[Plan, dict[Block | None, list[int]]] = WeakKeyDictionary()


def reason_to_wait(kernel: TensorMicrokernel, plan: Plan) -> str | None:
    """Why the kernel needs a fence at once."""
    if _may_be_overwritten(kernel, plan):
        return "a later op may write to a buffer that it uses"
    if (fence := _next_fence(kernel, plan)) is None:
        return "no 'sync_tensor' is sure to follow"
    start = plan.survey.timeline.start
    for user in (user for result in kernel.results for user in result.users):
        is_safe = isinstance(user, SyncTensor | tensor.Dim) or user.enclosing(Microkernel)
        if not is_safe and start.get(user, 0) < fence:
            return "a result is used before its 'sync_tensor'"
    return None


def _next_fence(kernel: Operation, plan: Plan) -> int | None:
    """When the kernel ends at the latest, if that is within its function and its thread."""
    start, end = plan.survey.timeline.start, plan.survey.timeline.end
    if plan not in _fences:
        _fences[plan] = {}
        for op in plan.survey.ops:
            if isinstance(op, SyncTensor | MicrokernelFence):
                _fences[plan].setdefault(op.parent, []).append(start[op])
    for inner in (kernel, *kernel.ancestors()):
        if inner not in end or isinstance(inner, FunctionLike) or runs_of(inner) == "concurrently":
            break
        points = _fences[plan].get(inner.parent, [])
        if (place := bisect_left(points, end[inner])) < len(points):
            return points[place]
    return None


def _may_be_overwritten(kernel: TensorMicrokernel, plan: Plan) -> bool:
    """Whether an op may write to a buffer that the kernel works on, before it is sure to end."""
    start, end = plan.survey.timeline.start, plan.survey.timeline.end
    users = (user for result in kernel.results for user in result.users)
    syncs = [op for op in users if isinstance(op, SyncTensor) and op.parent is kernel.parent]
    if kernel.next in syncs:
        return False
    owner = kernel.parent_op
    runs_once = isinstance(owner, FunctionLike) and len(owner.regions[0].blocks) == 1
    first = end[kernel] if syncs or runs_once else 0
    last = min((start[op] for op in syncs), default=FOREVER)
    if plan not in _writes:
        _writes[plan] = _writes_outside_kernels(plan)
    uses = (use for op in _ops_in(kernel, plan) for use in plan.flow.uses.get(op, {}).values())
    values = (value for use in uses for value in (use.value, *use.aliases))
    writes = (_writes[plan][plan.group(each)] for each in values if each in plan.survey.places)
    return any(bisect_left(points, first) < bisect_left(points, last) for points in writes)


def _writes_outside_kernels(plan: Plan) -> dict[Group, list[int]]:
    """When each buffer is written. Kernels do not count: they run in the order of their starts."""
    kernels = (op for op in plan.survey.ops if isinstance(op, Microkernel))
    inside = {op for kernel in kernels for op in _ops_in(kernel, plan)}
    return {
        group: sorted(write.point for write in group.writes if write.op not in inside)
        for group in set(map(plan.group, plan.survey.places))
    }


def _ops_in(kernel: Operation, plan: Plan) -> Sequence[Operation]:
    """As they were described: some are rewritten by now."""
    ops, start, end = plan.survey.ops, plan.survey.timeline.start, plan.survey.timeline.end
    first, last = (bisect_left(ops, at[kernel], key=start.__getitem__) for at in (start, end))
    return ops[first:last]

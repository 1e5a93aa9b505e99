"""Whether an allocation can have one fixed place: each run of it must be the only one alive."""

from __future__ import annotations

from functools import partial

from irtool.analysis.search import Search
from irtool.analysis.views import uses_through_views
from irtool.dialects import bufferization, dma, memref
from irtool.dialects.quidditch_snitch import Microkernel, MicrokernelFence
from irtool.ir.core import Block, Operation, Value
from irtool.ir.effects import own_effects
from irtool.ir.interfaces import runs_at_most_once, runs_of
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import DialectType, OpaqueType, ShapedType
from irtool.ir.unknown import UNKNOWN_TYPE
from irtool.rewrite import Declined


def overlapping_runs(op: Operation) -> Operation | None:
    """An op around `op`, in its function, that may run it several times at once."""
    for outer in op.ancestors():
        if isinstance(outer, FunctionLike):
            break
        if runs_of(outer) == "concurrently":
            return outer
    return None


def own_frees(op: memref.Allocation) -> list[Operation]:
    """The `memref.dealloc` ops that are certain to free this allocation."""
    return [user for user, _ in uses_through_views(op.result) if isinstance(user, memref.Dealloc)]


class Escapes:
    """How the memory may still be in use when an allocation runs again, or may be freed unseen."""

    def __init__(self) -> None:
        self._frees: set[Operation] = set()
        self._searches: dict[tuple[Block | None, str], Search[Value, Declined]] = {}
        """Allocations of one kind in one block share the answer for each value."""

    def of(self, op: memref.Allocation) -> Declined | None:
        self._frees.update(own_frees(op))
        if (key := (op.parent, op.name)) not in self._searches:
            at = partial(self._escape_at, op, set(op.ancestors()))
            self._searches[key] = Search(at, _holders_after)
        return self._searches[key](op.result)

    def _escape_at(
        self, op: memref.Allocation, around: set[Operation], value: Value
    ) -> Declined | None:
        if value.type is dma.TOKEN and not value.users and not _runs_once(op):
            return Declined("nothing waits for a transfer that uses it", see=value)
        for user in value.users:
            if user not in self._frees and (reason := _escape_through(user, value, op, around)):
                return Declined(reason, see=user)
        return None


def _holders_after(value: Value) -> list[Value]:
    return [each for user in value.users for each in _onward(user, value) if _may_hold(each)]


def _runs_once(op: Operation) -> bool:
    for inner in (op, *op.ancestors()):
        outer = inner.parent_op
        if outer is None or any(len(region.blocks) > 1 for region in outer.regions):
            return False
        if not runs_at_most_once(outer):
            break
    return isinstance(outer, FunctionLike)


def is_fenced(kernel: Operation, around: set[Operation]) -> bool:
    """Whether a fence follows `kernel` before an op of `around` can start its region again."""
    for inner in (kernel, *kernel.ancestors()):
        if inner in around:
            break
        later = inner.next
        while later is not None:
            if isinstance(later, MicrokernelFence):
                return True
            later = later.next
    return False


def _may_hold(value: Value) -> bool:
    return (
        isinstance(value.type, ShapedType | OpaqueType | DialectType) or value.type is UNKNOWN_TYPE
    )


def _escape_through(
    user: Operation, value: Value, op: memref.Allocation, around: set[Operation]
) -> str | None:
    is_heap, owner = isinstance(op, memref.Alloc), user.parent_op
    if user.is_terminator and owner in around:
        if user.successors:
            return "it is passed to another block, so it may outlive its iteration"
        if isinstance(owner, FunctionLike):
            return "it outlives the function" if is_heap else None
        return None if runs_at_most_once(owner) else "it outlives its iteration"
    if isinstance(user, memref.Store) and user.operands[0] is value:
        return "it is stored in memory"
    if isinstance(user, Microkernel) and not (_runs_once(op) or is_fenced(user, around)):
        return "a microkernel may still be using it when it is allocated again"
    if isinstance(user, dma.Transfer | dma.WaitForTransfer | Microkernel) or user.is_terminator:
        return None
    effects = own_effects(user)
    if isinstance(user, bufferization.ToTensor) or not is_heap:
        return None
    if effects is None or any(kind == "free" for kind, _ in effects):
        return f"'{user.name}' may keep it, or free it"
    return None


def _onward(user: Operation, value: Value) -> list[Value]:
    """The values through which a user may hand `value` on."""
    if isinstance(user, Microkernel):
        pairs = zip(user.operands, user.regions[0].entry.args, strict=True)
        return [arg for operand, arg in pairs if operand is value]
    if isinstance(user, memref.Load):
        return []
    if user.successors:
        return [arg for block in user.successors for arg in block.args]
    op = user.parent_op if user.is_terminator else user
    if op is None or isinstance(op, FunctionLike):
        return []
    is_once = user.is_terminator and runs_at_most_once(op)
    blocks = [] if is_once else [region.entry for region in op.regions if region.blocks]
    return [*op.results, *(arg for block in blocks for arg in block.args)]

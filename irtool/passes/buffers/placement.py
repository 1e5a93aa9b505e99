"""`--buffer-loop-hoisting` and `--reuse-buffers`."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Hashable
from heapq import heappop, heappush
from math import prod
from typing import Any

from irtool.analysis.integers.ranges import Ranges
from irtool.dialects import memref
from irtool.dialects.memref import layouts
from irtool.ir.core import Block, Operation, Value
from irtool.ir.field_rules import counted
from irtool.ir.interfaces import LoopLike
from irtool.passes.buffers.families import (
    Families,
    Family,
    Lifetime,
    find_families,
    is_sequential,
    memrefs,
)
from irtool.rewrite import Builder, Declined, Pass, Remarks

# A small buffer that lives long would otherwise keep a much larger one alive.
_MAX_WASTE = 2


class BufferLoopHoisting(Pass, name="buffer-loop-hoisting"):
    """Allocate before a loop each buffer that no iteration hands to the next.

    Run it before `--buffer-deallocation-pipeline`.

    # What it leaves alone

    An allocation stays in its loop in these cases:

    - The buffer may outlive its iteration, the program frees it, or an op may keep it.
    - The iterations may run at the same time.
    - Its size is computed in the loop, or may be negative when the loop does not run.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        for families in find_families(root)[0]:
            handed_on = _handed_on(families)
            for op in families.ops:
                if isinstance(op, memref.Allocation):
                    _hoist(op, families.of(op.result), handed_on, remarks)


def _handed_on(families: Families) -> set[tuple[Block | None, Family]]:
    ends = [op for op in families.ops if op.is_terminator]
    return {(end.parent, families.of(value)) for end in ends for value in memrefs(end.operands)}


def _hoist(
    op: memref.Allocation,
    family: Family,
    handed_on: set[tuple[Block | None, Family]],
    remarks: Remarks,
) -> None:
    count = 0
    while isinstance(loop := op.parent_op, LoopLike):
        miss = _obstacle(op, loop, family)
        if miss is None and (op.parent, family) in handed_on:
            miss = Declined("it may outlive its iteration")
        if miss is not None:
            remarks.declined(op, miss)
            break
        op.move_before(loop)
        count += 1
    if count:
        remarks.remark(op, f"moved this allocation out of {counted(count, 'loop')}")
        remarks.count("allocations hoisted")


def _obstacle(op: memref.Allocation, loop: LoopLike, family: Family) -> Declined | None:
    if not is_sequential(loop) or any(len(region.blocks) > 1 for region in loop.regions):
        return Declined("the iterations may run at the same time", loop)
    if not family.is_followed:
        return family.escape or Declined("the program frees it")
    if any(value.block is op.parent for value in op.operands):
        return Declined("its size is computed in the loop")
    if any(Ranges.shared().of(size).interval.low < 0 for size in op.operands):
        return Declined("its size may be negative where the loop does not run")
    return None


class ReuseBuffers(Pass, name="reuse-buffers"):
    """Replace an allocation with an earlier buffer of its block that is no longer in use.

    That buffer has the same type, or the same element type and at most twice the elements. Run this
    before `--buffer-deallocation-pipeline`.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        for families in find_families(root)[0]:
            for block, lifetimes in families.lifetimes().items():
                if block.parent is not None and len(block.parent.blocks) == 1:
                    _reuse_in(block, families, lifetimes, remarks)


def _reuse_in(
    block: Block, families: Families, lifetimes: dict[Family, Lifetime], remarks: Remarks
) -> None:
    ops = list(block)
    place = {op: at for at, op in enumerate(ops)}
    allocations = [
        (place[life.first], place[life.last], at)
        for at, op in enumerate(ops)
        if isinstance(op, memref.Alloc)
        and families.of(op.result).is_followed
        and (life := lifetimes.get(families.of(op.result)))
    ]
    busy: list[tuple[int, int]] = []
    idle: dict[Hashable, list[tuple[int, int]]] = {}
    """For each kind of buffer, the sizes and the places of the allocations that are not in use."""
    for first, last, at in sorted(allocations):
        while busy and busy[0][0] < first:
            done = heappop(busy)[1]
            kind, size = _kind_and_size(ops[done])
            insort(idle.setdefault(kind, []), (size, -done))
        op, holder = ops[at], at
        kind, size = _kind_and_size(op)
        fitting = idle.get(kind, [])
        best = bisect_left(fitting, (size, -len(ops)))
        if best < len(fitting) and fitting[best][0] <= _MAX_WASTE * size:
            earlier = ops[-fitting[best][1]]
            # What leaves the block may be freed by code that expects no view.
            if earlier.result_types == op.result_types or not ops[last].is_terminator:
                holder = -fitting.pop(best)[1]
                build = Builder(op, remarks).before(ops[first])
                build.remark("reused a buffer that is no longer needed", earlier)
                remarks.count("buffers reused")
                op.results[0].replace_uses(_as_type(earlier.results[0], op.results[0], build))
                op.erase()
        heappush(busy, (last, holder))


def _kind_and_size(op: Any) -> tuple[Hashable, int]:
    """A buffer can stand for one of the same kind that is not larger."""
    type, alignment = op.result.type, op.alignment
    if type.is_static and layouts.has_identity_layout(type):
        return (type.element, type.memory_space, alignment), type.size
    return (type, op.operands, alignment), 0


def _as_type(buffer: Value, like: Value[Any], build: Builder) -> Value:
    if buffer.type is like.type:
        return buffer
    sizes = like.type.shape
    strides = [prod(sizes[dim + 1 :]) for dim in range(len(sizes))]
    cast = memref.ReinterpretCast.build(
        source=buffer, offsets=[0], sizes=sizes, strides=strides, result=like.type
    )
    return build.insert(cast).result

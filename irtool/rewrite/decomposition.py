"""Ops that state their meaning as other ops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import ClassVar

from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.traits import Terminator, require_types
from irtool.rewrite.builder import Builder


class Decomposable(Operation):
    """Means the same as some ops of other dialects.

    The interpreter runs those ops, and the bufferizer puts them in this one's place, unless it has
    an entry of its own for this op.
    """

    decompose: ClassVar[Callable[..., Value | Sequence[Value] | None]]
    """`decompose(self, build, *operands)` inserts the ops and returns the results.

    It uses only the `operands` that it is given, and leaves `self` as it is. It returns None if
    this op has no decomposition, and then whatever it has built is dropped.
    """

    @property
    def decomposed_operands(self) -> Sequence[Value]:
        """What `decompose` gets stand-ins for: the operands, then any that its regions use."""
        return self.operands


class _Return(Terminator):
    name = "return"


def returning(block: Block, results: Sequence[Value]) -> Region:
    """`block`, which is in no op, as a region that yields `results`."""
    block.insert(_Return(results))
    return Region([block])


def decomposition(op: Decomposable) -> Region | None:
    """One new block, from the operands of `op` to its results. The IR does not change."""
    block = Block([value.type for value in op.decomposed_operands])
    given = op.decompose(Builder(op).at_end(block), *block.args)
    if given is None:
        return None
    results = [given] if isinstance(given, Value) else given
    require_types(
        op, "the results of its decomposition", [v.type for v in results], op.result_types
    )
    return returning(block, results)


def decompose(op: Decomposable, build: Builder) -> list[Operation]:
    """Replace `op` with its decomposition, if it has one. Returns the new ops."""
    if (region := decomposition(op)) is None:
        return []
    *ops, end = region.entry
    build.before(op).inline(region.entry, op.decomposed_operands)
    build.replace(op, end.operands)
    build.erase(end)
    return ops

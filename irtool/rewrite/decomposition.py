"""Ops that state their meaning as other ops."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar

from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.op_table import OpTable
from irtool.ir.traits import Terminator, require_types
from irtool.rewrite.builder import Builder


class Decomposable(Operation):
    """Means the same as some ops of other dialects.

    The interpreter runs those ops, and the bufferizer puts them in this one's place, unless it has
    an entry of its own for this op.

    Its method `decompose(build, *operands)` builds those ops and returns their results, or None if
    it cannot. It must use the `operands` that it is given, and not those of `self`.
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


DECOMPOSITIONS: OpTable[Callable[..., Sequence[Value] | None]] = OpTable(
    "decomposition", "irtool.transforms.decompositions"
)
"""Functions like `Decomposable.decompose`, for ops whose dialect should load without them.

One may copy the regions of its op as they are, with the outer values that they use.
"""


def is_decomposable(op: Operation) -> bool:
    return isinstance(op, Decomposable) or DECOMPOSITIONS.get(op) is not None


def decomposed_operands(op: Operation) -> Sequence[Value]:
    """The values that the arguments of the decomposition of `op` stand for."""
    if isinstance(op, Decomposable):
        return op.decomposed_operands
    inside = {block for inner in op.walk() for region in inner.regions for block in region.blocks}
    used = (value for region in op.regions for inner in region.walk() for value in inner.operands)
    return [*op.operands, *dict.fromkeys(value for value in used if value.block not in inside)]


class _Return(Terminator):
    name = "return"


def returning(block: Block, results: Sequence[Value]) -> Region:
    """`block`, which is in no op, as a region that yields `results`."""
    block.insert(_Return(results))
    return Region([block])


def decomposition(op: Operation) -> Region | None:
    """One new block, from the operands of `op` to its results. The IR does not change."""
    values = decomposed_operands(op)
    rules = [type(op).decompose] if isinstance(op, Decomposable) else []
    count = len(values if rules else op.operands)
    for rule in _then_listed(rules, op):
        block = Block([value.type for value in values])
        if (given := rule(op, Builder(op).at_end(block), *block.args[:count])) is not None:
            break
        for dropped in reversed(list(block)):
            dropped.erase()
    else:
        return None
    if stand_ins := dict(zip(values[count:], block.args[count:], strict=True)):
        for inner in (inner for each in block for inner in each.walk()):
            inner.set_operands([stand_ins.get(value, value) for value in inner.operands])
    results = [given] if isinstance(given, Value) else given
    require_types(
        op, "the results of its decomposition", [v.type for v in results], op.result_types
    )
    return returning(block, results)


def _then_listed(rules: list[Callable[..., Any]], op: Operation) -> Iterator[Callable[..., Any]]:
    yield from rules
    yield from DECOMPOSITIONS.all(op)[:1]


def decompose(op: Operation, build: Builder) -> list[Operation]:
    """Replace `op` with its decomposition, if it has one. Returns the new ops."""
    if (region := decomposition(op)) is None:
        return []
    *ops, end = region.entry
    build.before(op).inline(region.entry, decomposed_operands(op))
    build.replace(op, end.operands)
    build.erase(end)
    return ops

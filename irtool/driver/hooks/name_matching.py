"""Gives a program the value names of its earlier version, so that a diff of the two is short.

A compiler numbers values anew in each dump, so one erased op changes every later line. Names carry
no meaning: a poor match makes the diff longer, but cannot hide a change.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence

from irtool.driver.hooks.diffs import equal_lines
from irtool.ir.core import Operation, Value
from irtool.ir.unknown import ForeignOp

Key = Callable[[Operation], Hashable]


def take_names(new: Operation, old: Operation) -> None:
    """Name each value of `new` as its like in `old`. One that has no like loses its name."""
    ops = new.walk()
    for op in ops:
        if not isinstance(op, ForeignOp):
            for value in _defined_by(op):
                value.name = None
    for was, now in _pairs(old.walk(), ops, (_with_producers, _text, _outline)):
        for source, value in zip(_defined_by(was), _defined_by(now), strict=True):
            value.name = source.name


def _defined_by(op: Operation) -> list[Value]:
    """The text of a foreign op names the arguments of its regions, so those are left out."""
    regions = () if isinstance(op, ForeignOp) else op.regions
    return [*op.results, *(arg for each in regions for block in each.blocks for arg in block.args)]


def _outline(op: Operation) -> Hashable:
    return op.name, len(op.results), len(_defined_by(op))


def _text(op: Operation) -> Hashable:
    return _outline(op), op.result_types, frozenset(op.attrs.items())


def _with_producers(op: Operation) -> Hashable:
    return _text(op), *(value.producer and _text(value.producer) for value in op.operands)


def _pairs(
    old: Sequence[Operation], new: Sequence[Operation], keys: Sequence[Key]
) -> Iterator[tuple[Operation, Operation]]:
    """The ops that agree in the first key, and between those the ones that agree in the next."""
    if not (keys and old and new):
        return
    numbers: dict[Hashable, int] = {}
    lines = (
        [str(numbers.setdefault(keys[0](op), len(numbers))) for op in ops] for ops in (old, new)
    )
    old_start = new_start = 0
    for i, j in equal_lines(*lines):
        yield from _pairs(old[old_start:i], new[new_start:j], keys[1:])
        yield old[i], new[j]
        old_start, new_start = i + 1, j + 1
    yield from _pairs(old[old_start:], new[new_start:], keys[1:])

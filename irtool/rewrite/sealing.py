"""Hides from a pass what lies beyond the border of an unknown op."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from irtool.ir.core import Operation, Region, Value
from irtool.ir.unknown import UnknownOp

_COUNTS = "sealed_counts"


@contextmanager
def sealed(root: Operation, ops: Sequence[Operation]) -> Iterator[bool]:
    """For a while, pass each outer value that an unknown op's region uses in as an argument.

    Such a name may mean something else inside, so nothing may be concluded from its producer, and
    no other outer value may take its place. `ops` is `root.walk()`. Yields whether there was any.
    """
    borders = [op for op in ops if op.regions and isinstance(op, UnknownOp)]
    for op in reversed(borders):
        captures = [_capture(region) for region in op.regions]
        if any(captures):
            op.set_operands([*op.operands, *(value for values in captures for value in values)])
            vars(op)[_COUNTS] = [len(values) for values in captures]  # copies of `op` inherit it
    try:
        yield any(_COUNTS in vars(op) for op in borders)
    finally:
        for each in root.walk() if borders else ():
            if each.regions and _COUNTS in vars(each):
                _release(each, vars(each).pop(_COUNTS))


def _capture(region: Region) -> list[Value]:
    ops = _ops_up_to_borders(region)
    blocks = {op.parent for op in ops}
    stand_ins: dict[Value, Value] = {}
    for op in ops:
        outer = [value for value in op.operands if value.block not in blocks]
        for value in outer:
            if value not in stand_ins:
                stand_ins[value] = region.entry.add_arg(value.type)
        if outer:
            op.set_operands([stand_ins.get(value, value) for value in op.operands])
    return list(stand_ins)


def _ops_up_to_borders(region: Region) -> list[Operation]:
    ops = [op for block in region.blocks for op in block]
    for op in ops:
        if not isinstance(op, UnknownOp):
            ops += [inner for each in op.regions for block in each.blocks for inner in block]
    return ops


def _release(op: Operation, counts: Sequence[int]) -> None:
    operands = list(op.operands)
    for region, count in zip(op.regions[::-1], counts[::-1], strict=True):
        for _ in range(count):
            region.entry.args.pop().replace_uses(operands.pop())
    op.set_operands(operands)

"""Hides from a pass what lies beyond the border of an unknown op."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.namesakes import separate_namesakes
from irtool.ir.unknown import ForeignOp, UnknownOp


class _Capture(UnknownOp):
    """Holds an outer value, in an extra region that is copied and erased with the sealed op."""

    name = "captured value"
    region_number: int
    namesake: int | None
    """The operand of the sealed op whose name the value has, and must keep."""


@contextmanager
def sealed(root: Operation, ops: Sequence[Operation]) -> Iterator[bool]:
    """For a while, make each outer value that an unknown op's region uses an argument of it.

    Such a name may mean something else inside, so nothing may be concluded from its producer, and
    no other outer value may take its place. `ops` is `root.walk()`. Yields whether there was any.
    """
    has_captures = False
    for op in reversed(ops):
        if op.regions and isinstance(op, UnknownOp):
            has_captures |= _seal(op)
    try:
        yield has_captures
    finally:
        for op in root.walk() if has_captures else ():
            if _is_sealed(op):
                _unseal(op)


def _is_sealed(op: Operation) -> bool:
    return any(isinstance(r.entry.first, _Capture) for r in op.regions[-1:] if r.blocks)


def _seal(op: Operation) -> bool:
    captures = Block()
    namesakes = {op.operands[n]: n for n in op.namesakes} if isinstance(op, ForeignOp) else {}
    for number, region in enumerate(op.regions):
        for value in _replace_outer_values(region):
            capture = captures.insert(_Capture([value]))
            capture.region_number, capture.namesake = number, namesakes.get(value)
    if captures.first is not None:
        op.regions += (Region([captures]),)
        op.regions[-1].parent = op
    return captures.first is not None


def _replace_outer_values(region: Region) -> list[Value]:
    ops = [op for block in region.blocks for op in block]
    for op in ops:
        # An unknown op further in is sealed already.
        inner = op.regions[-1:] * _is_sealed(op) if isinstance(op, UnknownOp) else op.regions
        ops += [nested for each in inner for block in each.blocks for nested in block]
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


def _unseal(op: Operation) -> None:
    captures, op.regions = op.regions[-1], op.regions[:-1]
    separate_namesakes(op)
    for capture in reversed(captures.walk()):
        assert isinstance(capture, _Capture)
        value = capture.operands[0] if capture.namesake is None else op.operands[capture.namesake]
        op.regions[capture.region_number].entry.args.pop().replace_uses(value)
        capture.erase()

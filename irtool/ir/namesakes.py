"""Keeps apart the operands after which a foreign op may name the arguments of its region.

`emitc.expression %a, %b { ... }` does, so it cannot be read with one value for both.
"""

from __future__ import annotations

from collections import Counter

from irtool.ir.core import Operation, Region, Value
from irtool.ir.effects import is_effect_free
from irtool.ir.registry import lookup_op
from irtool.ir.unknown import UNKNOWN_TYPE, ForeignOp


def find_namesakes(op: ForeignOp) -> tuple[int, ...]:
    """For an op as it was read. An operand that comes twice there names no argument."""
    found = set(op.shadows.values())
    if any(_may_take_operands(region, op) for region in op.regions):
        counts = Counter(op.operands)
        found.update(index for index, value in enumerate(op.operands) if counts[value] == 1)
    return tuple(sorted(found))


def _may_take_operands(region: Region, op: ForeignOp) -> bool:
    if not region.blocks or region.entry.args:
        return False
    captures = set(region.captures())
    return not captures or not captures.isdisjoint(op.operands)


def separate_namesakes(op: Operation) -> None:
    """Give each of those operands that a pass has merged with another a value of its own."""
    if not isinstance(op, ForeignOp) or not op.namesakes:
        return
    operands = list(op.operands)
    seen: set[Value] = set()
    for index in op.namesakes:
        if operands[index] in seen:
            operands[index] = _copy(operands[index], op)
        seen.add(operands[index])
    if tuple(operands) != op.operands:
        op.set_operands(operands)


def _copy(value: Value, user: ForeignOp) -> Value:
    """The same value under a new name: computed again if that is harmless, or else cast."""
    maker, block = value.producer, user.parent
    assert block is not None
    if value.type is UNKNOWN_TYPE:
        raise user.error("may need different operands, but two have become one of unknown type")
    if maker and _can_repeat(maker) and (maker.parent is block or not maker.operands):
        copy = maker.remake(maker.operands, maker.result_types)
    else:
        cast = lookup_op("builtin.unrealized_conversion_cast")
        assert cast is not None
        copy = cast([value], [value.type]).copy_location(user)
    return block.insert(copy, before=user).results[0]


def _can_repeat(op: Operation) -> bool:
    return len(op.results) == 1 and not op.regions and is_effect_free(op)

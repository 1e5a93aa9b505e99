"""The border of an unknown op, which the pass manager keeps for every pass.

An unknown op may isolate its regions, so that a name inside means something else than outside.
Nothing may then be concluded from the producer of an outer value, and no other outer value may take
its place.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from irtool.ir.core import Operation, Region, Value
from irtool.ir.effects import is_dead
from irtool.ir.namesakes import separate_namesakes
from irtool.ir.types import Type
from irtool.ir.unknown import CapturedValue, ForeignOp, UnknownOp


@contextmanager
def isolated(
    root: Operation, but: tuple[type[Type], ...] = (), scopes: Sequence[Operation] = ()
) -> Iterator[None]:
    """For a while, each region of an unknown op uses a `CapturedValue` for each outer value.

    Values of the types in `but` cross the border as they are. A caller that has
    `root.ops_with_regions()` at hand may pass that as `scopes`.
    """
    borders = _borders(scopes or root.ops_with_regions())
    if any(op.captured for op in borders):  # A pass is running passes of its own.
        yield
        return
    for op in reversed(borders):
        _isolate(op, but)
    try:
        yield
    finally:
        for op in _borders(root.ops_with_regions()) if borders else ():
            _restore(op)


def _borders(scopes: Sequence[Operation]) -> list[Operation]:
    return [op for op in scopes if isinstance(op, UnknownOp)]


def _isolate(op: Operation, but: tuple[type[Type], ...]) -> None:
    namesakes = {op.operands[n]: n for n in op.namesakes} if isinstance(op, ForeignOp) else {}
    for region in op.regions:
        users = _users_in(region)
        blocks = {user.parent for user in users}
        stand_ins: dict[Value, Value] = {}
        for user in users:
            outer = [
                v for v in user.operands if v.block not in blocks and not isinstance(v.type, but)
            ]
            for value in outer:
                if value not in stand_ins:
                    stand_in = stand_ins[value] = CapturedValue(value, region.entry)
                    stand_in.capture.namesake = namesakes.get(value)
            if outer:
                user.set_operands([stand_ins.get(value, value) for value in user.operands])


def _users_in(region: Region) -> list[Operation]:
    ops = [op for block in region.blocks for op in block]
    for op in ops:
        if isinstance(op, UnknownOp):
            ops += op.captured  # It is isolated already.
        else:
            ops += [inner for each in op.regions for block in each.blocks for inner in block]
    return ops


def _restore(op: Operation) -> None:
    separate_namesakes(op)
    unused = [capture.operands[0] for capture in op.captured if not capture.stand_in.users]
    for capture in op.captured:
        if capture.namesake is not None:
            capture.set_operands([op.operands[capture.namesake]])
    op.release_captures()
    # What only the border kept in use is dead now.
    while unused:
        producer = unused.pop().producer
        if producer is not None and producer.parent is not None and is_dead(producer):
            unused += producer.all_operands()
            producer.erase()

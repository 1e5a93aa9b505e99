"""Arguments that share memory."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.values.memory import Buffer
from irtool.interp.values.numerics import Array
from irtool.interp.values.vector_memory import VectorBuffer
from irtool.ir.diagnostics import IRError
from irtool.ir.types import I8

OVERLAPS = "overlaps"


class Overlap(NamedTuple):
    """The first element of `argument` lies `distance` bytes after that of `anchor`."""

    argument: int
    anchor: int
    distance: int

    def __str__(self) -> str:
        if not self.distance:
            return f"argument {self.argument} starts at the same address as argument {self.anchor}"
        count, side = abs(self.distance), "after" if self.distance > 0 else "before"
        bytes = "1 byte" if count == 1 else f"{count} bytes"
        return f"argument {self.argument} starts {bytes} {side} argument {self.anchor}"


def read_overlaps(named: Mapping[str, Array]) -> tuple[Overlap, ...]:
    if OVERLAPS not in named:
        return ()
    rows = np.asarray(named[OVERLAPS])
    if rows.dtype.kind not in "iu" or rows.shape[1:] != (3,):
        raise IRError(f"the array '{OVERLAPS}' must have rows of three integers")
    overlaps = tuple(Overlap(*row) for row in rows.tolist())
    placed = {each.argument for each in overlaps}
    if len(placed) < len(overlaps) or any(each.anchor in placed for each in overlaps):
        raise IRError(
            f"the array '{OVERLAPS}' must place each argument at most once, and never an anchor"
        )
    return overlaps


def overlapping(
    m: Machine, buffers: Mapping[int, Buffer], overlaps: Sequence[Overlap]
) -> dict[int, Buffer]:
    """The buffers, some moved into shared memory. Where they meet, the later one's contents win."""
    groups: dict[int, dict[int, int]] = {}
    for argument, anchor, distance in overlaps:
        for number in (argument, anchor):
            if number not in buffers:
                raise IRError(
                    f"the array '{OVERLAPS}' names argument {number}, which has no memory"
                )
        groups.setdefault(anchor, {anchor: 0})[argument] = distance
    moved = dict(buffers)
    for distances in groups.values():
        members = {number: buffers[number] for number in sorted(distances)}
        if any(each.dtype.hasobject for each in members.values()):
            raise Unsupported("has arguments that overlap, with integers of more than 64 bits")
        starts = {n: distances[n] - each.first_byte for n, each in members.items()}
        low = min(starts.values())
        high = max(starts[n] + each.allocation.elements.nbytes for n, each in members.items())
        shared = m.allocate([high - low], I8, "caller").allocation
        shared.is_shared = True
        for number, own in members.items():
            base = starts[number] - low
            view = Buffer(shared, own.dtype, own.shape, own.strides, own.offset, base)
            view.is_view = base > 0
            moved[number] = VectorBuffer(view, own.lanes) if isinstance(own, VectorBuffer) else view
            moved[number].write(own.read())
    return moved

"""Where in a buffer a tensor would lie, if nothing on the way to it were copied.

Two tensors of one place are the very same view of a buffer, or lie in different buffers. That
holds whatever gets copied, so places are worked out once, before any decision.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from irtool.dialects.shaped.slices import Slice
from irtool.ir.core import Value
from irtool.ir.traits import NoEffect, constant_int

_MAX_DEPTH = 32


class Box(NamedTuple):
    """The elements that a slice picks. Equal boxes pick the same ones, in the same arrangement."""

    offsets: tuple[Hashable, ...]
    sizes: tuple[Hashable, ...]
    strides: tuple[Hashable, ...]
    dropped_dims: tuple[int, ...]

    @classmethod
    def of(cls, op: Slice) -> Box:
        offsets, sizes, strides = (
            tuple(map(_key, at)) for at in (op.offsets, op.sizes, op.strides)
        )
        return cls(offsets, sizes, strides, op.dropped_dims)

    @property
    def may_repeat(self) -> bool:
        """Whether a stride of 0 may pick one element several times."""
        axes = zip(self.sizes, self.strides, strict=True)
        return any(size != 1 and not (isinstance(step, int) and step) for size, step in axes)

    def extent(self, dim: int) -> range | None:
        offset, size, stride = self.offsets[dim], self.sizes[dim], self.strides[dim]
        if isinstance(offset, int) and isinstance(size, int) and isinstance(stride, int):
            return range(offset, offset + (size - 1) * stride + 1) if stride > 0 else None
        return None

    def is_apart_from(self, other: Box) -> bool:
        for dim in range(min(len(self.offsets), len(other.offsets))):
            mine, theirs = self.extent(dim), other.extent(dim)
            if mine is None or theirs is None:
                continue
            if mine.stop <= theirs.start or theirs.stop <= mine.start:
                return True
        return False


def _key(entry: int | Value) -> Hashable:
    """Equal for two indices that are certain to be equal."""
    number = constant_int(entry)
    if number is not None or isinstance(entry, int):
        return number
    op = entry.producer
    if isinstance(op, NoEffect) and not op.regions:
        return op.name, frozenset(op.attrs.items()), op.operands, entry.index
    return entry


class Place:
    """A part of `parent`. One without a parent may overlap any other."""

    __slots__ = ("_parts", "box", "depth", "parent")

    def __init__(self, parent: Place | None = None, box: Box | None = None) -> None:
        self.parent = parent
        self.box = box
        self.depth: int = parent.depth + 1 if parent else 0
        self._parts: dict[Box, Place] = {}

    def part(self, box: Box | None) -> Place:
        """The elements in `box`; without one, some rearrangement of them all."""
        if self.depth == _MAX_DEPTH:
            return Place()
        if box is None:
            return Place(self)
        if box not in self._parts:
            self._parts[box] = Place(self, box)
        return self._parts[box]

    def _lifted(self, depth: int) -> Place:
        place = self
        while place.depth > depth and place.parent:
            place = place.parent
        return place

    def is_within(self, other: Place) -> bool:
        return self._lifted(other.depth) is other

    def is_apart_from(self, other: Place) -> bool:
        mine, theirs = self._lifted(other.depth), other._lifted(self.depth)
        while mine.parent and theirs.parent:
            if mine.parent is theirs.parent:
                return bool(mine.box and theirs.box and mine.box.is_apart_from(theirs.box))
            mine, theirs = mine.parent, theirs.parent
        return False

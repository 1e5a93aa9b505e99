"""Where in a buffer a tensor would lie, if nothing on the way to it were copied.

Two tensors of one place are the very same view of a buffer, or lie in different buffers. That
holds whatever gets copied, so places are worked out once, before any decision.
"""

from __future__ import annotations

from collections.abc import Hashable

from irtool.transforms.slices import Box

_MAX_DEPTH = 32


class Place:
    """A part of `parent`. One without a parent may overlap any other."""

    __slots__ = ("_parts", "box", "depth", "parent")

    def __init__(self, parent: Place | None = None, box: Box | None = None) -> None:
        self.parent = parent
        self.box = box
        self.depth: int = parent.depth + 1 if parent else 0
        self._parts: dict[Hashable, Place] = {}

    def part(self, box: Box | None) -> Place:
        """The elements in `box`; without one, some rearrangement of them all."""
        if self.depth == _MAX_DEPTH:
            return Place()
        if box is None:
            return Place(self)
        if (key := box.key) not in self._parts:
            self._parts[key] = Place(self, box)
        return self._parts[key]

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
                return bool(mine.box and theirs.box and mine.box.is_disjoint(theirs.box))
            mine, theirs = mine.parent, theirs.parent
        return False

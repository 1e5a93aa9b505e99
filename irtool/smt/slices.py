"""What slices and reshapes of tensors and of memrefs have in common."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from irtool.smt.encoder import Encoder
from irtool.smt.logic.terms import (
    NoProof,
    Term,
    all_equal,
    all_of,
    equal,
    implies,
    integer,
    product_of,
)
from irtool.smt.values import Point, flattened, inside, unflattened


class Window(NamedTuple):
    offsets: Point
    sizes: Point
    strides: Point
    dropped: Sequence[int]

    @classmethod
    def of(cls, e: Encoder, op: Any, shape: Point) -> Window:
        """The part of a container of this shape that `op` names. It must lie inside."""
        window = cls(
            e.numbers(op.offsets), e.numbers(op.sizes), e.numbers(op.strides), op.dropped_dims
        )
        for at, size, by, extent in zip(*window[:3], shape, strict=True):
            ends = inside([at, at + (size - 1) * by], [extent, extent])
            e.require((size >= 0) & implies(size > 0, ends))
        e.shape(window.kept(window.sizes), op.part_type)
        return window

    def kept(self, per_dimension: Sequence[Term]) -> Point:
        return tuple(each for axis, each in enumerate(per_dimension) if axis not in self.dropped)

    def place(self, point: Point) -> Point:
        rest = iter(point)
        steps = [integer(0) if axis in self.dropped else next(rest) for axis in range(len(self[0]))]
        return tuple(at + n * by for at, n, by in zip(self[0], steps, self.strides, strict=True))

    def require_forward(self, e: Encoder) -> None:
        """`find` needs this."""
        pairs = zip(self.sizes, self.strides, strict=True)
        if not e.holds(all_of(implies(size > 1, stride > 0) for size, stride in pairs)):
            raise NoProof("it writes to a slice whose strides may not be positive")

    def find(self, point: Point) -> tuple[Term, Point]:
        """Whether a point of the container is in the window, and where."""
        moved = [(at - start, by) for at, start, by in zip(point, self[0], self[2], strict=True)]
        steps = [distance // by for distance, by in moved]
        is_on_grid = all_of(equal(distance % by, 0) for distance, by in moved)
        return is_on_grid & inside(steps, self.sizes), self.kept(steps)


class Grouping(NamedTuple):
    """Each dimension of a collapsed shape is a group of those of the `expanded` one."""

    groups: Sequence[Sequence[int]]
    expanded: Point

    @classmethod
    def expanding(cls, e: Encoder, op: Any, shape: Point) -> Grouping:
        grouping = cls(op.reassociation, e.shape(e.numbers(op.output_shape), op.results[0].type))
        e.require(all_equal(shape, grouping.collapsed))
        return grouping

    def _of(self, point: Point) -> list[list[Term]]:
        return [[point[axis] for axis in group] for group in self.groups]

    @property
    def collapsed(self) -> Point:
        return tuple(map(product_of, self._of(self.expanded)))

    def collapse(self, point: Point) -> Point:
        return tuple(map(flattened, self._of(point), self._of(self.expanded)))

    def expand(self, point: Point) -> Point:
        if not self.groups:
            return (integer(0),) * len(self.expanded)
        return tuple(at for each in map(unflattened, point, self._of(self.expanded)) for at in each)

"""Slices of tensors and subviews of memrefs."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, NamedTuple

from irtool.analysis.sizes import same_sizes
from irtool.dialects import memref, tensor
from irtool.dialects.memref.layouts import subview_type
from irtool.dialects.shaped.rules import static_shape
from irtool.dialects.shaped.slices import Slice
from irtool.ir.core import Value
from irtool.ir.fields import DYNAMIC
from irtool.ir.sizes import extents
from irtool.ir.types import MemRefType, Shape, Type
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import (
    Entries,
    cast_to,
    only_user,
    revised,
    strip_cast,
    with_constants,
)

Extraction = tensor.ExtractSlice | memref.Subview


class Box(NamedTuple):
    """The elements that a slice picks."""

    offsets: Entries
    sizes: Entries
    strides: Entries

    @classmethod
    def of(cls, op: Slice) -> Box:
        return cls(op.offsets, op.sizes, op.strides)

    def with_constants(self) -> Box:
        strides = zip(with_constants(self.strides), self.strides, strict=True)
        return Box(
            with_constants(self.offsets, 0),
            with_constants(self.sizes, 0),
            tuple([stride or given for stride, given in strides]),  # a layout has no stride 0
        )

    def shape(self, dropped: Collection[int]) -> Shape:
        return static_shape(size for dim, size in enumerate(self.sizes) if dim not in dropped)

    def same_as(self, other: Box) -> bool:
        """Whether both pick the same elements, and their types can say the same of them."""
        return self.shape(()) == other.shape(()) and all(map(same_sizes, self, other))

    def covers(self, whole: Value) -> bool:
        """Whether element i of the box is element i of `whole`, and there are no others."""
        return all(
            offset == 0 and (stride == 1 or (size == 1 and not isinstance(whole.type, MemRefType)))
            for offset, size, stride in zip(*self, strict=True)
        ) and same_sizes(self.sizes, extents(whole))

    def misses(self, other: Box) -> bool:
        """Whether constants prove that the two share no element."""
        spans = zip(self._spans(), other._spans(), strict=True)
        return any(a and b and (a.stop <= b.start or b.stop <= a.start) for a, b in spans)

    def _spans(self) -> list[range | None]:
        return [
            range(offset, offset + size)
            if isinstance(offset, int) and isinstance(size, int) and stride == 1
            else None
            for offset, size, stride in zip(*self, strict=True)
        ]


def part_type(
    op: Extraction, source: Value[Any], box: Box, dropped: Collection[int]
) -> Type | None:
    if isinstance(op, memref.Subview):
        return subview_type(source.type, *box, dropped)
    return op.result.type.with_shape(box.shape(dropped))


@canonical
def drop_whole_slice(op: Extraction, build: Builder) -> Outcome:
    source, type = op.operands[0], op.part_type
    if type.rank != op.whole_type.rank or not Box.of(op).covers(source):
        return None
    return cast_to(build, source, type)


@canonical
def sharpen_slice(op: Extraction, build: Builder) -> Outcome:
    """Take in constants and a cast. The same dimensions are dropped, though more may now be 1."""
    source = strip_cast(op.operands[0])
    if source is op.operands[0] and len(op.operands) == 1:
        return None
    given = Box.of(op)
    box = given.with_constants()
    if source is op.operands[0] and box == given:
        return None
    type = part_type(op, source, box, op.dropped_dims)
    return None if type is None else revised(build, op, source=source, result=type, **box._asdict())


@canonical
def merge_slices(op: Extraction, build: Builder) -> Outcome:
    """A slice of a slice is one slice, where that needs no arithmetic at run time."""
    inner = op.operands[0].producer
    if not isinstance(inner, Extraction) or not only_user(op.operands[0]):
        return None
    dropped = set(inner.dropped_dims)
    kept = [dim for dim in range(inner.whole_type.rank) if dim not in dropped]
    offsets, sizes, strides = map(list, Box.of(inner))
    for dim, offset, size, stride in zip(kept, *Box.of(op), strict=True):
        start = add_entries(offsets[dim], _multiply(offset, strides[dim]))
        step = _multiply(stride, strides[dim])
        if start is None or step is None:
            return None
        offsets[dim], sizes[dim], strides[dim] = start, size, step
    box, source = Box(offsets, sizes, strides), inner.operands[0]
    dropped.update(kept[dim] for dim in op.dropped_dims)
    if part_type(op, source, box, dropped) is not op.part_type:
        return None
    return revised(build, op, source=source, **box._asdict())


def add_entries(a: int | Value | None, b: int | Value | None) -> int | Value | None:
    """The sum, if it is a number that a list can hold, or one of the two."""
    if isinstance(a, int) and isinstance(b, int):
        return _storable(a + b)
    return b if a == 0 else a if b == 0 else None


def _multiply(a: int | Value, b: int | Value) -> int | Value | None:
    if isinstance(a, int) and isinstance(b, int):
        return _storable(a * b)
    return 0 if 0 in (a, b) else b if a == 1 else a if b == 1 else None


def _storable(number: int) -> int | None:
    return number if abs(number) < -DYNAMIC else None

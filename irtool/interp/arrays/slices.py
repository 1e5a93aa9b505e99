"""What slices and reshapes of tensors and of memrefs have in common."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple, TypeVar

import numpy as np

from irtool.dialects import memref, tensor
from irtool.interp.faults import SizeMismatch, Undefined
from irtool.interp.machine import Machine
from irtool.interp.values.data import Data, require_fit, require_rank, require_shape, require_sizes

SliceOp = tensor.ExtractSlice | tensor.SliceInsertion | memref.Subview
T = TypeVar("T")


class Window(NamedTuple):
    offsets: list[int]
    sizes: list[int]
    strides: list[int]
    dropped: Sequence[int]

    def kept(self, per_dimension: Sequence[T]) -> list[T]:
        return [each for axis, each in enumerate(per_dimension) if axis not in self.dropped]

    def selection(self) -> Any:
        """The window as NumPy selects it."""
        axes = list(zip(self.offsets, self.sizes, self.strides, strict=True))
        if all(stride > 0 and size for _, size, stride in axes):
            return (*[slice(at, at + (size - 1) * by + 1, by) for at, size, by in axes], ...)
        return np.ix_(*[at + np.arange(size) * by for at, size, by in axes])


def _fields(op: SliceOp) -> tuple[Any, ...]:
    return op.offsets, op.sizes, op.strides, op.dropped_dims


def window_of(m: Machine, op: SliceOp, shape: Sequence[int]) -> Window:
    """The part of a container of this shape that `op` names. It must lie inside."""
    offsets, sizes, strides, dropped = m.program.once(_fields, op)
    window = Window(m.numbers(offsets), m.numbers(sizes), m.numbers(strides), dropped)
    require_window_inside(window, shape)
    require_fit(window.kept(window.sizes), op.part_type, "the slice")
    return window


def require_window_inside(window: Window, shape: Sequence[int]) -> None:
    for axis, (at, size, by, extent) in enumerate(zip(*window[:3], shape, strict=True)):
        if size < 0:
            raise Undefined(f"has a negative size: {size}")
        ends = (at, at + (size - 1) * by)
        if size and not 0 <= min(ends) <= max(ends) < extent:
            covered = f"{ends[0]} to {ends[1]} in dimension {axis} of size {extent}"
            raise Undefined(f"is out of bounds: it covers {covered}", (extent, max(ends) + 1))


def insertion(m: Machine, op: tensor.SliceInsertion) -> tuple[Any, Data]:
    """Where in its destination `op` writes, and what."""
    source = m[op.source]
    window = window_of(m, op, m[op.dest].shape)
    require_shape(source.shape, window.kept(window.sizes), "its source")
    return window.selection(), source.reshaped(window.sizes)


def collapsed_shape(
    op: tensor.CollapseShape | memref.CollapseShape, shape: Sequence[int]
) -> list[int]:
    return [prod([shape[axis] for axis in group]) for group in op.reassociation]


def expanded_shape(
    m: Machine, op: tensor.ExpandShape | memref.ExpandShape, source: Sequence[int]
) -> list[int]:
    shape = m.numbers(op.output_shape)
    require_sizes(shape)
    for axis, group in enumerate(op.reassociation):
        if source[axis] != (size := prod([shape[each] for each in group])):
            raise SizeMismatch(f"dimension {axis} of its source", source[axis], size)
    require_fit(shape, op.results[0].type)
    return shape


def reshaped_shape(sizes: Data, source: Sequence[int]) -> list[int]:
    shape = [int(size) for size in sizes.defined("a size")]
    require_rank(len(shape))
    require_sizes(shape)
    if prod(shape) != prod(source):
        raise SizeMismatch("the number of elements", prod(source), prod(shape))
    return shape

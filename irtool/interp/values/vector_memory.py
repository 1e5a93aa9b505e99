"""Memrefs whose elements are vectors."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod

import numpy as np

from irtool.interp.faults import Unsupported
from irtool.interp.values.constants import static_shape
from irtool.interp.values.data import Data
from irtool.interp.values.memory import Buffer, row_major
from irtool.interp.values.numerics import Array
from irtool.ir.types import MemRefType, Type, VectorType


class VectorBuffer(Buffer):
    """Its shape, strides and offset count vectors. Its contents end in the shape `lanes`."""

    __slots__ = ("lanes",)

    def __init__(self, layout: Buffer, lanes: Sequence[int]) -> None:
        place = layout.shape, layout.strides, layout.offset, layout.base
        super().__init__(layout.allocation, layout.dtype, *place)
        self.lanes, self.is_view = tuple(lanes), layout.is_view

    @property
    def scalars(self) -> Buffer:
        """The same memory as a memref of numbers."""
        count = prod(self.lanes)
        strides = [*(stride * count for stride in self.strides), *row_major(self.lanes)]
        return super().view(self.shape + self.lanes, strides, self.offset * count)

    @property
    def first_byte(self) -> int:
        return self.scalars.first_byte

    def view(
        self, shape: Sequence[int], strides: Sequence[int] | None, offset: int, is_view: bool = True
    ) -> Buffer:
        return VectorBuffer(super().view(shape, strides, offset, is_view), self.lanes)

    def read(self) -> Data:
        return self.scalars.read()

    def write(self, data: Data) -> None:
        self.scalars.write(data)

    def load(self, indices: Sequence[Array]) -> Data:
        return self.scalars.load(self._of_lanes(indices))

    def store(self, indices: Sequence[Array], data: Data) -> None:
        self.scalars.store(self._of_lanes(indices), data)

    def _of_lanes(self, indices: Sequence[Array]) -> list[Array]:
        spread = [np.reshape(each, np.shape(each) + (1,) * len(self.lanes)) for each in indices]
        return [*spread, *np.indices(self.lanes, sparse=True)]

    def overlaps(self, other: Buffer) -> bool:
        return self.scalars.overlaps(other)

    def window(self) -> Array:
        return self.scalars.window()


def as_numbers(type: Type) -> Type:
    """For a memref of vectors, the memref that has their dimensions at its end."""
    if not (isinstance(type, MemRefType) and isinstance(type.element, VectorType)):
        return type
    return MemRefType(type.shape + static_shape(type.element), type.element.element)


def require_numbers(values: Iterable[object]) -> None:
    if any(isinstance(value, VectorBuffer) for value in values):
        raise Unsupported("takes a memref of vectors, which only the ops of memref and vector can")

"""Memrefs whose elements are vectors."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import numpy as np

from irtool.interp.faults import Unsupported
from irtool.interp.values.data import Data
from irtool.interp.values.memory import Buffer, row_major
from irtool.interp.values.numerics import Array


class VectorBuffer(Buffer):
    """Its shape, strides and offset count vectors. Its contents end in their dimensions, `lanes`."""

    __slots__ = ("lanes",)

    def __init__(self, layout: Buffer, lanes: Sequence[int]) -> None:
        place = layout.shape, layout.strides, layout.offset, layout.base
        super().__init__(layout.allocation, layout.dtype, *place)
        self.lanes = tuple(lanes)

    @property
    def scalars(self) -> Buffer:
        """The same memory as a memref of numbers."""
        count = prod(self.lanes)
        strides = [*(stride * count for stride in self.strides), *row_major(self.lanes)]
        return super().view(self.shape + self.lanes, strides, self.offset * count)

    def view(self, shape: Sequence[int], strides: Sequence[int] | None, offset: int) -> Buffer:
        return VectorBuffer(super().view(shape, strides, offset), self.lanes)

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


def require_numbers(buffer: Buffer) -> None:
    if isinstance(buffer, VectorBuffer):
        raise Unsupported("cannot run on a memref of vectors")

"""The memory behind a kernel's pointers. A pointer is a byte address, held as an i64."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from irtool.interp.faults import Undefined
from irtool.interp.machine import Machine
from irtool.interp.values.data import Canvas, Data
from irtool.interp.values.memory import Buffer
from irtool.interp.values.numerics import Array, DType, wrap

# Each argument's memory lies in the middle of a span of addresses that no i32 offset can leave.
_SPAN_BITS = 44


class PastTheEnd(Undefined):
    """An access beyond an argument's memory. The sizes say how much would have been enough."""

    def __init__(self, argument: int, length: int, element: int) -> None:
        super().__init__(
            f"is out of bounds: element {element} of argument {argument}, which has {length}"
        )
        self.sizes = (length, element + 1)


class StridedTensor(NamedTuple):
    """What a tensor descriptor describes, and what a block pointer points into."""

    base: Data
    shape: Sequence[int]
    strides: Sequence[int]
    """In bytes."""
    block: Sequence[int]
    padding: str | None = None

    def lanes(
        self, m: Machine, indices: Sequence[Array], checked: Collection[int]
    ) -> tuple[Data, Array]:
        """A pointer for each combination of `indices`, and where the `checked` axes are inside."""
        shape = [len(each) for each in indices]
        m.reserve(shape, np.dtype(np.int64))
        addresses, inside = np.full(shape, self.base.array), np.ones(shape, bool)
        for axis, index in enumerate(np.ix_(*indices)):
            addresses += index.astype(np.int64) * wrap(self.strides[axis], 64)
            if axis in checked:
                inside &= (index >= 0) & (index < self.shape[axis])
        return Data.marked(addresses, self.base.undefined), inside


def memory_of(m: Machine) -> dict[int, Buffer]:
    """What each pointer argument points to, by position."""
    return m.kept(memory_of, dict)


def _start_of(argument: int) -> int:
    return (2 * argument + 1) << _SPAN_BITS - 1


def pointer_to(m: Machine, argument: int, buffer: Buffer) -> Data:
    """Make an argument point to `buffer`. Those in one allocation share a span of addresses."""
    memory = memory_of(m)
    memory[argument] = buffer
    first = next(number for number, each in memory.items() if each.allocation is buffer.allocation)
    return Data(np.int64(_start_of(first) + buffer.base))


def descriptor_of(m: Machine, argument: int, buffer: Buffer, block: Sequence[int]) -> StridedTensor:
    """Make an argument describe `buffer`."""
    strides = [stride * buffer.dtype.itemsize for stride in buffer.strides]
    return StridedTensor(pointer_to(m, argument, buffer), buffer.shape, strides, block, "zero")


def _accesses(
    m: Machine, pointers: Data, active: Array, dtype: DType
) -> Iterator[tuple[Buffer, Array, Array]]:
    """For each memory reached: a flat view of it, the lanes that reach it, and their indices."""
    if np.any(pointers.mask & active):
        raise Undefined("has a poison or uninitialized value as a pointer")
    addresses = np.asarray(pointers.array)
    arguments = addresses >> _SPAN_BITS
    for argument in map(int, np.unique(arguments[active])):
        if (buffer := memory_of(m).get(argument)) is None:
            raise Undefined("uses a pointer that is derived from no argument")
        lanes = active & (arguments == argument)
        offsets, elements = addresses[lanes] - _start_of(argument), buffer.allocation.elements
        if np.any(offsets % dtype.itemsize):
            raise Undefined(f"uses a pointer that is not a multiple of {dtype.itemsize} bytes")
        for byte in (int(offsets.min()), int(offsets.max()) + dtype.itemsize - 1):
            if not 0 <= byte < elements.nbytes:
                raise PastTheEnd(argument, elements.size, byte // elements.itemsize)
        flat = Buffer(buffer.allocation, dtype, [elements.nbytes // dtype.itemsize])
        yield flat, lanes, offsets // dtype.itemsize


def gather(m: Machine, pointers: Data, active: Array, other: Data) -> Data:
    loaded = Canvas(other)
    for flat, lanes, indices in _accesses(m, pointers, active, other.array.dtype):
        loaded[lanes] = flat.load([indices])
    return loaded.finish()


def scatter(m: Machine, pointers: Data, active: Array, values: Data) -> None:
    for flat, lanes, indices in _accesses(m, pointers, active, values.array.dtype):
        flat.store([indices], values[lanes])

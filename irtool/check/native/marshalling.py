"""Arguments and results as the bytes that native code takes and gives."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from math import prod
from typing import Any

import numpy as np

from irtool.check.native.child import OFFSET_BITS
from irtool.check.native.compiling import SLOT_BYTES
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.parameters import MEMREFS
from irtool.interp.values.data import MAX_RANK, Data
from irtool.interp.values.memory import Allocation, Buffer, reach
from irtool.interp.values.numerics import Array, dtype_of, is_integer, wrap
from irtool.ir.types import (
    ComplexType,
    MemRefType,
    TensorType,
    Type,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
    bit_width,
    element_of,
)


def as_buffer(type: Type) -> Type:
    """A tensor is passed as a memref."""
    if isinstance(type, TensorType):
        return MemRefType(type.shape, type.element)
    return UnrankedMemRefType(type.element) if isinstance(type, UnrankedTensorType) else type


def require_passable(type: Type) -> None:
    if isinstance(element_of(type), VectorType) or dtype_of(element_of(type)).hasobject:
        raise Unsupported(f"has a {type} in its signature, so it cannot run natively")


def _words(*numbers: int) -> bytes:
    return b"".join((number % (1 << 64)).to_bytes(SLOT_BYTES, "little") for number in numbers)


def _numbers(words: bytes) -> list[int]:
    return [int(word) for word in np.frombuffer(words, "<i8", len(words) // SLOT_BYTES)]


def _part_type(element: Type) -> Type:
    return element.element if isinstance(element, ComplexType) else element


class Arguments:
    """Blocks of bytes. They become allocations in order, and the first has the number `first`."""

    def __init__(self, first: int, types: Sequence[Type], values: Sequence[Any], room: int) -> None:
        self._first = first
        self._pointers: dict[Allocation, int] = {}
        self.blocks = [b"", bytes(room * SLOT_BYTES)]
        self.descriptors: dict[int, list[int]] = {}
        slots = []
        for number, (type, value) in enumerate(zip(types, values, strict=True)):
            if isinstance(value, Buffer):
                words = self.descriptors[number] = self._descriptor(value)
                if isinstance(type, UnrankedMemRefType):
                    words = [len(value.shape), self._add(_words(*words))]
                slots.append(_words(*words))
            else:
                parts = np.ravel(value.array).view(dtype_of(_part_type(element_of(type))))
                slots += [part.tobytes().ljust(SLOT_BYTES, b"\0") for part in parts]
        self.blocks[0] = b"".join(slots)

    def _add(self, block: bytes) -> int:
        self.blocks.append(block)
        return self._first + len(self.blocks) - 1 << OFFSET_BITS

    def _descriptor(self, buffer: Buffer) -> list[int]:
        if buffer.allocation not in self._pointers:
            self._pointers[buffer.allocation] = self._add(buffer.allocation.elements.tobytes())
        start = self._pointers[buffer.allocation]
        return [start, start + buffer.base, buffer.offset, *buffer.shape, *buffer.strides]


class Memory:
    """What a run left behind, by the number of each allocation that is still alive."""

    def __init__(self, m: Machine, blocks: Mapping[int, bytes]) -> None:
        self._m, self._blocks = m, blocks

    def results(self, number: int, types: Sequence[Type]) -> list[Data | None]:
        if (row := self._blocks.get(number)) is None:
            raise Undefined("has freed memory that was not its own")
        slots = (row[at : at + SLOT_BYTES] for at in range(0, len(row), SLOT_BYTES))
        return [self._result(type, slots) for type in types]

    def _result(self, type: Type, slots: Iterator[bytes]) -> Data | None:
        element = element_of(type)
        if isinstance(type, MemRefType):
            return self.contents(_numbers(b"".join(islice(slots, 3 + 2 * type.rank))), element)
        if isinstance(type, MEMREFS):
            rank, pointer = _numbers(next(slots) + next(slots))
            block, offset = self._at(pointer)
            words = _numbers((block or b"")[offset:][: SLOT_BYTES * (3 + 2 * rank)])
            is_whole = 0 <= rank <= MAX_RANK and len(words) == 3 + 2 * rank
            return self.contents(words, element) if is_whole else None
        shape = [size or 0 for size in type.shape] if isinstance(type, VectorType) else []
        size, dtype = dtype_of(_part_type(element)).itemsize, dtype_of(element)
        parts = [slot[:size] for slot in islice(slots, prod(shape) * dtype.itemsize // size)]
        return Data(_normalized(np.frombuffer(b"".join(parts), dtype).reshape(shape), element))

    def _at(self, pointer: int) -> tuple[bytes | None, int]:
        number, offset = divmod(pointer % (1 << 64), 1 << OFFSET_BITS)
        return self._blocks.get(number), offset

    def contents(self, descriptor: Sequence[int], element: Type) -> Data | None:
        """None if the memory is gone."""
        (_, aligned, offset, *rest), dtype = descriptor, dtype_of(element)
        shape, strides = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        self._m.reserve(shape, dtype)
        if 0 in shape:
            return Data(np.zeros(shape, dtype))
        block, start = self._at(aligned + offset * dtype.itemsize)
        if block is None:
            return None
        steps = [dtype.itemsize * s * (size > 1) for size, s in zip(shape, strides, strict=True)]
        low, high = reach(shape, steps, start)
        if low < 0 or high + dtype.itemsize > len(block):
            raise Undefined("gives a memref that reaches outside its allocation")
        return Data(_normalized(np.ndarray(shape, dtype, block, start, steps), element))


def _normalized(array: Array, element: Type) -> Array:
    """Without the spare bits of integers, which LLVM leaves open."""
    if not is_integer(element):
        return array.copy()
    return np.asarray(wrap(array.view(f"i{array.itemsize}").copy(), bit_width(element)))

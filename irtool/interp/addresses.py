"""Memory by the byte. A pointer is a number whose high bits name its allocation."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from irtool.interp.faults import Undefined
from irtool.interp.machine import Machine
from irtool.interp.values.data import Data
from irtool.interp.values.memory import Allocation, Buffer
from irtool.interp.values.numerics import DType
from irtool.ir.symbols import FunctionLike

SPACING_BITS = 36
HALF_SPACING = 1 << SPACING_BITS - 1
_FIRST_PLACE = 0x2A5_0000
"""Far from the numbers that programs compute with."""

Target = Allocation | FunctionLike


def place_of(address: int) -> int:
    return address + HALF_SPACING >> SPACING_BITS


class Addresses:
    """The addresses of one run. A program cannot rely on them, so each perturbed run has others."""

    def __init__(self, m: Machine) -> None:
        perturbation = m.nondeterminism.perturbation
        self._first = _FIRST_PLACE + (0 if perturbation is None else (-4) ** perturbation << 10)
        self._m = m
        self._places: dict[Target, int] = {}
        self.targets: dict[int, Target] = {}
        self.exposed: set[int] = set()
        """The places whose address the program has seen as a number."""

    def of(self, target: Target) -> int:
        place = self._places.setdefault(target, self._first + len(self._places))
        self.targets[place] = target
        return place << SPACING_BITS

    def expose(self, address: int) -> None:
        if place_of(address) in self.targets:
            self._m.nondeterminism.use()
            self.exposed.add(place_of(address))

    def is_made_up(self, address: int) -> bool:
        """Whether a number lies in an allocation only by chance."""
        return place_of(address) in self.targets and place_of(address) not in self.exposed

    def locate(self, address: int) -> tuple[Allocation, int]:
        """The allocation, dead or alive, and the offset in it."""
        allocation = self.targets.get(place := place_of(address))
        if not isinstance(allocation, Allocation):
            what = "a pointer to no allocation" if place else "a null or made-up pointer"
            raise Undefined(f"uses {what}")
        return allocation, address - (place << SPACING_BITS)


def addresses(m: Machine) -> Addresses:
    return m.kept(Addresses, lambda: Addresses(m))


def pointer(address: int) -> Data:
    return Data(np.int64(address))


def pointer_into(m: Machine, buffer: Buffer) -> Data:
    """Where the offset of `buffer` counts from."""
    return pointer(addresses(m).of(buffer.allocation) + buffer.base)


def address_in(value: Data) -> int:
    return int(value.defined("an address"))


def memory_at(m: Machine, address: int, dtype: DType, shape: Sequence[int] = ()) -> Buffer:
    """Adjacent elements, all of which lie in the allocation."""
    allocation, offset = addresses(m).locate(address)
    allocation.require_alive()
    size, needed = allocation.elements.nbytes, dtype.itemsize * (shape[0] if shape else 1)
    if offset < 0 or offset + needed > size:
        raise Undefined(f"is out of bounds: it needs {needed} bytes at offset {offset} of {size}")
    return Buffer(allocation, dtype, shape, base=offset)

"""Allocations, and the memrefs that look into them."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd
from typing import Literal
from weakref import WeakSet

import numpy as np

from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.races.shadow import Shadow, same_bits
from irtool.interp.races.tasks import Tasks
from irtool.interp.values.data import Data, require_inside
from irtool.interp.values.numerics import Array, DType, restrided, wrap

Owner = Literal["heap", "stack", "global", "caller", "tensor"]


class Allocation:
    """A run of memory. `marks` has a byte for each of its bytes, set where that is undefined."""

    def __init__(self, count: int, dtype: DType, owner: Owner, tasks: Tasks) -> None:
        self.elements = np.zeros(count, dtype)
        self.marks: Array | None = np.full(self.elements.nbytes, 1, np.uint8)
        self.owner = owner
        self.read_only = False
        self.dead: str | None = None
        """Why it can no longer be used."""
        self.is_scratch = False
        """It was lent to a writable tensor, so what it holds in the end is unspecified."""
        self.is_shared = False
        """Several arguments lie in it."""
        self.was_written = False
        self.twins: WeakSet[Allocation] | tuple[()] = ()
        """The allocations that a compiler may make the same memory as this one."""
        self.is_stale = False
        """One of its `twins` was written, so its own contents are not known."""
        self.tasks = tasks
        self.shadow: Shadow | None = None
        """Made by the first access that could race."""

    @property
    def may_be_overwritten(self) -> bool:
        return not self.read_only and self.owner != "tensor"

    @property
    def needs_no_tracking(self) -> bool:
        """Whether an access can neither race, nor find the memory gone or shared with a twin."""
        return not (self.tasks.unjoined or self.dead or self.twins or self.is_stale)

    def require_alive(self) -> None:
        if self.dead:
            raise Undefined(f"uses memory that {self.dead}")

    def require_known(self) -> None:
        if self.is_stale:
            raise Unsupported(
                "needs memory that a write may or may not have reached, as a 'to_buffer' may give"
                " the memref behind a 'to_tensor' or a copy"
            )

    def link(self, twin: Allocation) -> None:
        for one, other in ((self, twin), (twin, self)):
            one.twins = one.twins or WeakSet()
            one.twins.add(other)

    def release(self, why: str) -> None:
        if self.shadow and self.tasks.unjoined:
            self.shadow.access(self.shadow.cells, ..., writes=True)
        self.dead, self.shadow, self.was_written = why, None, True
        self.elements, self.marks = np.zeros(0, self.elements.dtype), None


class Buffer:
    """A memref. `offset` and `strides` count elements from byte `base` of the allocation."""

    __slots__ = ("allocation", "base", "dtype", "is_view", "offset", "shape", "strides", "width")

    def __init__(
        self,
        allocation: Allocation,
        dtype: DType,
        shape: Sequence[int],
        strides: Sequence[int] | None = None,
        offset: int = 0,
        base: int = 0,
    ) -> None:
        self.allocation = allocation
        self.dtype = dtype
        self.shape = tuple(shape)
        self.strides = row_major(shape) if strides is None else tuple(strides)
        self.offset = offset
        self.base = base
        self.is_view = False
        """It is not the memref that was allocated, so it must not be freed."""
        self.width: int | None = None
        """For narrow integers in a view of bytes, how many bits count. Reads drop the others."""

    @property
    def first_byte(self) -> int:
        """Where the first element lies in the allocation."""
        return self.base + self.offset * self.dtype.itemsize

    def view(
        self, shape: Sequence[int], strides: Sequence[int] | None, offset: int, is_view: bool = True
    ) -> Buffer:
        view = Buffer(self.allocation, self.dtype, shape, strides, offset, self.base)
        view.is_view, view.width = is_view, self.width
        return view

    def transposed(self, order: Sequence[int]) -> Buffer:
        if sorted(order) != list(range(len(self.shape))):
            raise Undefined(f"needs its order to list each of {len(self.shape)} dimensions once")
        shape, strides = ([each[axis] for axis in order] for each in (self.shape, self.strides))
        return self.view(shape, strides, self.offset)

    def position(self, indices: Sequence[Array]) -> Array:
        place = self.offset
        for index, stride in zip(indices, self.strides, strict=True):
            place = place + index * stride
        return place

    def read(self) -> Data:
        """A snapshot of all elements."""
        self.allocation.require_known()
        if self.allocation.tasks.unjoined:
            self._record(None)
        return self.peek()

    def peek(self) -> Data:
        """Like `read`, but not recorded for the race detector, as the op uses only a part."""
        array = self.window().copy()
        if self.width:
            array = np.asarray(wrap(array, self.width))
        if self.allocation.marks is None:
            return Data(array)
        return Data.marked(array, self._strided(self._marks()) != 0)

    def write(self, data: Data) -> None:
        """Set all elements; `data` broadcasts to them."""
        self._prepare_write(data)
        if self.allocation.tasks.unjoined:
            self._record(None, data)
        window = self.window()
        window[...] = data.array
        marks = self.allocation.marks
        if marks is not None:
            self._strided(self._marks())[...] = self._marks_for(data)
            if window.nbytes >= marks.size and not marks.any():
                self.allocation.marks = None

    def load(self, indices: Sequence[Array]) -> Data:
        """The element at `indices`, or the elements, if those are arrays."""
        self.allocation.require_known()
        elements = self._typed(self.allocation.elements, self.dtype)
        place = self._place(indices, len(elements))
        if self.allocation.tasks.unjoined:
            self._record(place)
        return self._elements_at(elements, place)

    def _elements_at(self, elements: Array, place: Array) -> Data:
        found = elements[place]
        if self.dtype == object:
            found = np.asarray(found, object)
        elif self.width:
            found = wrap(found, self.width)
        if self.allocation.marks is None:
            return Data(found)
        return Data.marked(found, self._marks()[place] != 0)

    def store(self, indices: Sequence[Array], data: Data) -> None:
        self._prepare_write(data)
        elements = self._typed(self.allocation.elements, self.dtype)
        place = self._place(indices, len(elements))
        if self.allocation.tasks.unjoined:
            self._record(place, data)
        elements[place] = data.array[()]
        if self.allocation.marks is not None:
            self._marks()[place] = self._marks_for(data)

    def window(self) -> Array:
        """The elements in place: later writes show through."""
        return self._strided(self._typed(self.allocation.elements, self.dtype))

    def overlaps(self, other: Buffer) -> bool:
        if self.allocation is not other.allocation:
            return False
        return bool(np.shares_memory(self.window(), other.window()))

    def is_same_view(self, other: Buffer) -> bool:
        return self._identity() == other._identity()

    def _identity(self) -> tuple[object, ...]:
        steps = [step * (size > 1) for size, step in zip(self.shape, self.strides, strict=True)]
        return self.allocation, self.dtype, self.shape, steps, self.first_byte

    def _record(self, place: Array | None, written: Data | None = None) -> None:
        """Tell the race detector of an access to the elements at `place`, or to all."""
        allocation, size = self.allocation, self.dtype.itemsize
        if allocation.read_only:
            return
        elements, unit = self._typed(allocation.elements, self.dtype), gcd(size, self.base)
        if allocation.shadow is None:
            allocation.shadow = Shadow(allocation.tasks, allocation.elements.nbytes, unit)
        shadow = allocation.shadow
        shadow.refine(unit)
        cells, parts = shadow.cells[self.base // shadow.unit :], size // shadow.unit

        def unchanged() -> Array:
            assert written is not None
            old = self.peek() if place is None else self._elements_at(elements, place)
            same = same_bits(old, written)
            return same if parts == 1 else same[..., None]

        where: Array = place
        if parts > 1:
            if place is None:
                where = self._strided(np.arange(len(elements)))
            where = np.add.outer(where * parts, np.arange(parts))
        elif place is None:
            cells, where = self._strided(cells[: len(elements)]), ...
        shadow.access(cells, where, written is not None, None if written is None else unchanged)

    def _prepare_write(self, data: Data) -> None:
        allocation = self.allocation
        if allocation.read_only:
            raise Undefined("writes to read-only memory")
        allocation.was_written = True
        for twin in allocation.twins:
            twin.is_stale = True
        if data.undefined is not None and allocation.marks is None:
            allocation.marks = np.zeros(allocation.elements.nbytes, np.uint8)

    def _place(self, indices: Sequence[Array], available: int) -> Array:
        require_inside(indices, self.shape)
        place = self.position(indices)
        outside = (place < 0) | (place >= available)
        if outside is not False and np.any(outside):
            raise Undefined("reaches outside its allocation")
        return place

    def _typed(self, array: Array, dtype: DType) -> Array:
        self.allocation.require_alive()
        if array.dtype == dtype and not self.base:
            return array
        if array.dtype.hasobject or dtype.hasobject:
            raise Unsupported("views integers of more than 64 bits as bytes")
        raw = array.view(np.uint8)[self.base :]
        return raw[: len(raw) - len(raw) % dtype.itemsize].view(dtype)

    def _marks(self) -> Array:
        return self._typed(self.allocation.marks, _WORDS[self.dtype.itemsize])

    def _marks_for(self, data: Data) -> Array:
        if data.undefined is None:
            return 0
        size = self.dtype.itemsize
        return np.where(data.undefined, np.ones(size, np.uint8).view(_WORDS[size])[0], 0)

    def _strided(self, flat: Array) -> Array:
        if 0 in self.shape:
            return np.zeros(self.shape, flat.dtype)
        low, high = reach(self.shape, self.strides, self.offset)
        if low < 0 or high >= len(flat):
            raise Undefined("reaches outside its allocation", (len(flat), high + 1))
        pairs = zip(self.shape, self.strides, strict=True)
        steps = [stride * flat.itemsize if size > 1 else 0 for size, stride in pairs]
        return restrided(flat[self.offset :], self.shape, steps)


_WORDS: dict[int, DType] = {
    np.dtype(code).itemsize: np.dtype(code) for code in ("u1", "u2", "u4", "u8", "c16")
}


def row_major(shape: Sequence[int]) -> tuple[int, ...]:
    strides = [1] * len(shape)
    for axis in range(len(shape) - 1, 0, -1):
        strides[axis - 1] = strides[axis] * shape[axis]
    return tuple(strides)


def reach(shape: Sequence[int], strides: Sequence[int], offset: int) -> tuple[int, int]:
    """The lowest and the highest position of a strided view that is not empty."""
    spans = [(size - 1) * stride for size, stride in zip(shape, strides, strict=True)]
    return offset + sum(min(s, 0) for s in spans), offset + sum(max(s, 0) for s in spans)

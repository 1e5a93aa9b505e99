"""The values of scalars, tensors and vectors while a program runs.

# Undefined elements

Poison and uninitialized elements are tracked one by one, through tensors and memory alike. They do
not stop a run. They print as `undef`, which is the only output that MLIR cannot read back, and
`--outputs` marks them in a mask `outN_undefined`. They come from:

- `ub.poison`, `tensor.empty` and fresh allocations;
- an op that breaks the promise of its `nsw`, `nuw`, `exact`, `nnan`, `ninf` or `disjoint` flag;
- a shift by the width of the type or more;
- a conversion of a value that is out of range;
- an `affine.apply`, `affine.min`, `affine.max` or `affine.linearize_index` that overflows.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from irtool.interp.faults import SizeMismatch, Undefined, Unsupported
from irtool.interp.values.numerics import Array, DType, as_index
from irtool.ir.types import RankedType, Type

MAX_RANK = 32
"""NumPy broadcasts and iterates over no more dimensions than this."""


class Data:
    """Elements that never change, so values may share memory.

    `undefined` marks poison and uninitialized elements. It has the shape of `array`, or is None,
    as it usually is. In a body that runs for many points at once, a scalar is an array too.
    """

    __slots__ = ("array", "undefined")

    def __init__(self, array: Array, undefined: Array | None = None) -> None:
        self.array = array
        self.undefined = undefined

    @classmethod
    def marked(cls, array: Array, *marks: Array | None) -> Data:
        """`array`, undefined wherever one of `marks` is set. They broadcast to its shape."""
        mask = any_of(marks)
        if mask is None or not np.any(mask):
            return cls(array)
        return cls(array, np.broadcast_to(mask, array.shape))

    @classmethod
    def blank(cls, shape: Sequence[int], dtype: DType) -> Data:
        """Wholly undefined. It takes no memory."""
        return cls(np.broadcast_to(np.zeros((), dtype), shape), np.broadcast_to(True, shape))

    @classmethod
    def index(cls, number: int) -> Data:
        return cls(as_index(number))

    @property
    def shape(self) -> tuple[int, ...]:
        shape: tuple[int, ...] = self.array.shape
        return shape

    @property
    def mask(self) -> Array:
        """`undefined`, spelled out where it is None."""
        return np.broadcast_to(False, self.shape) if self.undefined is None else self.undefined

    def moved(self, move: Callable[[Array], Array]) -> Data:
        """The elements as `move` selects and arranges them."""
        array = move(self.array)
        if not isinstance(array, np.ndarray | np.generic):
            array = np.asarray(array, object)
        return Data(array) if self.undefined is None else Data.marked(array, move(self.undefined))

    def __getitem__(self, where: Any) -> Data:
        return self.moved(lambda array: np.asarray(array)[where])

    def reshaped(self, shape: Sequence[int]) -> Data:
        return self.moved(lambda array: np.reshape(array, shape))

    def transposed(self, order: Sequence[int]) -> Data:
        return self.moved(lambda array: np.transpose(array, order))

    def broadcast(self, shape: Sequence[int]) -> Data:
        if self.shape == shape:
            return self
        return self.moved(lambda array: np.broadcast_to(array, shape))

    def updated(self, where: Any, part: Data) -> Data:
        canvas = Canvas(self)
        canvas[where] = part
        return canvas.finish()

    def defined(self, role: str) -> Array:
        """The elements, for a use that makes an undefined one undefined behaviour."""
        if self.undefined is not None and np.any(self.undefined):
            raise Undefined(f"has a poison or uninitialized value as {role}")
        return self.array


class Canvas:
    """A copy of a value, to be written piece by piece."""

    def __init__(self, start: Data) -> None:
        self.array = np.array(start.array, order="C")
        self.shape = start.shape
        self.undefined = None if start.undefined is None else np.array(start.undefined, order="C")

    def __getitem__(self, where: Any) -> Data:
        return Data(self.array, self.undefined)[where].moved(np.copy)

    def __setitem__(self, where: Any, part: Data) -> None:
        self.array[where] = part.array[()]
        if part.undefined is not None and self.undefined is None:
            self.undefined = np.zeros(self.array.shape, bool)
        if self.undefined is not None:
            self.undefined[where] = False if part.undefined is None else part.undefined

    def finish(self) -> Data:
        return Data.marked(self.array, self.undefined)


def any_of(marks: Iterable[Array | None]) -> Array | None:
    union = None
    for mark in marks:
        if mark is not None:
            union = mark if union is None else union | mark
    return union


def joined(join: Callable[[list[Array]], Array], parts: Sequence[Data]) -> Data:
    """Several values as one, put together by `join`, such as `np.stack`."""
    array = join([part.array for part in parts])
    if all(part.undefined is None for part in parts):
        return Data(array)
    return Data.marked(array, join([part.mask for part in parts]))


def choose(condition: Array, if_true: Data, if_false: Data) -> Data:
    return joined(lambda pair: np.where(condition, *pair), [if_true, if_false])


def require_rank(rank: int) -> None:
    if rank > MAX_RANK:
        raise Unsupported(f"needs more than {MAX_RANK} dimensions")


def require_sizes(shape: Sequence[int]) -> None:
    if min(shape, default=0) < 0:
        raise Undefined(f"has a negative size: {min(shape)}")


def require_shape(found: Sequence[int], wanted: Sequence[int | None], what: str) -> None:
    if len(found) != len(wanted):
        raise Undefined(f"needs {what} to have rank {len(wanted)}, but it has {len(found)}")
    for axis, (size, other) in enumerate(zip(found, wanted, strict=True)):
        if other is not None and size != other:
            raise SizeMismatch(f"dimension {axis} of {what}", size, other)


def require_fit(shape: Sequence[int], type: Type, what: str = "its result") -> None:
    if isinstance(type, RankedType):
        require_shape(shape, type.shape, what)


def require_inside(indices: Sequence[Array], shape: Sequence[int]) -> None:
    for axis, (index, size) in enumerate(zip(indices, shape, strict=True)):
        outside = (index < 0) | (index >= size)
        if outside is not False and np.any(outside):
            first = int(np.asarray(index)[outside].flat[0])
            message = f"is out of bounds: index {first} in dimension {axis} of size {size}"
            raise Undefined(message, (size, max(int(np.max(index)) + 1, 2 * size)))

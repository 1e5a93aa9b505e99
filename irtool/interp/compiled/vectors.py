"""The ordinary case of the ops that tiled loops are made of, on short vectors of one dimension.

A vector stays a `Data`. Each rule gives a function of the machine and the operands, which raises
before it changes anything unless the case is ordinary.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np

from irtool.dialects import arith, vector
from irtool.dialects.arith.families import fastmath_flags
from irtool.interp.arrays.elementwise import KERNELS
from irtool.interp.compiled.scalars import is_plain
from irtool.interp.machine import ELEMENTS_PER_STEP, Machine, steps_for_array
from irtool.interp.values.data import Data
from irtool.interp.values.memory import Buffer
from irtool.interp.values.numerics import dtype_of
from irtool.ir.core import Operation
from irtool.ir.types import TensorType, Type, VectorType

_LARGEST_TENSOR = 1 << 16
"""A write copies its tensor, and only the machine counts memory."""


class Shortcut(NamedTuple):
    run: Callable[..., Data | None]
    steps: int
    """What the machine counts for the arrays that the op makes."""
    copied: int = 0
    """The elements of a tensor that it copies."""


def shortcut_for(op: Operation) -> Shortcut | None:
    types = [type for type in (*op.operand_types, *op.result_types) if isinstance(type, VectorType)]
    if not all(map(_lanes, types)):
        return None
    if isinstance(op, vector.Transfer):
        is_row = op.dims == [op.base.type.rank - 1] and op.base.type.element is types[0].element
        if not is_row or op.is_masked:
            return None
        return _write(op) if isinstance(op, vector.TransferWrite) else _read(op)
    if isinstance(op, vector.Broadcast):
        return _broadcast(op) if len(types) == 1 else None
    if isinstance(op, vector.Shuffle):
        return _shuffle(op) if min(op.mask) >= 0 else None
    # The observer of a run must see the comparisons.
    is_simple = len(op.results) == 1 and not isinstance(op, arith.CmpI | arith.CmpF)
    if is_simple and len(types) == len(op.operands) + 1 and not fastmath_flags(op):
        return _elementwise(op)
    return None


def _lanes(type: Type) -> int:
    """0 for a type that the rules do not take."""
    if not isinstance(type, VectorType) or type.rank != 1 or type.scalable:
        return 0
    lanes = type.shape[0] or 0
    return lanes if lanes < ELEMENTS_PER_STEP and is_plain(type.element) else 0


def _elementwise(op: Operation) -> Shortcut | None:
    if (entry := KERNELS.get(op)) is None:
        return None
    kernel = entry.kernel

    def run(m: Machine, *operands: Data) -> Data:
        arrays = [each.array for each in operands if each.undefined is None]
        result = kernel(m, op, *arrays) if len(arrays) == len(operands) else _unusual()
        return result if isinstance(result, Data) else Data(result)

    return Shortcut(run, steps_for_array(0))


def _unusual() -> NoReturn:
    raise ValueError


def _broadcast(op: vector.Broadcast) -> Shortcut:
    lanes, dtype = _lanes(op.result.type), dtype_of(op.result.type.element)

    def run(m: Machine, scalar: Any) -> Data:
        array = np.empty(lanes, dtype)
        array.fill(+scalar)
        return Data(array)

    return Shortcut(run, steps_for_array(lanes))


def _shuffle(op: vector.Shuffle) -> Shortcut:
    picks = np.array(op.mask)

    def run(m: Machine, a: Data, b: Data) -> Data:
        if a.undefined is not None or b.undefined is not None:
            _unusual()
        return Data(np.concatenate((a.array, b.array))[picks])

    return Shortcut(run, steps_for_array(len(picks)))


def _count(shape: Sequence[int], indices: Sequence[int], lanes: int, in_bounds: bool) -> int:
    """How many of the lanes lie inside."""
    for index, size in zip(indices, shape, strict=True):
        if not 0 <= index < size:
            _unusual()
    count = min(shape[-1] - indices[-1], lanes)
    return _unusual() if in_bounds and count < lanes else count


def _start(buffer: Buffer, indices: Sequence[int], count: int) -> int:
    """Where a run of `count` adjacent elements starts among those of the allocation."""
    start: int = buffer.position(indices)
    allocation, elements = buffer.allocation, buffer.allocation.elements
    is_adjacent = buffer.strides[-1] == 1 and not buffer.base and elements.dtype == buffer.dtype
    is_inside = 0 <= start <= len(elements) - count
    is_direct = allocation.needs_no_tracking and not buffer.width
    return start if is_adjacent and is_inside and is_direct else _unusual()


def _read(op: vector.Transfer) -> Shortcut:
    lanes, (in_bounds,) = _lanes(op.vector_type), op.in_bounds

    def run(m: Machine, base: Buffer | Data, *operands: Any) -> Data:
        indices = operands[:-1]
        count = _count(base.shape, indices, lanes, in_bounds)
        if isinstance(base, Data):
            row = (*indices[:-1], slice(indices[-1], indices[-1] + count))
            array, marks = base.array[row], None if base.undefined is None else base.undefined[row]
        else:
            start, size, marks = (
                _start(base, indices, count),
                base.dtype.itemsize,
                base.allocation.marks,
            )
            array = base.allocation.elements[start : start + count].copy()
            marks = None if marks is None else marks[start * size : (start + count) * size]
        if marks is not None and np.count_nonzero(marks):
            _unusual()
        if count < lanes:
            inside, array = array, np.empty(lanes, array.dtype)
            array[:count], array[count:] = inside, +operands[-1]
        return Data(array)

    return Shortcut(run, steps_for_array(lanes))


def _write(op: vector.TransferWrite) -> Shortcut | None:
    lanes, (in_bounds,), type = _lanes(op.vector_type), op.in_bounds, op.base.type

    def to_tensor(m: Machine, value: Data, base: Data, *indices: int) -> Data:
        count = _count(base.shape, indices, lanes, in_bounds)
        row = (*indices[:-1], slice(indices[-1], indices[-1] + count))
        return base.updated(row, value if count == lanes else value[:count])

    def to_memref(m: Machine, value: Data, base: Buffer, *indices: int) -> None:
        count = _count(base.shape, indices, lanes, in_bounds)
        start, size, allocation = _start(base, indices, count), base.dtype.itemsize, base.allocation
        if value.undefined is not None or allocation.read_only:
            _unusual()
        allocation.was_written = True
        allocation.elements[start : start + count] = value.array[:count]
        if allocation.marks is not None:
            allocation.marks[start * size : (start + count) * size] = 0

    if not isinstance(type, TensorType):
        return Shortcut(to_memref, steps_for_array(lanes))
    if not type.size or type.size > _LARGEST_TENSOR:
        return None
    return Shortcut(to_tensor, steps_for_array(lanes) + steps_for_array(type.size), type.size)

"""The order of all values of a type, and the greatest elements in that order."""

from __future__ import annotations

import numpy as np

from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array, is_integer, is_unsigned, to_bits
from irtool.ir.types import FloatType, Type


def sign_and_steps(floats: Array, element: FloatType) -> tuple[Array, Array]:
    """Whether each float is negative, and how many floats of its sign are nearer to zero."""
    bits = to_bits(np.asarray(floats), element).astype(np.uint64)
    if element.format.precision == 1:  # It holds only an exponent.
        return np.zeros(bits.shape, bool), bits.astype(np.int64)
    sign = np.uint64(element.format.sign_bit)
    return bits & sign != 0, (bits & ~sign).astype(np.int64)


def _keys(array: Array, element: Type) -> Array:
    """Integers in the same order. For floats that is the total order, with NaNs at the ends."""
    if isinstance(element, FloatType):
        is_negative, steps = sign_and_steps(array, element)
        return np.where(is_negative, ~steps, steps)
    if not is_integer(element):
        raise Unsupported(f"cannot order elements of type {element}")
    return to_bits(array, element) if is_unsigned(element) else array


def top_k(m: Machine, data: Data, element: Type, k: int, *, least: bool = False) -> list[Data]:
    """The values and their places along the last axis. Of equal ones, the first comes first."""
    if not data.shape or not 0 <= k <= data.shape[-1]:
        raise Undefined(f"cannot take {k} elements from the last dimension of {list(data.shape)}")
    m.reserve(data.shape, np.dtype(np.int64))
    keys = _keys(data.array, element)
    places = np.argsort(keys if least else ~keys, axis=-1, kind="stable")[..., :k]
    is_open = None if data.undefined is None else data.undefined.any(axis=-1, keepdims=True)
    results = np.take_along_axis(data.array, places, -1), places.astype(np.int32)
    return [Data.marked(result, is_open) for result in results]

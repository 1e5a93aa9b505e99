"""Tensors as rows of bits, which another shape or element type can divide up anew."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import numpy as np

from irtool.interp.faults import SizeMismatch, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.values.data import Data, require_shape
from irtool.interp.values.numerics import Array, dtype_of, from_bits, is_integer, to_bits
from irtool.ir.core import Value
from irtool.ir.types import FloatType, RankedType, Type, bit_width


def regrouped(m: Machine, source: Data, given: Type, shape: Sequence[int], wanted: Type) -> Data:
    """The bits of `source`, lowest first, as elements of type `wanted`."""
    m.reserve(shape, dtype_of(wanted))
    if given is wanted:
        if prod(shape) != prod(source.shape):
            raise SizeMismatch("the number of elements", prod(source.shape), prod(shape))
        return source.reshaped(shape)
    if not all(is_integer(each) or isinstance(each, FloatType) for each in (given, wanted)):
        raise Unsupported(f"cannot read the bits of {given} as {wanted}")
    old, new = bit_width(given), bit_width(wanted)
    if prod(shape) * new != prod(source.shape) * old:
        raise SizeMismatch("the number of bits", prod(source.shape) * old, prod(shape) * new)
    m.reserve([prod(shape), new], np.dtype(np.uint64))
    kind = object if max(old, new) > 64 else np.uint64
    words = np.asarray(to_bits(source.array, given)).astype(kind).reshape(-1, 1)
    bits = (words >> np.arange(old).astype(kind) & 1).reshape(-1, new)
    array = from_bits((bits << np.arange(new).astype(kind)).sum(1), wanted).reshape(shape)

    def spread(marks: Array) -> Array:
        return np.repeat(np.ravel(marks), old).reshape(-1, new).any(1).reshape(shape)

    return Data(array) if source.undefined is None else Data.marked(array, spread(source.undefined))


def sized(m: Machine, value: Value, dims: Sequence[Value]) -> Data:
    """The value of a tensor whose dynamic sizes are said to be `dims`."""
    data: Data = m[value]
    if isinstance(value.type, RankedType):
        require_shape(data.shape, m.shape(value.type, dims), "its operand")
    return data

"""The bits of numbers, and the same bits read as another type or shape."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import numpy as np

from irtool.interp.arrays.complex_numbers import from_parts, parts_of
from irtool.interp.faults import SizeMismatch, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.values.data import Data, joined, require_shape
from irtool.interp.values.numerics import Array, dtype_of, from_bits, is_integer, to_bits
from irtool.ir.core import Value
from irtool.ir.types import ComplexType, FloatType, IntegerType, RankedType, Type, bit_width


def reinterpret(m: Machine, a: Array, source: Type, target: Type) -> Data:
    """The same bits as another type. Those of a NaN are open, as any NaN stands for any other."""
    result = from_bits(to_bits(a, source), target)
    if source is target or is_integer(source):
        return Data(result)
    is_nan = np.isnan(a)
    return Data.marked(result, is_nan if np.any(is_nan) and m.nondeterminism.use() else None)


def as_bits(data: Data, element: Type) -> Data:
    """One row of zeros and ones, which starts with the lowest bit of the first element."""
    width, words = bit_width(element), np.ravel(to_bits(np.asarray(data.array), element))
    if width > 64:
        bits = (words[:, None] >> np.arange(width).astype(object) & 1).astype(np.uint8)
    else:
        octets = words.astype("<u8").view(np.uint8).reshape(-1, 8)
        bits = np.unpackbits(octets, axis=1, count=width, bitorder="little")
    return Data(bits.ravel(), None if data.undefined is None else np.repeat(data.undefined, width))


def of_bits(bits: Data, element: Type, shape: Sequence[int]) -> Data:
    """Undoes `as_bits`. An element is undefined if one of its bits is."""
    width = bit_width(element)
    rows = bits.reshaped([-1, width])
    if width > 64:
        words = (rows.array.astype(object) << np.arange(width).astype(object)).sum(1)
    else:
        padded = np.pad(rows.array, [(0, 0), (0, 64 - width)])
        words = np.packbits(padded, axis=1, bitorder="little").view("<u8").ravel()
    marks = None if rows.undefined is None else rows.undefined.any(1)
    return Data.marked(from_bits(words, element), marks).reshaped(shape)


def regrouped(m: Machine, source: Data, given: Type, shape: Sequence[int], wanted: Type) -> Data:
    """The bits of `source`, lowest first, as elements of type `wanted`."""
    m.reserve(shape, dtype_of(wanted))
    if given is wanted:
        if prod(shape) != prod(source.shape):
            raise SizeMismatch("the number of elements", prod(source.shape), prod(shape))
        return source.reshaped(shape)
    old, new = (each.element if isinstance(each, ComplexType) else each for each in (given, wanted))
    if not all(is_integer(each) or isinstance(each, FloatType) for each in (old, new)):
        raise Unsupported(f"cannot read the bits of {given} as {wanted}")
    count = prod(source.shape) * bit_width(given)
    if count != prod(shape) * bit_width(wanted):
        raise SizeMismatch("the number of bits", count, prod(shape) * bit_width(wanted))
    if old is not given:
        source = joined(lambda both: np.stack(both, -1), parts_of(given, source))
    is_same_width = bit_width(old) == bit_width(new)
    word = new if is_same_width else IntegerType(bit_width(old))
    cast = reinterpret(m, np.asarray(source.array), old, word)
    result = Data.marked(cast.array, cast.undefined, source.undefined)
    if not is_same_width:
        m.reserve([count], np.dtype(np.uint8))
        result = of_bits(as_bits(result, word), new, [-1])
    if new is wanted:
        return result.reshaped(shape)
    pairs = result.reshaped([*shape, 2])
    return from_parts(m, wanted, [pairs[..., 0], pairs[..., 1]])


def sized(m: Machine, value: Value, dims: Sequence[Value]) -> Data:
    """The value of a tensor whose dynamic sizes are said to be `dims`."""
    data: Data = m[value]
    if isinstance(value.type, RankedType):
        require_shape(data.shape, m.shape(value.type, dims), "its operand")
    return data

"""Attributes as values, and values as attributes."""

from __future__ import annotations

from math import prod

import numpy as np

from irtool.interp.faults import Unsupported
from irtool.interp.values.data import Data, require_rank
from irtool.interp.values.numerics import Array, dtype_of, from_bits, is_integer, to_bits
from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.elements import (
    DenseElementsAttr,
    DenseResourceAttr,
    SparseElementsAttr,
    element_bytes,
    pack_bits,
    unpack_bits,
)
from irtool.ir.types import FloatType, RankedType, TensorType, Type, VectorType, element_of


def static_shape(type: Type) -> tuple[int, ...]:
    """The shape of a value whose type says it all; () for a scalar."""
    if not isinstance(type, RankedType):
        dtype_of(type)
        return ()
    require_rank(type.rank)
    if not type.is_static or (isinstance(type, VectorType) and type.scalable):
        raise Unsupported(f"needs a value of type {type}, whose size is not known")
    return tuple(size or 0 for size in type.shape)


def blank(type: Type) -> Data:
    """A wholly undefined value of a type whose shape is static."""
    return Data.blank(static_shape(type), dtype_of(element_of(type)))


def data_of(attr: Attribute) -> Data:
    if isinstance(attr, IntegerAttr | FloatAttr):
        dtype_of(attr.type)
        bits = attr.unsigned if isinstance(attr, IntegerAttr) else attr.bits
        array = from_bits(np.asarray(bits, object), attr.type)
        return Data(array if array.dtype == object else array[()])
    if isinstance(attr, DenseElementsAttr):
        flat, shape = _decode(attr.data, attr.type.element), static_shape(attr.type)
        return Data(
            np.broadcast_to(flat.reshape(()), shape) if attr.is_splat else flat.reshape(shape)
        )
    if isinstance(attr, DenseResourceAttr):
        raw, shape = attr.resource.data, static_shape(attr.type)
        if raw is None or len(raw) != prod(shape) * element_bytes(attr.type.element):
            raise Unsupported(f"needs the resource '{attr.resource.name}', which the file lacks")
        return Data(_decode(raw, attr.type.element).reshape(shape))
    if isinstance(attr, SparseElementsAttr):
        array = np.zeros(static_shape(attr.type), dtype_of(attr.type.element))
        places = data_of(attr.indices).array.reshape(-1, max(attr.type.rank, 1))
        array[tuple(places.T)[: array.ndim]] = data_of(attr.values).array
        return Data(array)
    raise Unsupported("holds a constant that is not made of numbers")


def _decode(raw: bytes, element: Type) -> Array:
    dtype = dtype_of(element)
    if not is_integer(element):
        return np.frombuffer(raw, dtype)
    if element_bytes(element) == dtype.itemsize and not dtype.hasobject:
        return from_bits(np.frombuffer(raw, f"u{dtype.itemsize}"), element)
    return from_bits(np.array(unpack_bits(raw, element), object), element)


def attribute_of(array: Array, type: Type) -> Attribute:
    """A scalar as a number; anything shaped as dense elements, with the shape that it has."""
    if isinstance(type, FloatType):
        return FloatAttr(int(to_bits(array, type)), type)
    if is_integer(type):
        return IntegerAttr(int(array), type)
    element = element_of(type)
    shaped = type if isinstance(type, VectorType) else TensorType(array.shape, element)
    if is_integer(element):
        return DenseElementsAttr(
            shaped, pack_bits(to_bits(array, element).ravel().tolist(), element)
        )
    return DenseElementsAttr(shaped, array.tobytes())

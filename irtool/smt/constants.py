"""Attributes as values."""

from __future__ import annotations

from collections.abc import Hashable

from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.elements import DenseElementsAttr, DenseResourceAttr, SparseElementsAttr
from irtool.ir.types import FloatType, RankedType, Type, bit_width
from irtool.smt.logic import floats, integers
from irtool.smt.logic.terms import NoProof, all_equal, integer
from irtool.smt.values import (
    Point,
    Scalar,
    Tensor,
    flattened,
    is_integer,
    listed,
    select,
    splat,
    static_shape,
    unknown,
)

# Beyond this many elements, the solver knows only that equal data has equal elements.
_MOST_LISTED = 256


def value_of(attr: Attribute) -> Scalar | Tensor:
    type = getattr(attr, "type", None)
    if not isinstance(type, RankedType):
        return _scalar(attr)
    if not type.is_static or getattr(type, "scalable", None):
        raise NoProof(f"a constant of type {type} has no encoding")
    shape, zero = static_shape(type), _zero(type.element)
    if isinstance(attr, DenseElementsAttr):
        if attr.is_splat or not type.size:
            return splat(shape, _scalar(attr.element(0)) if type.size else zero)
        each = listed(shape, type.size, lambda number: _scalar(attr.element(number)))
        if type.size <= _MOST_LISTED:
            return each
        blob = _blob(attr.data, type)
        return Tensor(shape, lambda at: (each if _is_known(at) else blob).at(at))
    if isinstance(attr, DenseResourceAttr):
        return _blob(attr.resource.text or attr.resource, type)
    if isinstance(attr, SparseElementsAttr) and isinstance(attr.values, DenseElementsAttr):
        return _sparse(attr, attr.values, zero)
    raise NoProof(f"a constant of type {type} has no encoding")


def _is_known(point: Point) -> bool:
    return all(at.op == "constant" for at in point)


def _scalar(attr: Attribute) -> Scalar:
    if isinstance(attr, FloatAttr):
        return Scalar(floats.constant(attr.bits, attr.type))
    if isinstance(attr, IntegerAttr) and is_integer(attr.type):
        return Scalar(integers.wrap(attr.value, bit_width(attr.type)))
    raise NoProof("a constant is neither an integer nor a float")


def _zero(type: Type) -> Scalar:
    if isinstance(type, FloatType):
        return Scalar(floats.constant(0, type))
    if is_integer(type):
        return Scalar(integer(0))
    raise NoProof(f"a constant of type {type} has no encoding")


def _blob(data: Hashable, type: RankedType) -> Tensor:
    shape, name = static_shape(type), ("data", data, type.element)
    return Tensor(
        shape, lambda at: Scalar(unknown(name, type.element, point=(flattened(at, shape),)))
    )


def _sparse(attr: SparseElementsAttr, values: DenseElementsAttr, zero: Scalar) -> Tensor:
    rank = attr.type.rank
    if not rank > 0 or (attr.indices.type.size or 0) > _MOST_LISTED * rank:
        raise NoProof(f"a sparse constant of type {attr.type} has no encoding")
    places = [_scalar(each).term for each in attr.indices.elements()]

    def element(point: Point) -> Scalar:
        found = zero
        for row in range(len(places) // rank):
            is_here = all_equal(point, places[row * rank : (row + 1) * rank])
            found = select(is_here, _scalar(values.element(row)), found)
        return found

    return Tensor(static_shape(attr.type), element)

"""Ops whose elements are constants, or those of an operand."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any

from irtool.analysis.constants.scalars import uniform_element
from irtool.dialects.scalar_bodies import is_number
from irtool.dialects.stablehlo import comparisons, conversions, shapes, slicing
from irtool.dialects.stablehlo.bitwise import Not
from irtool.dialects.stablehlo.constants import Constant
from irtool.dialects.stablehlo.types import is_static_tensor
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.elements import DenseElementsAttr, element_bytes
from irtool.ir.traits import constant_of, is_bare
from irtool.ir.types import IntegerType, TensorType, bit_width
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import benefit, canonical

_MAX_ELEMENTS = 256
"""A larger constant is made only as a splat, since the op that gives it takes less room."""


def dense(value: Value) -> DenseElementsAttr | None:
    attr = constant_of(value)
    return attr if isinstance(attr, DenseElementsAttr) else None


@benefit(1)
@canonical
def fold_splat(op: shapes.Copies, build: Builder) -> Outcome:
    """An op that only copies elements of a splat constant gives a splat constant.

    Before: broadcast_in_dim(dense<1.0> : tensor<f32>) : tensor<4x8xf32>
    After:  dense<1.0> : tensor<4x8xf32>
    """
    attr, type = dense(op.source), op.result.type
    if attr is None or not attr.is_splat or not is_static_tensor(type) or not is_bare(op):
        return None
    return Constant.build(value=DenseElementsAttr(type, attr.data))


def _source_position(op: Any, at: Sequence[int]) -> Sequence[int]:
    shape = op.source.type.shape
    if isinstance(op, shapes.Transpose):
        return [at[op.permutation.index(dim)] for dim in range(len(at))]
    if isinstance(op, slicing.Slice):
        return [a + n * step for a, n, step in zip(op.starts, at, op.strides, strict=True)]
    if isinstance(op, shapes.Reverse):
        return [shape[dim] - 1 - n if dim in op.dimensions else n for dim, n in enumerate(at)]
    return [at[dim] % size for dim, size in zip(op.dimensions, shape, strict=True)]


def _bytes_at(attr: DenseElementsAttr, at: Sequence[int]) -> bytes:
    index, size = 0, element_bytes(attr.type.element)
    for n, extent in zip(at, attr.type.shape, strict=True):
        index = index * (extent or 0) + n
    return attr.data if attr.is_splat else attr.data[index * size : (index + 1) * size]


def _is_small(type: TensorType) -> bool:
    return is_static_tensor(type) and 0 < (type.size or 0) <= _MAX_ELEMENTS


@canonical
def fold_rearranged(
    op: shapes.Reshape | shapes.Transpose | shapes.Reverse | shapes.BroadcastInDim | slicing.Slice,
    build: Builder,
) -> Outcome:
    """A reshape, transpose, reverse, broadcast or slice of a constant is a constant.

    The result may have at most 256 elements, and no more than the source. A reshape may be larger
    if the constant has no other user.

    Before: reverse(dense<[1, 2, 3]>, dims = [0])
    After:  dense<[3, 2, 1]>
    """
    attr, type = dense(op.source), op.result.type
    if attr is None or not is_static_tensor(type) or not is_bare(op):
        return None
    if isinstance(op, shapes.Reshape):
        is_copy = len(op.source.users) > 1 and not _is_small(type)
        return None if is_copy else Constant.build(value=DenseElementsAttr(type, attr.data))
    if not _is_small(type) or (type.size or 0) > (attr.type.size or 0):
        return None
    places = product(*(range(size or 0) for size in type.shape))
    data = b"".join(_bytes_at(attr, _source_position(op, at)) for at in places)
    return Constant.build(value=DenseElementsAttr(type, data))


@canonical
def fold_concatenated(op: slicing.Concatenate, build: Builder) -> Outcome:
    """A concatenation of constants is a constant, if it has at most 256 elements.

    Before: concatenate(dense<[1, 2]>, dense<[3]>)
    After:  dense<[1, 2, 3]>
    """
    attrs, type = [attr for value in op.inputs if (attr := dense(value))], op.result.type
    if len(attrs) < len(op.inputs) or not _is_small(type) or not is_bare(op):
        return None
    rows = prod(size or 0 for size in type.shape[: op.dimension])
    parts = [attr.data * (attr.type.size or 0) if attr.is_splat else attr.data for attr in attrs]
    data = b"".join(
        part[len(part) // rows * row : len(part) // rows * (row + 1)]
        for row in range(rows)
        for part in parts
    )
    return Constant.build(value=DenseElementsAttr(type, data))


def same_as(op: Operation, value: Value[Any]) -> Value | None:
    """`value`, if it can stand for the result of `op`."""
    fits = value.type is op.results[0].type and is_bare(op)
    return value if fits and is_number(value.type.element) else None


@canonical
def drop_conversion(
    op: conversions.Convert | conversions.BitcastConvert, build: Builder
) -> Outcome:
    """A `convert` or `bitcast_convert` to the same type is removed.

    So is the conversion of an integer to an integer type that is at least as wide, and back.

    Before: convert(convert(%x : tensor<i8> to tensor<i32>) to tensor<i8>)
    After:  %x
    """
    if same := same_as(op, op.operand):
        return same
    inner = op.operand.producer
    if not isinstance(inner, conversions.Convert) or not isinstance(op, conversions.Convert):
        return None
    first, middle = (value.type.element for value in (inner.operand, op.operand))
    are_integers = isinstance(first, IntegerType) and isinstance(middle, IntegerType)
    is_exact = are_integers and bit_width(first) <= bit_width(middle)
    return same_as(op, inner.operand) if is_exact else None


@canonical
def decide_select(op: comparisons.Select, build: Builder) -> Outcome:
    """A `select` is one of its operands if both are the same or its predicate is a splat constant.

    If the predicate is negated, the operands are swapped instead.

    Before: select(true, %a, %b), select(not(%p), %a, %b)
    After:  %a, select(%p, %b, %a)
    """
    if op.on_true is op.on_false:
        return same_as(op, op.on_true)
    if isinstance(pred := uniform_element(op.pred), IntegerAttr):
        return same_as(op, op.on_true if pred.value else op.on_false)
    if isinstance(negation := op.pred.producer, Not) and negation.operand.type is op.pred.type:
        build.set_operands(op, [negation.operand, op.on_false, op.on_true])
        return True
    return None


@canonical
def compare_with_itself(op: comparisons.Compare, build: Builder) -> Outcome:
    """A comparison of an integer tensor with itself is a constant.

    Before: compare(LE, %x, %x)
    After:  dense<true>
    """
    type: Any = op.result.type
    if op.lhs is not op.rhs or not isinstance(op.lhs.type.element, IntegerType):
        return None
    if not is_static_tensor(type):
        return None
    holds = IntegerAttr(int(op.direction in ("EQ", "LE", "GE")), type.element)
    return Constant.build(value=DenseElementsAttr.splat(type, holds))

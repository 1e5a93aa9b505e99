"""Sizes and indices that are operands, but turn out to be constants."""

from __future__ import annotations

from typing import Any

from irtool.analysis.sizes import size_of
from irtool.dialects.scalar_ops import is_unsigned
from irtool.dialects.stablehlo import padding, shapes, slicing
from irtool.dialects.stablehlo.constants import Constant
from irtool.dialects.stablehlo.types import is_static_tensor
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.sizes import Extent
from irtool.ir.traits import is_bare
from irtool.ir.types import I32
from irtool.passes.canonicalize.stablehlo.elements import dense
from irtool.passes.canonicalize.stablehlo.shapes import slice_at
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import checked


def _numbers(value: Value[Any]) -> list[int] | None:
    if (attr := dense(value)) is None:
        return None
    numbers = [each for each in attr.elements() if isinstance(each, IntegerAttr)]
    return [each.unsigned if is_unsigned(each.type) else each.signed for each in numbers]


@canonical
def fold_size(op: shapes.GetDimensionSize, build: Builder) -> Outcome:
    """A `get_dimension_size` of a static dimension is a constant.

    Otherwise it asks the earliest tensor that is known to have this size.

    Before: get_dimension_size(%x : tensor<4x?xf32>, dim = 0)
    After:  dense<4>
    """
    size = size_of(op.source, op.dimension)
    if isinstance(size, int) and size < 1 << 31:
        return Constant.build(value=DenseElementsAttr.splat(op.result.type, IntegerAttr(size, I32)))
    if isinstance(size, Extent) and size.shaped is not op.source:
        return shapes.GetDimensionSize.build(
            source=size.shaped, dimension=size.dim, result=op.result.type
        )
    return None


@canonical
def fix_slice_start(op: slicing.DynamicSlice, build: Builder) -> Outcome:
    """A `dynamic_slice` with constant starts becomes a `slice`.

    The starts are clamped, as the op would clamp them. The start of a dimension that is taken whole
    need not be a constant.

    Before: dynamic_slice(%x : tensor<8xf32>, 6, sizes = [4])
    After:  slice(%x [4:8])
    """
    if not (is_static_tensor(op.source.type) and is_static_tensor(op.result.type) and is_bare(op)):
        return None
    starts = []
    for value, extent, size in zip(op.starts, op.source.type.shape, op.sizes, strict=True):
        last = (extent or 0) - size
        if (numbers := _numbers(value) if last else [0]) is None:
            return None
        starts.append(min(max(numbers[0], 0), last))
    return slice_at(op.source, starts, [1] * len(starts), op.result.type)


def _static_twin(op: Any, lists: list[list[int]]) -> Operation | None:
    type = op.result.type
    if isinstance(op, slicing.RealDynamicSlice):
        fields = dict(zip(("starts", "limits", "strides"), lists, strict=True))
        return slicing.Slice.build(source=op.source, result=type, **fields)
    if isinstance(op, padding.DynamicPad):
        fields = dict(zip(("low", "high", "interior"), lists, strict=True))
        return padding.Pad.build(source=op.source, fill=op.fill, result=type, **fields)
    if tuple(lists[0]) != type.shape:
        return None
    if isinstance(op, shapes.DynamicIota):
        return shapes.Iota.build(dimension=op.dimension, result=type)
    if not op.source.type.is_static:
        return None
    if isinstance(op, shapes.DynamicReshape):
        return shapes.Reshape.build(source=op.source, result=type)
    return shapes.BroadcastInDim.build(source=op.source, dimensions=op.dimensions, result=type)


@canonical
def fix_sizes(
    op: shapes.DynamicIota
    | shapes.DynamicReshape
    | shapes.DynamicBroadcastInDim
    | slicing.RealDynamicSlice
    | padding.DynamicPad,
    build: Builder,
) -> Outcome:
    """A dynamic iota, reshape, broadcast, slice or pad with constant sizes becomes the static op.

    Its result type must be static already.

    Before: dynamic_reshape(%x, dense<[3, 4]>) : tensor<3x4xf32>
    After:  reshape(%x) : tensor<3x4xf32>
    """
    count = 3 if isinstance(op, slicing.RealDynamicSlice | padding.DynamicPad) else 1
    lists = [each for value in op.operands[-count:] if (each := _numbers(value)) is not None]
    if len(lists) < count or not is_static_tensor(op.result.type) or not is_bare(op):
        return None
    if any(abs(number) >= 1 << 62 for numbers in lists for number in numbers):
        return None
    twin = _static_twin(op, lists)
    return twin and checked(build, twin)

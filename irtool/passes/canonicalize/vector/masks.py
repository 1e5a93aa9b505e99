"""Masks whose sizes are known, and parts of masks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from irtool.analysis.constants.scalars import uniform_scalar
from irtool.dialects import arith, vector
from irtool.dialects.vector.rules import UNIT, Extent, extents
from irtool.ir.core import Operation, Value
from irtool.ir.traits import constant_int
from irtool.ir.types import Type, VectorType
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical

# A larger multiple of `vector.vscale` might wrap around.
_MAX_MULTIPLE = 1 << 20


class _Bound(NamedTuple):
    """How far a mask is true along one dimension."""

    known: int | None
    """Between 0 and the size in the type. Of a scalable dimension it is none or all."""
    given: int | Value


def _count(size: int | Value, extent: Extent) -> int | None:
    if isinstance(size, int):
        return size
    if (number := constant_int(size)) is not None:
        return 0 if number <= 0 else None if extent.is_scalable else min(number, extent.size)
    scale, factor = size, 1
    if isinstance(product := size.producer, arith.MulI):
        scale, factor = product.lhs, constant_int(product.rhs) or 0
    is_all = isinstance(scale.producer, vector.VScale) and extent.size <= factor <= _MAX_MULTIPLE
    return extent.size if is_all else None


def _bounds(mask: Value) -> list[_Bound] | None:
    if not isinstance(op := mask.producer, vector.LeadingMask):
        return None
    pairs = zip(op.sizes, extents(mask.type) or [UNIT], strict=True)
    return [_Bound(_count(size, extent), size) for size, extent in pairs]


def _uniform(bounds: Sequence[_Bound], type: Type) -> bool | None:
    counts = [bound.known for bound in bounds]
    if 0 in counts:
        return False
    return True if counts == [dim.size for dim in extents(type) or [UNIT]] else None


def uniform_bit(mask: Value | None) -> bool | None:
    """The bit that a mask has everywhere, if it has one. An absent mask counts as all true."""
    if mask is None:
        return True
    if bounds := _bounds(mask):
        return _uniform(bounds, mask.type)
    number = uniform_scalar(mask)
    return None if number is None else bool(number.value)


def _mask(build: Builder, bounds: Sequence[_Bound], type: Type) -> Operation | None:
    if (bit := _uniform(bounds, type)) is not None:
        return arith.Constant.number(bit, type)
    if not isinstance(type, VectorType):
        return None
    counts = [bound.known for bound in bounds]
    if None not in counts:
        return vector.ConstantMask.build(mask_dim_sizes=counts, result=type)
    sizes = [arith.index_value(build, bound.given) for bound in bounds]
    return vector.CreateMask.build(bounds=sizes, result=type)


@canonical
def fold_mask(op: vector.LeadingMask, build: Builder) -> Outcome:
    """A `create_mask` with known sizes becomes a `constant_mask`.

    A mask that is all true or all false becomes a constant.

    Before: create_mask %c3 : vector<8xi1>
    After:  constant_mask [3] : vector<8xi1>
    """
    bounds, type = _bounds(op.result) or [], op.result.type
    is_known = bool(op.operands) and all(bound.known is not None for bound in bounds)
    return _mask(build, bounds, type) if is_known or uniform_bit(op.result) is not None else None


@canonical
def extract_from_mask(op: vector.Extract, build: Builder) -> Outcome:
    """An `extract` from a mask is a smaller mask, or a constant.

    The position must be known to lie inside the true part, or outside it.

    Before: extract (create_mask %c3, %n : vector<4x8xi1>)[1]
    After:  create_mask %n : vector<8xi1>
    """
    if (bounds := _bounds(op.source)) is None or not op.position:
        return None
    is_inside = True
    for index, (count, _), extent in zip(
        op.position, bounds, extents(op.source.type), strict=False
    ):
        if count is not None and isinstance(index, int) and index >= count:
            return arith.Constant.number(0, op.result.type)
        is_inside &= count is not None and (isinstance(index, int) or count == extent.size)
    rest = bounds[len(op.position) :] or [_Bound(1, 1)]
    return _mask(build, rest, op.result.type) if is_inside else None


@canonical
def slice_mask(op: vector.ExtractStridedSlice, build: Builder) -> Outcome:
    """A strided slice of a mask is a mask.

    Along a dimension where the size of the true part is unknown, the offset must be 0.

    Before: extract_strided_slice (constant_mask [5]) {offsets = [2], sizes = [4]}
    After:  constant_mask [3] : vector<4xi1>
    """
    if (bounds := _bounds(op.source)) is None:
        return None
    for dim, (offset, size) in enumerate(zip(op.offsets, op.sizes, strict=True)):
        count, given = bounds[dim]
        if count is None and offset:
            return None
        if count is not None:
            count = min(max(count - offset, 0), size)
            bounds[dim] = _Bound(count, count if offset else given)
    return _mask(build, bounds, op.result.type)


@canonical
def transpose_mask(op: vector.Transpose, build: Builder) -> Outcome:
    """A transpose of a mask is a mask with its sizes reordered.

    Before: transpose(create_mask %m, %n, [1, 0])
    After:  create_mask %n, %m
    """
    if (bounds := _bounds(op.source)) is None or not op.permutation:
        return None
    return _mask(build, [bounds[dim] for dim in op.permutation], op.result.type)


@canonical
def reshape_mask(op: vector.ShapeCast, build: Builder) -> Outcome:
    """A `shape_cast` of a mask is a mask, if it only adds or drops dimensions of size 1.

    The mask must be known to be true along its dimensions of size 1.

    Before: shape_cast(create_mask %c1, %n : vector<1x8xi1>) : vector<8xi1>
    After:  create_mask %n : vector<8xi1>
    """
    if (bounds := _bounds(op.source)) is None:
        return None
    pairs = list(zip(bounds, extents(op.source.type) or [UNIT], strict=True))
    kept, dims = [pair for pair in pairs if pair[1] != UNIT], extents(op.result.type) or [UNIT]
    if any(bound.known != 1 for bound, dim in pairs if dim == UNIT):
        return None
    if [dim for _, dim in kept] != [dim for dim in dims if dim != UNIT]:
        return None
    return _mask(
        build, [_Bound(1, 1) if d == UNIT else kept.pop(0)[0] for d in dims], op.result.type
    )


@canonical
def drop_masking(op: vector.Mask, build: Builder) -> Outcome:
    """A `vector.mask` whose mask is all true is replaced by the op inside it.

    One with no op inside is replaced by what it yields, or by an `arith.select` if it has a
    pass-through value.

    Before: mask dense<true> { reduction <add>, %v }
    After:  reduction <add>, %v
    """
    masked, values = op.masked, op.body.entry.terminator.operands
    if uniform_bit(op.mask) is True and isinstance(masked, vector.Maskable | None):
        if masked is not None:
            build.move(masked)
        return values
    if masked is not None:
        return None
    if op.passthru is None:
        return values
    if not op.has_mask_of_result:
        return None
    return arith.Select.build(condition=op.mask, true_value=values[0], false_value=op.passthru)

"""Where the size of a dimension comes from, as far as that takes no arithmetic."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from irtool.dialects import arith, bufferization, memref, tensor
from irtool.dialects.shaped.access import DimQuery, ShapeCast
from irtool.dialects.shaped.reassociation import Collapsing, Expanding
from irtool.dialects.shaped.rules import mixed_shape
from irtool.ir.core import Operation, Value
from irtool.ir.interfaces import DestinationStyle
from irtool.ir.traits import Elementwise, constant_int
from irtool.ir.types import I1, RankedType

# Without a limit, asking at each link of a long chain would take quadratic time.
_MAX_STEPS = 32

_KEEPS_SHAPE = (
    ShapeCast,
    memref.MemorySpaceCast,
    memref.AssumeAlignment,
    bufferization.ToTensor,
    bufferization.ToBuffer,
    bufferization.Clone,
)
_LISTS_SIZES = (
    tensor.Empty | tensor.Splat | tensor.Generate | memref.Allocation | memref.ReinterpretCast
)


class Extent(NamedTuple):
    """The size of dimension `dim` of `shaped`."""

    shaped: Value[Any]
    dim: int


Size = int | Value | Extent


def size_of(shaped: Value[Any], dim: int) -> Size:
    """A number, an index value, or the earliest dimension that has this size."""
    start = extent = Extent(shaped, dim)
    for _ in range(_MAX_STEPS):
        size: int | None = extent.shaped.type.shape[extent.dim]
        if size is not None:
            return size
        earlier = _from_operands(*extent)
        if earlier is None:
            return extent
        if not isinstance(earlier, Extent):
            return earlier
        if not isinstance(earlier.shaped.type, RankedType):
            return extent
        extent = earlier
    return start


def same_size(left: Size, right: Size) -> bool:
    """Whether the two are proved equal. They may be any entries of index lists."""
    return left == right or _normal(left) == _normal(right)


def same_sizes(left: Sequence[Size], right: Sequence[Size]) -> bool:
    return len(left) == len(right) and all(map(same_size, left, right))


def extents(shaped: Value[Any]) -> list[Size]:
    return [Extent(shaped, dim) for dim in range(shaped.type.rank)]


def _normal(size: Size) -> Size:
    if isinstance(size, Value) and isinstance(query := size.producer, DimQuery):
        size = size if (dim := query.dimension) is None else Extent(query.source, dim)
    if isinstance(size, Extent):
        size = size_of(*size)
    if not isinstance(size, Value):
        return size
    if isinstance(query := size.producer, DimQuery) and (dim := query.dimension) is not None:
        return size_of(query.source, dim)
    return size if (number := constant_int(size)) is None else number


def _from_operands(result: Value[Any], dim: int) -> Size | None:
    op = result.producer
    if op is None:
        return None
    if isinstance(op, _KEEPS_SHAPE):
        source = op.operands[0].type
        is_alike = isinstance(source, RankedType) and source.rank == result.type.rank
        return Extent(op.operands[0], dim) if is_alike else None
    if isinstance(op, DestinationStyle):
        return Extent(op.inits[result.index], dim)
    if isinstance(op, arith.Select) and op.condition.type is I1:
        return None  # It picks one whole value, and the other may have other sizes.
    if isinstance(op, Elementwise):
        return next((Extent(v, dim) for v in op.operands if isinstance(v.type, RankedType)), None)
    if (sizes := _listed_sizes(op)) is not None:
        return sizes[dim]
    return _rearranged(op, dim)


def _listed_sizes(op: Operation) -> Sequence[Size] | None:
    if isinstance(op, _LISTS_SIZES):
        return op.sizes
    if isinstance(op, tensor.ExtractSlice | memref.Subview):
        dropped = op.dropped_dims
        return [size for dim, size in enumerate(op.sizes) if dim not in dropped]
    if isinstance(op, Expanding):
        return op.output_shape
    if isinstance(op, bufferization.AllocTensor) and op.copy is not None:
        return extents(op.copy)
    if isinstance(op, memref.View | bufferization.AllocTensor):
        result: Value[Any] = op.result
        return mixed_shape(result.type, op.dynamic_sizes)
    return None


def _rearranged(op: Operation, dim: int) -> Size | None:
    if isinstance(op, memref.Transpose):
        return Extent(op.source, op.order[dim])
    if isinstance(op, tensor.Concat) and dim != op.dim:
        return Extent(op.inputs[0], dim)
    if isinstance(op, tensor.Pad) and op.low[dim] == op.high[dim] == 0:
        return Extent(op.source, dim)
    if isinstance(op, Collapsing):
        wide = [each for each in op.reassociation[dim] if op.expanded_type.shape[each] != 1]
        return Extent(op.source, wide[0]) if len(wide) == 1 else None
    return None

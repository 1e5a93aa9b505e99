"""Where the size of a dimension comes from, as far as that takes no arithmetic."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects.shaped.access import DimQuery
from irtool.ir.core import Value
from irtool.ir.interfaces import DestinationStyle
from irtool.ir.sizes import Extent, Formula, HasResultSizes, Size
from irtool.ir.traits import Elementwise, constant_int
from irtool.ir.types import RankedType

# Without a limit, asking at each link of a long chain would take quadratic time.
_MAX_STEPS = 32


def stated_size(result: Value[Any], dim: int) -> Size | Formula | None:
    """The size of a dimension of the ranked `result`, in terms of the operands of its op."""
    op = result.producer
    if isinstance(op, HasResultSizes):
        sizes = op.result_sizes(result)
        return None if sizes is None else sizes[dim]
    if isinstance(op, DestinationStyle):
        return Extent(op.inits[result.index], dim)
    if isinstance(op, Elementwise):
        return next((Extent(v, dim) for v in op.operands if isinstance(v.type, RankedType)), None)
    return None


def size_of(shaped: Value[Any], dim: int) -> Size:
    """A number, an index value, or the earliest dimension that has this size."""
    start = extent = Extent(shaped, dim)
    for _ in range(_MAX_STEPS):
        size: int | None = extent.shaped.type.shape[extent.dim]
        if size is not None:
            return size
        earlier = stated_size(*extent)
        if earlier is None or isinstance(earlier, Formula):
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

"""Questions about a shape are answered from its source; constant sizes go into types."""

from __future__ import annotations

from typing import Any

from irtool.analysis.sizes import size_of
from irtool.dialects import bufferization, memref, tensor
from irtool.dialects.shaped.access import DimQuery
from irtool.dialects.shaped.rules import mixed_shape, static_shape
from irtool.ir.core import Value
from irtool.ir.sizes import Extent
from irtool.ir.types import INDEX, RankedType, TensorType
from irtool.passes.canonicalize.constants import number
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import revised
from irtool.transforms.index import with_constants

_Sized = (
    tensor.Empty
    | tensor.Splat
    | tensor.Generate
    | memref.Allocation
    | memref.View
    | bufferization.AllocTensor
)


@canonical
def resolve_dim(op: DimQuery, build: Builder) -> Outcome:
    if (dim := op.dimension) is None:
        return None
    size = size_of(op.source, dim)
    if not isinstance(size, Extent):
        return number(build, size, INDEX) if isinstance(size, int) else size
    if size.shaped is op.source:
        return None
    kind = tensor.Dim if isinstance(size.shaped.type, TensorType) else memref.Dim
    index = op.index if size.dim == dim else number(build, size.dim, INDEX)
    return kind.build(source=size.shaped, index=index)


@canonical
def resolve_rank(op: tensor.Rank | memref.Rank, build: Builder) -> Outcome:
    type = op.operands[0].type
    return number(build, type.rank, INDEX) if isinstance(type, RankedType) else None


@canonical
def make_sizes_static(op: _Sized, build: Builder) -> Outcome:
    if not (given := op.dynamic_sizes) or with_constants(given, 0) == given:
        return None
    result: Value[Any] = op.results[0]
    sizes = with_constants(mixed_shape(result.type, given), 0)
    type = result.type.with_shape(static_shape(sizes))
    return revised(build, op, dynamic_sizes=[s for s in sizes if isinstance(s, Value)], result=type)

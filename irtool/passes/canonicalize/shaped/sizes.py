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
    """A `dim` becomes a constant, an operand of an earlier op, or the `dim` of an earlier value.

    Its index must be a constant. The search looks back through at most 32 ops.

    Before: tensor.dim(tensor.empty(%n) : tensor<?xf32>, 0)
    After:  %n
    """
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
    """The `rank` of a ranked tensor or memref is a constant.

    Before: tensor.rank %t : tensor<?x?xf32>
    After:  2
    """
    type = op.operands[0].type
    return number(build, type.rank, INDEX) if isinstance(type, RankedType) else None


@canonical
def make_sizes_static(op: _Sized, build: Builder) -> Outcome:
    """An op that makes a tensor or memref moves its constant sizes into its type.

    A negative size stays an operand.

    Before: tensor.empty(%c8) : tensor<?xf32>
    After:  tensor.cast(tensor.empty() : tensor<8xf32> to tensor<?xf32>)
    """
    if not (given := op.dynamic_sizes) or with_constants(given, 0) == given:
        return None
    result: Value[Any] = op.results[0]
    sizes = with_constants(mixed_shape(result.type, given), 0)
    type = result.type.with_shape(static_shape(sizes))
    return revised(build, op, dynamic_sizes=[s for s in sizes if isinstance(s, Value)], result=type)

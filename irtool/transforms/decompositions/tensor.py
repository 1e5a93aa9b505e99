"""`tensor.gather` and `tensor.scatter` as loops over elements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects import arith, tensor
from irtool.ir.core import Block, Region, Value
from irtool.ir.types import INDEX
from irtool.rewrite import Builder
from irtool.rewrite.decomposition import DECOMPOSITIONS
from irtool.transforms.index import sizes_of
from irtool.transforms.loops import Range, Values, for_nest


def _extract(build: Builder, source: Value, at: Values) -> Value:
    return build.insert(tensor.Extract.build(tensor=source, indices=at)).result


def _place(
    build: Builder, at: Values, indices: Value[Any], dims: Sequence[int], rank: int
) -> Values:
    """Where the element of the slices `at` lies in the whole tensor, which has `rank`."""
    batch = indices.type.rank - 1
    place = list(at[batch:])
    if len(place) == rank:
        place = [index for dim, index in enumerate(place) if dim not in dims]
    for column, dim in enumerate(dims):
        index = _extract(build, indices, [*at[:batch], arith.index_value(build, column)])
        if index.type is not INDEX:
            # No index is negative, and an i1 counts to 1.
            index = build.insert(arith.IndexCastUI([index], [INDEX])).results[0]
        place.insert(dim, index)
    return place


@DECOMPOSITIONS.register(tensor.Gather)
def _gather(op: tensor.Gather, build: Builder, source: Value[Any], indices: Value) -> list[Value]:
    type, dims = op.result.type, op.gather_dims
    kept = [size for dim, size in enumerate(sizes_of(build, source)) if dim not in dims]
    sizes = [size for size in (*sizes_of(build, indices), *kept) if isinstance(size, Value)]
    body = Block([INDEX] * type.rank)
    inside = build.at_end(body)
    at = _place(inside, body.args, indices, dims, source.type.rank)
    inside.insert(tensor.Yield([_extract(inside, source, at)]))
    generate = tensor.Generate.build(dynamic_sizes=sizes, body=Region([body]), result=type)
    return [build.insert(generate).result]


@DECOMPOSITIONS.register(tensor.Scatter)
def _scatter(
    op: tensor.Scatter, build: Builder, source: Value, dest: Value[Any], indices: Value
) -> Values:
    def body(inside: Builder, at: Values, carried: Values) -> Values:
        place = _place(inside, at, indices, op.scatter_dims, dest.type.rank)
        scalar = _extract(inside, source, at)
        insert = tensor.Insert.build(scalar=scalar, dest=carried[0], indices=place)
        return inside.insert(insert).results

    return for_nest(build, [Range(0, size) for size in sizes_of(build, source)], body, [dest])

"""`linalg.pack` and `linalg.unpack` as a reshape and a transpose."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects import arith, linalg
from irtool.ir.core import Operation, Value
from irtool.rewrite import Builder
from irtool.rewrite.decomposition import DECOMPOSITIONS
from irtool.transforms.editing import cast_to
from irtool.transforms.index import compute, sizes_of
from irtool.transforms.reshapes import Groups, collapse, empty, expand, is_plain, padded
from irtool.transforms.slices import Box


def _layout(op: linalg.Relayout) -> tuple[list[int], Groups]:
    """The packed dimensions in the order of the plain ones, and which of those make up each."""
    order: list[int] = []
    rank, groups = op.plain_type.rank, []
    for dim in range(rank):
        start = len(order)
        order.append(op.outer_order.index(dim))
        if dim in op.inner_dims_pos:
            order.append(rank + op.inner_dims_pos.index(dim))
        groups.append(range(start, len(order)))
    return order, groups


def _is_simple(op: Operation) -> bool:
    source, dest = op.operands[:2]
    types: list[Any] = [source.type, dest.type]
    return types[0].element is types[1].element and all(map(is_plain, types))


def _transposed(build: Builder, value: Value, init: Value, order: Sequence[int]) -> Value:
    op = linalg.Transpose.build(input=value, init=init, permutation=order)
    return build.insert(op).results[0]


@DECOMPOSITIONS.register(linalg.Pack)
def _pack(
    op: linalg.Pack, build: Builder, source: Value[Any], dest: Value[Any], *rest: Value
) -> list[Value] | None:
    if not _is_simple(op):
        return None
    order, groups = _layout(op)
    packed = sizes_of(build, dest)
    sizes = [packed[dim] for dim in order]
    covered = [
        compute(build, arith.MulI, sizes[group[0]], sizes[group[1]])
        if len(group) > 1
        else sizes[group[0]]
        for group in groups
    ]
    type = source.type.with_shape([size if isinstance(size, int) else None for size in covered])
    if op.padding_value is not None:
        high = [
            compute(build, arith.SubI, total, size) if len(group) > 1 else 0
            for total, size, group in zip(covered, sizes_of(build, source), groups, strict=True)
        ]
        shape = [
            size + extra if size is not None and isinstance(extra, int) else None
            for size, extra in zip(source.type.shape, high, strict=True)
        ]
        source = padded(build, source, [0] * type.rank, high, rest[0], tuple(shape))
    if (whole := cast_to(build, source, type)) is None:
        return None
    back = [order.index(dim) for dim in range(len(order))]
    return [_transposed(build, expand(build, whole, groups, sizes), dest, back)]


@DECOMPOSITIONS.register(linalg.Unpack)
def _unpack(
    op: linalg.Unpack, build: Builder, source: Value[Any], dest: Value[Any], *_: Value
) -> list[Value] | None:
    if not _is_simple(op):
        return None
    order, groups = _layout(op)
    sizes = sizes_of(build, source)
    init = empty(build, [sizes[dim] for dim in order], source.type.element)
    whole = collapse(build, _transposed(build, source, init, order), groups)
    part = Box.whole(sizes_of(build, dest)).extract(whole, build).result
    return [*build.insert(linalg.Copy.build(inputs=[part], inits=[dest])).results]

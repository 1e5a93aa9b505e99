"""Ops that merge and split dimensions. Each keeps its elements in row-major order."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import prod
from typing import Any

from irtool.analysis.sizes import same_sizes, size_of
from irtool.dialects import memref, tensor
from irtool.dialects.memref import layouts
from irtool.dialects.shaped.reassociation import Collapsing, Expanding, Regrouping
from irtool.dialects.shaped.rules import follows_from, static_shape
from irtool.ir.core import Value
from irtool.ir.sizes import Extent, extents
from irtool.ir.types import MemRefType, Shape, Type
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import cast_to, checked, revised, strip_cast
from irtool.transforms.index import with_constants

Cut = tuple[int, int]
"""So many leading dimensions of one shape hold as many elements as so many of another."""


@canonical
def drop_idle_regrouping(op: Regrouping, build: Builder) -> Outcome:
    """A `collapse_shape` or `expand_shape` that does not change the type is removed.

    Before: tensor.collapse_shape %t [[0], [1]] : tensor<4x8xf32> into tensor<4x8xf32>
    After:  %t
    """
    return op.source if op.source.type is op.result.type else None


@canonical
def merge_regroupings(op: Regrouping, build: Builder) -> Outcome:
    """Any two of `collapse_shape` and `expand_shape` in a row become one such op, a cast, or none.

    Each dimension of the shape with the lower rank must be known to match a group of dimensions of
    the other.

    Before: %flat = tensor.collapse_shape %t : tensor<2x3x4xf32> into tensor<24xf32>
            tensor.expand_shape %flat into tensor<6x4xf32>
    After:  tensor.collapse_shape %t [[0, 1], [2]] into tensor<6x4xf32>
    """
    inner = op.source.producer
    if not isinstance(inner, Regrouping):
        return None
    source, result = inner.source, op.result
    before, after = source.type.shape, result.type.shape
    if same_sizes(extents(source), extents(result)):
        return _retyped(source, result.type, build)
    second = dict(_cuts(op))
    shared = [(first, second[middle]) for first, middle in _cuts(inner) if middle in second]
    for inside in ([], shared):
        cuts = [(0, 0), *inside, (len(before), len(after))]
        if len(before) >= len(after):
            groups = _match(before, after, cuts)
        else:
            groups = _match(after, before, [(b, a) for a, b in cuts])
        if groups is not None and (merged := _regroup(source, groups, result, build)):
            return merged
    return None


def _cuts(op: Regrouping) -> list[Cut]:
    """Those between the groups, from the source to the result."""
    ends = enumerate((group[-1] + 1 for group in op.reassociation[:-1]), 1)
    return [(few, many) if isinstance(op, Expanding) else (many, few) for few, many in ends]


def _match(fine: Shape, coarse: Shape, cuts: Sequence[Cut]) -> list[range] | None:
    """The dimensions of `fine` that make up each of `coarse`."""
    if not coarse:
        return []
    counts = []
    for (start, first), (end, last) in pairwise(cuts):
        if (found := _group_lengths(fine[start:end], coarse[first:last])) is None:
            return None
        counts += found
    return [range(*ends) for ends in pairwise(accumulate(counts, initial=0))]


def _group_lengths(fine: Shape, coarse: Shape) -> list[int] | None:
    """Both hold equally many elements, so one group may be just what the others leave."""
    if not coarse or coarse.count(None) > 1 or (0 in coarse and len(coarse) > 1):
        return None
    rest = coarse.index(None) if None in coarse else len(coarse) - 1
    front = _leading_groups(fine, coarse[:rest])
    back = _leading_groups(fine[::-1], coarse[:rest:-1])
    if front is None or back is None or (left := len(fine) - sum(front) - sum(back)) < 1:
        return None
    return [*front, left, *back[::-1]]


def _leading_groups(fine: Shape, wanted: Shape) -> list[int] | None:
    counts, sizes = [], iter(fine)
    for target in wanted:
        count, product = 0, 1
        while not count or product != target:
            if not (size := next(sizes, None)):
                return None
            count, product = count + 1, product * size
        counts.append(count)
    return counts


def _regroup(
    source: Value[Any], groups: list[range], result: Value[Any], build: Builder
) -> Value | None:
    type = result.type
    if source.type.rank == type.rank:
        return _retyped(source, type, build)
    dialect = memref if isinstance(type, MemRefType) else tensor
    fields = {"source": source, "reassociation": groups, "result": type}
    if source.type.rank > type.rank:
        merged = checked(build, dialect.CollapseShape.build(**fields))
    else:
        sizes = [size_of(result, dim) for dim in range(type.rank)]
        if any(isinstance(size, Extent) for size in sizes):
            return None
        merged = checked(build, dialect.ExpandShape.build(output_shape=sizes, **fields))
    return merged.results[0] if merged else None


def _retyped(source: Value, type: Type, build: Builder) -> Value | None:
    # Regrouping may change the stride of a dimension of size 1, which a cast cannot.
    memrefs = [each for each in (source.type, type) if isinstance(each, MemRefType)]
    if source.type is type or all(map(layouts.has_identity_layout, memrefs)):
        return cast_to(build, source, type)
    return None


@canonical
def collapse_before_cast(op: Collapsing, build: Builder) -> Outcome:
    """A `collapse_shape` moves before a cast that only hides sizes.

    Before: tensor.collapse_shape tensor.cast(%t : tensor<4x8xf32> to tensor<?x8xf32>)
    After:  tensor.cast(tensor.collapse_shape %t : tensor<32xf32> to tensor<?xf32>)
    """
    source = strip_cast(op.source)
    if source is op.source:
        return None
    shape = op.collapse(source.type.shape)
    if isinstance(source.type, MemRefType):
        type = layouts.collapsed_type(source.type, op.reassociation, shape)
    else:
        type = op.result.type.with_shape(shape)
    return None if type is None else revised(build, op, source=source, result=type)


@canonical
def expand_before_cast(op: Expanding, build: Builder) -> Outcome:
    """An `expand_shape` moves before a cast that only hides sizes.

    The sizes of its result become static where the source now decides them.

    Before: tensor.expand_shape tensor.cast(%t : tensor<32xf32>) output_shape [%n, 8]
    After:  tensor.cast(tensor.expand_shape %t output_shape [4, 8] to tensor<?x8xf32>)
    """
    source = strip_cast(op.source)
    if source is op.source:
        return None
    given = op.output_shape
    if not follows_from(op.expanded_type.shape, static_shape(given)):
        return None
    sizes = list(with_constants(given, 0))
    for group, total in zip(op.reassociation, source.type.shape, strict=True):
        unknown = [dim for dim in group if not isinstance(sizes[dim], int)]
        known = prod(size for dim in group if isinstance(size := sizes[dim], int))
        if total is None and not unknown:
            sizes[group[0] : group[-1] + 1] = given[group[0] : group[-1] + 1]
        elif total is not None and len(unknown) == 1 and known > 0:
            sizes[unknown[0]] = total // known
    shape = static_shape(sizes)
    if any(size is not None and size < 0 for size in shape):
        return None
    if isinstance(source.type, MemRefType):
        type = layouts.expanded_type(source.type, op.reassociation, shape)
    else:
        type = op.result.type.with_shape(shape)
    return (
        None if type is None else revised(build, op, source=source, output_shape=sizes, result=type)
    )

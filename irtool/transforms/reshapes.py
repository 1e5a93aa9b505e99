"""Inserts the ops that give a tensor its shape, and those that compute sizes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from math import prod
from typing import Any

from irtool.dialects import arith, memref, tensor
from irtool.dialects.memref import layouts
from irtool.dialects.shaped.rules import static_shape
from irtool.ir.affine import AffineExpr, Dim, Kind
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.sizes import Extent, Formula, Size
from irtool.ir.types import INDEX, MemRefType, Shape, TensorType, Type
from irtool.rewrite import Builder
from irtool.transforms.index import Entries, Entry, apply, compute, size_along, sizes_of

Groups = Sequence[Sequence[int]]

_OPERATORS: dict[str, tuple[Kind, type[Operation]]] = {
    "add": ("+", arith.AddI),
    "mul": ("*", arith.MulI),
    "floordiv": ("floordiv", arith.FloorDivSI),
    "ceildiv": ("ceildiv", arith.CeilDivSI),
}


def is_plain(type: Type) -> bool:
    """Whether it has no encoding and no layout, so that any reshape keeps its meaning."""
    if isinstance(type, MemRefType):
        return layouts.has_identity_layout(type)
    return getattr(type, "encoding", None) is None


def collapse(build: Builder, value: Value[Any], groups: Groups) -> Value[Any]:
    """The plain `value`, with each group of dimensions as one."""
    if len(groups) == value.type.rank:
        return value
    sizes = [[value.type.shape[dim] for dim in group] for group in groups]
    type = value.type.with_shape([None if None in each else prod(each) for each in sizes])
    kind = memref.CollapseShape if isinstance(type, MemRefType) else tensor.CollapseShape
    return build.insert(kind.build(source=value, reassociation=groups, result=type)).results[0]


def expand(build: Builder, value: Value[Any], groups: Groups, sizes: Entries) -> Value[Any]:
    """The plain tensor `value`, with each dimension as a group of those that have `sizes`."""
    if len(sizes) == value.type.rank:
        return value
    type = value.type.with_shape(static_shape(sizes))
    op = tensor.ExpandShape.build(
        source=value, reassociation=groups, output_shape=sizes, result=type
    )
    return build.insert(op).result


def empty(build: Builder, sizes: Entries, element: Type) -> Value[Any]:
    """A new `tensor.empty`."""
    type = TensorType(static_shape(sizes), element)
    dynamic = [size for size in sizes if isinstance(size, Value)]
    return build.insert(tensor.Empty.build(dynamic_sizes=dynamic, result=type)).result


def empty_like(build: Builder, value: Value[Any]) -> Value[Any]:
    return empty(build, sizes_of(build, value), value.type.element)


def padded(
    build: Builder,
    source: Value[Any],
    low: Entries,
    high: Entries,
    fill: Value,
    shape: Shape,
    nofold: bool = False,
) -> Value[Any]:
    """A new `tensor.pad` of `shape`, with the scalar `fill` as its padding."""
    body, type = Block([INDEX] * len(shape)), source.type.with_shape(shape)
    body.insert(tensor.Yield([fill]))
    op = tensor.Pad.build(
        source=source, low=low, high=high, nofold=nofold, result=type, body=Region([body])
    )
    return build.insert(op).result


def size_entry(build: Builder, size: Size | Formula) -> Entry:
    """Insert the ops that compute a size that an op states."""
    if isinstance(size, Extent):
        return size_along(build, *size)
    if not isinstance(size, Formula):
        return size
    terms = [size_entry(build, term) for term in size.terms]
    kind, op = _OPERATORS[size.operator]
    factors = terms if kind == "*" else terms[1:]
    if kind != "+" and sum(isinstance(each, Value) for each in factors) > (kind == "*"):
        return reduce(partial(compute, build, op), terms)  # This is not affine.
    expr: AffineExpr = Dim(0)
    for position in range(1, len(terms)):
        expr = expr.combine(kind, Dim(position))
    return apply(build, expr, terms)


def typed_size(build: Builder, known: int | None, size: Size | Formula) -> Entry:
    """`size`, as a number only if a type has it as `known`."""
    return arith.index_value(build, size_entry(build, size)) if known is None else known

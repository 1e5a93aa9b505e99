"""The memref dialect."""

from __future__ import annotations

from functools import cache
from typing import Any

from irtool.dialects import memref
from irtool.ir.core import Operation
from irtool.smt import buffers
from irtool.smt.constants import value_of
from irtool.smt.dialects.tensor import encode_dim, encode_rank
from irtool.smt.encoder import Encoder, encodes
from irtool.smt.logic.terms import (
    TRUE,
    NoProof,
    Term,
    all_equal,
    all_of,
    equal,
    implies,
    integer,
    ite,
)
from irtool.smt.memory import Layout, Memref, row_major
from irtool.smt.slices import Grouping, Window
from irtool.smt.values import Point, Scalar, Tensor, poison, splat

encodes(memref.Dim)(encode_dim)
encodes(memref.Rank)(encode_rank)


@encodes(memref.Alloc, memref.Alloca)
def _allocate(e: Encoder, op: memref.Alloc | memref.Alloca) -> Memref:
    type = op.result.type
    if op.symbols:
        raise NoProof(f"the layout of {type} has no encoding")
    blank = splat(e.shape(e.numbers(op.sizes), type), poison(type.element))
    return buffers.allocate(e, type, blank, "heap" if isinstance(op, memref.Alloc) else "stack")


@encodes(memref.Dealloc)
def _deallocate(e: Encoder, op: memref.Dealloc) -> None:
    buffers.free(e, e[op.memref])


@encodes(memref.AllocaScope)
def _scope(e: Encoder, op: memref.AllocaScope) -> list[Any]:
    return e.run(op.body)


@encodes(memref.GetGlobal)
def _get_global(e: Encoder, op: memref.GetGlobal) -> Memref:
    if op.symbol in e.globals:
        return e.globals[op.symbol]
    found = e.lookup(op.symbol)
    if not (isinstance(found, memref.Global) and found.constant and found.elements is not None):
        raise NoProof(f"the global @{op.symbol} is not the same in both versions")
    contents = value_of(found.elements)
    assert isinstance(contents, Tensor)
    return buffers.allocate(e, found.type, contents, "constant")


@encodes(memref.Load)
def _load(e: Encoder, op: memref.Load) -> Scalar:
    return buffers.load(e, e[op.operands[0]], e.numbers(op.operands[1:]))


@encodes(memref.Store)
def _store(e: Encoder, op: memref.Store) -> None:
    value, target, *indices = op.operands
    buffers.store(e, e[target], e.numbers(indices), e[value])


@encodes(memref.Copy)
def _copy(e: Encoder, op: memref.Copy) -> None:
    source, target = e[op.source], e[op.target]
    if len(source.shape) != len(target.shape):
        raise NoProof("a copy changes the rank")
    e.require(all_equal(source.shape, target.shape))
    contents = buffers.read(e, source)
    if source != target:
        buffers.require_apart(e, target, source, is_in_step=True)
        buffers.write(e, target, contents)


@encodes(memref.Cast)
def _cast(e: Encoder, op: Operation) -> Memref:
    return buffers.conformed(e, e[op.operands[0]], op.results[0].type)


@encodes(memref.Subview)
def _subview(e: Encoder, op: memref.Subview) -> Memref:
    source: Memref = e[op.source]
    window, (strides, offset) = Window.of(e, op, source.shape), source.layout
    here = e.fork()
    require_forward = cache(lambda: window.require_forward(here))

    def find(point: Point) -> tuple[Term, Point]:
        require_forward()
        return window.find(point)

    start = sum(map(Term.__mul__, window.offsets, strides), offset)
    layout = Layout(window.kept([*map(Term.__mul__, strides, window.strides)]), start)
    view = source.viewed(window.kept(window.sizes), layout, window.place, find)
    return buffers.conformed(e, view, op.result.type)


@encodes(memref.CollapseShape)
def _collapse(e: Encoder, op: memref.CollapseShape) -> Memref:
    source: Memref = e[op.operands[0]]
    grouping, shape, strides = Grouping(op.reassociation, source.shape), source.shape, []
    has_elements = all_of(size > 0 for size in shape)
    for group in op.reassociation:
        stride, count = source.layout.strides[group[-1]], shape[group[-1]]
        for axis in reversed(group[:-1]):
            own, is_unit = source.layout.strides[axis], equal(shape[axis], 1)
            is_first = equal(count, 1) & ~is_unit
            e.require(implies(has_elements, is_unit | is_first | equal(own, stride * count)))
            stride, count = ite(is_first, own, stride), count * shape[axis]
        strides.append(stride)
    layout = Layout(tuple(strides), source.layout.offset)
    view = source.viewed(
        grouping.collapsed, layout, grouping.expand, lambda at: (TRUE, grouping.collapse(at))
    )
    return buffers.conformed(e, view, op.results[0].type)


@encodes(memref.ExpandShape)
def _expand(e: Encoder, op: memref.ExpandShape) -> Memref:
    source: Memref = e[op.operands[0]]
    grouping = Grouping.expanding(e, op, source.shape)
    shape = grouping.expanded
    strides = tuple(
        stride * inner
        for stride, group in zip(source.layout.strides, op.reassociation, strict=True)
        for inner in row_major([shape[axis] for axis in group])
    )
    layout = Layout(strides or (integer(1),) * len(shape), source.layout.offset)
    view = source.viewed(shape, layout, grouping.collapse, lambda at: (TRUE, grouping.expand(at)))
    return buffers.conformed(e, view, op.results[0].type)


@encodes(memref.Transpose)
def _transpose(e: Encoder, op: memref.Transpose) -> Memref:
    source: Memref = e[op.source]
    order = list(op.order)
    if sorted(order) != list(range(len(source.shape))):
        raise NoProof("a transpose has no valid order")

    def forth(point: Point) -> Point:
        return tuple(point[axis] for axis in order)

    def back(point: Point) -> Point:
        return tuple(point[order.index(axis)] for axis in range(len(order)))

    layout = Layout(forth(source.layout.strides), source.layout.offset)
    view = source.viewed(forth(source.shape), layout, back, lambda at: (TRUE, forth(at)))
    return buffers.conformed(e, view, op.result.type)

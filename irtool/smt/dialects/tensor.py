"""The tensor dialect."""

from __future__ import annotations

from typing import Any

from irtool.dialects import tensor
from irtool.ir.core import Operation
from irtool.ir.types import bit_width, element_of
from irtool.smt.elementwise import is_total
from irtool.smt.encoder import Encoder, as_index, encodes
from irtool.smt.logic import integers
from irtool.smt.logic.terms import NoProof, all_equal, equal, integer, ite, product_of
from irtool.smt.proof import ranked
from irtool.smt.slices import Grouping, Window
from irtool.smt.values import (
    Point,
    Scalar,
    Tensor,
    either,
    inside,
    listed,
    poison,
    reshaped,
    splat,
    static_shape,
)


@encodes(tensor.Empty, tensor.Splat, tensor.Generate)
def _create(e: Encoder, op: tensor.Empty | tensor.Splat | tensor.Generate) -> Any:
    shape = e.shape(e.numbers(op.sizes), op.result.type)
    if isinstance(op, tensor.Generate):
        return e.tabulate(shape, 1, lambda e, at: e.run(op.body, [*map(as_index, at)]), op.regions)
    return splat(
        shape, e[op.input] if isinstance(op, tensor.Splat) else poison(op.result.type.element)
    )


@encodes(tensor.FromElements)
def encode_from_elements(e: Encoder, op: Operation) -> Tensor:
    type = ranked(op.results[0].type)
    elements = e.all(op.operands) or [poison(type.element)]
    return listed(static_shape(type), len(elements), elements.__getitem__)


@encodes(tensor.Pad)
def _pad(e: Encoder, op: tensor.Pad) -> list[Tensor]:
    source, low, high = e[op.source], e.numbers(op.low), e.numbers(op.high)
    sizes = [a + size + b for a, size, b in zip(low, source.shape, high, strict=True)]

    def body(e: Encoder, point: Point) -> list[Scalar]:
        moved = [at - before for at, before in zip(point, low, strict=True)]
        return e.branch(
            inside(moved, source.shape),
            lambda _: [source.at(moved)],
            lambda e: e.run(op.body, [*map(as_index, point)]),
        )

    shape = e.shape(sizes, op.result.type)
    return e.tabulate(shape, 1, body, op.regions, is_total=is_total(op.body))


@encodes(tensor.Concat)
def _concat(e: Encoder, op: tensor.Concat) -> Tensor:
    parts, axis = e.all(op.operands), op.dim

    def with_axis(point: Point, at: Any) -> Point:
        return (*point[:axis], at, *point[axis + 1 :])

    def element(point: Point, number: int = 0) -> Scalar:
        part: Tensor = parts[number]
        if number == len(parts) - 1:
            return part.at(point)
        rest = with_axis(point, point[axis] - part.shape[axis])
        is_here = point[axis] < part.shape[axis]
        return either(is_here, lambda: part.at(point), lambda: element(rest, number + 1))

    for part in parts:
        e.require(all_equal(part.shape, with_axis(parts[0].shape, part.shape[axis])))
    total = sum((part.shape[axis] for part in parts), integer(0))
    return Tensor(e.shape(with_axis(parts[0].shape, total), op.results[0].type), element)


@encodes(tensor.Extract)
def _extract(e: Encoder, op: tensor.Extract) -> Scalar:
    source: Tensor = e[op.operands[0]]
    point = e.numbers(op.operands[1:])
    e.require(inside(point, source.shape))
    return source.at(point)


@encodes(tensor.Insert)
def _insert(e: Encoder, op: tensor.Insert) -> Tensor:
    dest, point, scalar = e[op.dest], e.numbers(op.indices), e[op.scalar]
    e.require(inside(point, dest.shape))
    return Tensor(
        dest.shape, lambda at: either(all_equal(at, point), lambda: scalar, lambda: dest.at(at))
    )


@encodes(tensor.ExtractSlice)
def _extract_slice(e: Encoder, op: tensor.ExtractSlice) -> Tensor:
    source: Tensor = e[op.source]
    window = Window.of(e, op, source.shape)
    return Tensor(window.kept(window.sizes), lambda at: source.at(window.place(at)))


@encodes(tensor.InsertSlice)
def _insert_slice(e: Encoder, op: tensor.InsertSlice) -> Tensor:
    source, dest = e[op.source], e[op.dest]
    window = Window.of(e, op, dest.shape)
    e.require(all_equal(source.shape, window.kept(window.sizes)))
    window.require_forward(e)

    def element(point: Point) -> Scalar:
        is_inside, there = window.find(point)
        return either(is_inside, lambda: source.at(there), lambda: dest.at(point))

    return Tensor(dest.shape, element)


@encodes(tensor.Dim)
def encode_dim(e: Encoder, op: Operation) -> Scalar:
    shape, axis, size = e[op.operands[0]].shape, e.number(op.operands[1]), integer(0)
    e.require((axis >= 0) & (axis < len(shape)))
    for number, each in enumerate(shape):
        size = ite(equal(axis, number), each, size)
    return as_index(size)


@encodes(tensor.Rank)
def encode_rank(e: Encoder, op: Operation) -> Scalar:
    return as_index(integer(len(e[op.operands[0]].shape)))


@encodes(tensor.Cast)
def _cast(e: Encoder, op: tensor.Cast) -> Tensor:
    source: Tensor = e[op.source]
    if getattr(op.result.type, "rank", len(source.shape)) != len(source.shape):
        raise NoProof("a cast changes the rank")
    shape = e.shape(source.shape, op.result.type)
    return source if shape == source.shape else Tensor(shape, source.at)


@encodes(tensor.CollapseShape)
def _collapse(e: Encoder, op: tensor.CollapseShape) -> Tensor:
    source: Tensor = e[op.operands[0]]
    grouping = Grouping(op.reassociation, source.shape)
    shape = e.shape(grouping.collapsed, op.results[0].type)
    return Tensor(shape, lambda at: source.at(grouping.expand(at)))


@encodes(tensor.ExpandShape)
def _expand(e: Encoder, op: tensor.ExpandShape) -> Tensor:
    source: Tensor = e[op.operands[0]]
    grouping = Grouping.expanding(e, op, source.shape)
    return Tensor(grouping.expanded, lambda at: source.at(grouping.collapse(at)))


@encodes(tensor.Reshape)
def _reshape(e: Encoder, op: tensor.Reshape) -> Tensor:
    source, type = e[op.operands[0]], ranked(op.results[0].type)
    sizes = [e[op.shape].at([integer(axis)]) for axis in range(type.rank)]
    for size in sizes:
        e.require(~size.poison)
    width = bit_width(element_of(op.shape.type))
    shape = e.shape([integers.as_number(size.term, width) for size in sizes], type)
    e.require(equal(product_of(shape), product_of(source.shape)))
    return reshaped(source, shape)

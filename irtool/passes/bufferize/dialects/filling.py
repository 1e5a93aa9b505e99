"""The tensor ops that make a new buffer and fill it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product

from irtool.dialects import arith, linalg, memref, scf, tensor
from irtool.ir.cloning import clone
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.effects import is_effect_free
from irtool.ir.traits import NoEffect
from irtool.ir.types import I1
from irtool.passes.bufferize.analysis.interface import Flow
from irtool.passes.bufferize.buffer_types import (
    ranked_type_of,
)
from irtool.passes.bufferize.emitter import Index
from irtool.passes.bufferize.registry import Model
from irtool.passes.bufferize.rewriter import Rewriter

_FOLDS: dict[type[Operation], Callable[[int, int], int]] = {
    arith.AddI: operator.add,
    arith.SubI: operator.sub,
    arith.MaxSI: max,
    arith.MinSI: min,
}


def _compute(rewriter: Rewriter, kind: type[Operation], lhs: Index, rhs: Index) -> Index:
    if isinstance(lhs, int) and isinstance(rhs, int):
        return _FOLDS[kind](lhs, rhs)
    if rhs == 0 and kind in (arith.AddI, arith.SubI):
        return lhs
    if lhs == 0 and kind is arith.AddI:
        return rhs
    return rewriter.make(kind.build(lhs=rewriter.index(lhs), rhs=rewriter.index(rhs)))


class Empty(Model[tensor.Empty], ops=[tensor.Empty]):
    def describe(self, op: tensor.Empty, flow: Flow) -> None:
        flow.define(op.result, flow.default_space(op.result.type), undefined=True)

    def rewrite(
        self, op: tensor.Empty, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        return [rewriter.allocate_for(op.result, op.sizes)]


class Splat(Model[tensor.Splat], ops=[tensor.Splat]):
    def rewrite(
        self, op: tensor.Splat, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        buffer = rewriter.allocate_for(op.result, op.sizes)
        rewriter.fill(op.input, buffer)
        return [buffer]


class FromElements(Model[tensor.FromElements], ops=[tensor.FromElements]):
    def rewrite(
        self, op: tensor.FromElements, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        shape = [size or 0 for size in op.result.type.shape]
        buffer = rewriter.allocate_for(op.result, shape)
        if operands:
            numbers = [rewriter.index(number) for number in range(max(shape, default=0))]
            positions = product(*(numbers[:size] for size in shape))
            for element, position in zip(operands, positions, strict=True):
                rewriter.insert(memref.Store.build(value=element, memref=buffer, indices=position))
        return [buffer]


def _map_into(buffer: Value, rewriter: Rewriter) -> tuple[Block, list[Value]]:
    """Insert a `linalg.map` onto `buffer`. Gives its unfinished body, and the position in there."""
    type = ranked_type_of(buffer)
    block = Block([type.element])
    position = [block.insert(linalg.Index.build(dim=dim)).results[0] for dim in range(type.rank)]
    rewriter.insert(linalg.Map.build(init=buffer, body=Region([block])))
    return block, position


def _inline(body: Region, position: Sequence[Value], block: Block, rewriter: Rewriter) -> Value:
    """Move a body that yields one element to the end of `block`."""
    end = body.entry.terminator
    rewriter.build.at_end(block).inline(body.entry, position)
    end.erase()
    return end.operands[0]


def _generate(body: Region, buffer: Value, rewriter: Rewriter) -> None:
    block, position = _map_into(buffer, rewriter)
    element = _inline(body, position, block, rewriter)
    rewriter.build.at_end(block).insert(linalg.Yield.build(values=[element]))


class Generate(Model[tensor.Generate], ops=[tensor.Generate]):
    def rewrite(
        self, op: tensor.Generate, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        buffer = rewriter.allocate_for(op.result, op.sizes)
        _generate(op.body, buffer, rewriter)
        return [buffer]


class Concat(Model[tensor.Concat], ops=[tensor.Concat]):
    def rewrite(
        self, op: tensor.Concat, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        shapes = [rewriter.sizes(operand) for operand in operands]
        starts: list[Index] = [0]
        for shape in shapes:
            starts.append(_compute(rewriter, arith.AddI, starts[-1], shape[op.dim]))
        sizes = [*shapes[0][: op.dim], starts[-1], *shapes[0][op.dim + 1 :]]
        buffer = rewriter.allocate_for(op.result, sizes)
        for operand, shape, start in zip(operands, shapes, starts, strict=False):
            offsets = [start if dim == op.dim else 0 for dim in range(len(shape))]
            if (
                0 not in shape
                and op.result.type.size != 0
                and start != op.result.type.shape[op.dim]
            ):
                rewriter.copy(operand, rewriter.subview(buffer, offsets, shape))
        return [buffer]


class Pad(Model[tensor.Pad], ops=[tensor.Pad]):
    def describe(self, op: tensor.Pad, flow: Flow) -> None:
        flow.define(op.result, flow.space(op.source))

    def rewrite(
        self, op: tensor.Pad, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        source = operands[0]
        extents = rewriter.sizes(source)
        sizes: list[Index] = []
        for static, *terms in zip(op.result.type.shape, extents, op.low, op.high, strict=True):
            total = reduce(lambda a, b: _compute(rewriter, arith.AddI, a, b), terms)
            sizes.append(total if static is None else static)
        buffer = rewriter.allocate_for(op.result, sizes)
        _fill_padding(op, buffer, extents, rewriter)
        axes = [
            _overlap(op, *axis, rewriter)
            for axis in zip(op.low, op.high, extents, sizes, strict=True)
        ]
        skipped, offsets, kept = ([axis[n] for axis in axes] for n in range(3))
        if 0 not in kept and all(
            size not in (0, at) for size, at in zip(sizes, offsets, strict=True)
        ):
            if kept != extents:
                source = rewriter.subview(source, skipped, kept)
            rewriter.copy(source, rewriter.subview(buffer, offsets, kept))
        return [buffer]


def _fill_padding(
    op: tensor.Pad, buffer: Value, extents: Sequence[Index], rewriter: Rewriter
) -> None:
    fill, body = op.fill, list(op.body.entry)
    if fill is not None and all(map(is_effect_free, body)):
        if fill.producer is not None and op.body.defines(fill):
            fill = rewriter.make(clone(fill.producer))
        rewriter.fill(fill, buffer)
    elif all(isinstance(inner, NoEffect) and inner.is_speculatable for inner in body):
        _generate(op.body, buffer, rewriter)
    else:
        _generate_outside(op, buffer, extents, rewriter)


def _generate_outside(
    op: tensor.Pad, buffer: Value, extents: Sequence[Index], rewriter: Rewriter
) -> None:
    """Run the body only where the source has no element: elsewhere it might fail."""
    lows, limits = ([rewriter.index(entry) for entry in each] for each in (op.low, extents))
    block, position = _map_into(buffer, rewriter)
    build = rewriter.build.at_end(block)
    outside = build.insert(arith.Constant.number(0, I1)).results[0]
    for index, low, limit in zip(position, lows, limits, strict=True):
        (inner,) = build.insert(arith.SubI.build(lhs=index, rhs=low)).results
        (beyond,) = build.insert(arith.CmpI.build(predicate="uge", lhs=inner, rhs=limit)).results
        (outside,) = build.insert(arith.OrI.build(lhs=outside, rhs=beyond)).results
    then, otherwise = Block(), Block()
    then.insert(scf.Yield.build(values=[_inline(op.body, position, then, rewriter)]))
    otherwise.insert(scf.Yield.build(values=block.args))
    choice = scf.If([outside], block.arg_types, regions=[Region([then]), Region([otherwise])])
    build.insert(linalg.Yield.build(values=build.insert(choice).results))


def _overlap(
    op: tensor.Pad, low: Index, high: Index, extent: Index, size: Index, rewriter: Rewriter
) -> tuple[Index, Index, Index]:
    """Where the elements that a pad keeps start in its source and in its result; and how many."""

    def never_crops(amount: Index) -> bool:
        if isinstance(amount, int):
            return amount >= 0
        return rewriter.program.ranges.of(amount).interval.low >= 0

    def clamp(entry: Index, limit: Index) -> Index:
        least = _compute(rewriter, arith.MaxSI, entry, 0)
        return 0 if least == 0 else _compute(rewriter, arith.MinSI, least, limit)

    if never_crops(low) and never_crops(high):
        return 0, low, extent
    skipped, offset = clamp(_compute(rewriter, arith.SubI, 0, low), extent), clamp(low, size)
    left, room = (
        _compute(rewriter, arith.SubI, *pair) for pair in ((extent, skipped), (size, offset))
    )
    is_empty = left == 0 or room == 0
    return skipped, offset, 0 if is_empty else _compute(rewriter, arith.MinSI, left, room)

"""The tensor ops that make a new buffer and fill it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from itertools import product

from irtool.dialects import arith, linalg, memref, tensor
from irtool.ir.cloning import clone
from irtool.ir.core import Block, Region, Value
from irtool.ir.effects import is_effect_free
from irtool.ir.traits import NoEffect
from irtool.ir.types import I1
from irtool.passes.bufferize.analysis.interface import Flow
from irtool.passes.bufferize.buffer_types import ranked_type_of
from irtool.passes.bufferize.model import Model
from irtool.passes.bufferize.rewriter import Rewriter
from irtool.rewrite.regions import run_in_place
from irtool.transforms.index import Entry, IndexBuilder, compare, compute
from irtool.transforms.loops import if_else
from irtool.transforms.slices import Box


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


def _generate(body: Region, buffer: Value, rewriter: Rewriter) -> None:
    block, position = _map_into(buffer, rewriter)
    build = rewriter.build.at_end(block)
    build.insert(linalg.Yield.build(values=run_in_place(build, body.entry, position)))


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
        starts: list[Entry] = [0]
        build = rewriter.maker()
        for shape in shapes:
            starts.append(compute(build, arith.AddI, starts[-1], shape[op.dim]))
        sizes = [*shapes[0][: op.dim], starts[-1], *shapes[0][op.dim + 1 :]]
        buffer = rewriter.allocate_for(op.result, sizes)
        for operand, shape, start in zip(operands, shapes, starts, strict=False):
            offsets = [start if dim == op.dim else 0 for dim in range(len(shape))]
            if (
                0 not in shape
                and op.result.type.size != 0
                and start != op.result.type.shape[op.dim]
            ):
                rewriter.copy(operand, rewriter.subview(buffer, Box.at(offsets, shape)))
        return [buffer]


class Pad(Model[tensor.Pad], ops=[tensor.Pad]):
    def describe(self, op: tensor.Pad, flow: Flow) -> None:
        flow.define(op.result, flow.space(op.source))

    def rewrite(
        self, op: tensor.Pad, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        source = operands[0]
        extents = rewriter.sizes(source)
        build = rewriter.maker()
        add = partial(compute, build, arith.AddI)
        axes = zip(op.result.type.shape, extents, op.low, op.high, strict=True)
        sizes = [reduce(add, terms) if static is None else static for static, *terms in axes]
        buffer = rewriter.allocate_for(op.result, sizes)
        _fill_padding(op, buffer, extents, rewriter)
        index = IndexBuilder(rewriter.program.known, op, build)
        read, written = Box.kept_by_pad(op, extents, index)
        if 0 not in read.sizes and all(
            size not in (0, at) for size, at in zip(sizes, written.offsets, strict=True)
        ):
            if read.sizes != extents:
                source = rewriter.subview(source, read)
            rewriter.copy(source, rewriter.subview(buffer, written))
        return [buffer]


def _fill_padding(
    op: tensor.Pad, buffer: Value, extents: Sequence[Entry], rewriter: Rewriter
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
    op: tensor.Pad, buffer: Value, extents: Sequence[Entry], rewriter: Rewriter
) -> None:
    """Run the body only where the source has no element: elsewhere it might fail."""
    lows, limits = ([rewriter.index(entry) for entry in each] for each in (op.low, extents))
    block, position = _map_into(buffer, rewriter)
    build = rewriter.build.at_end(block)
    outside: Entry = build.insert(arith.Constant.number(0, I1)).results[0]
    for index, low, limit in zip(position, lows, limits, strict=True):
        beyond = compare(build, "uge", compute(build, arith.SubI, index, low), limit)
        outside = compute(build, arith.OrI, outside, beyond)
    element = if_else(
        build,
        arith.index_value(build, outside),
        lambda inside: run_in_place(inside, op.body.entry, position),
        lambda _: block.args,
        block.arg_types,
    )
    build.insert(linalg.Yield.build(values=element))

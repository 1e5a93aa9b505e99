"""Sorting, as a bitonic network: each of its log(n)^2 / 2 steps is one parallel op."""

from __future__ import annotations

from collections.abc import Callable

from irtool.dialects.stablehlo.comparisons import DIRECTION, ORDER, Compare
from irtool.dialects.stablehlo.reductions import Sort
from irtool.ir.core import Value
from irtool.ir.types import I1, I32, I64, INDEX, Type
from irtool.rewrite import Builder
from irtool.transforms.decompositions.stablehlo.code import Code, Tensor, Values, decomposes
from irtool.transforms.index import Entries, Entry
from irtool.transforms.loops import Range, for_nest
from irtool.transforms.slices import Box

IsBefore = Callable[[Code, Values, Values], Value]


def _moved(at: Entries, dim: int, index: Entry) -> Entries:
    return [*at[:dim], index, *at[dim + 1 :]]


def _order(code: Code, inputs: Values, dim: int, is_before: IsBefore) -> Tensor:
    """For each place, the index along `dim` of the element that a stable sort puts there."""
    sizes = code.sizes(inputs[0])

    def exchanged(code: Code, order: Tensor, mask: Value) -> Tensor:
        def element(b: Code, at: list[Value]) -> Value:
            # A place beyond the end would hold the greatest element, which never moves.
            own, other = at[dim], b.xori(at[dim], mask)
            other = b.select(b.is_below([other], [sizes[dim]]), other, own)
            places = b.minui(own, other), b.maxui(own, other)
            low, high = (b.extract(order, _moved(at, dim, place)) for place in places)
            first, second = (
                [b.extract(each, _moved(at, dim, index)) for each in inputs]
                for index in (b.index_cast(low, to=INDEX), b.index_cast(high, to=INDEX))
            )
            stays, moves = is_before(b, first, second), is_before(b, second, first)
            swaps = b.select(b.compare("eq", stays, moves), b.compare("lt", high, low), moves)
            return b.select(b.compare("eq", swaps, b.compare("lt", own, other)), high, low)

        return code.generate(sizes, I64, element)

    def merge(build: Builder, counters: Values, carried: Values) -> Values:
        """Makes sorted runs of twice the width."""
        code = Code(build)
        width = code.shli(1, counters[0])

        def step(build: Builder, steps: Values, order: Values) -> Values:
            b = Code(build)
            mirror = b.subi(b.addi(width, width), 1)
            mask = b.select(b.compare("eq", steps[0], 0), mirror, b.shrui(width, steps[0]))
            return [exchanged(b, order[0], mask)]

        return for_nest(build, [Range(0, code.plus(counters[0], 1))], step, carried)

    last = code.most(code.minus(sizes[dim], 1), 0)
    rounds: Entry
    if isinstance(last, int):
        rounds = last.bit_length()
    else:
        rounds = code.index_cast(code.subi(64, code.ctlz(code.index_cast(last, to=I64))), to=INDEX)
    start = code.generate(sizes, I64, lambda b, at: b.index_cast(at[dim], to=I64))
    return for_nest(code.build, [Range(0, rounds)], merge, [start])[0]


def _taken(code: Code, source: Tensor, order: Tensor, dim: int) -> Tensor:
    def element(b: Code, at: list[Value]) -> Value:
        return b.extract(source, _moved(at, dim, b.index_cast(b.extract(order, at), to=INDEX)))

    return code.generate(code.sizes(order), source.type.element, element)


@decomposes(Sort)
def _sort(code: Code, op: Sort, *inputs: Tensor) -> Values:
    def is_before(b: Code, first: Values, second: Values) -> Value:
        return b.run(op.body, [x for pair in zip(first, second, strict=True) for x in pair])[0]

    dim = op.dimension % inputs[0].type.rank
    order = _order(code, inputs, dim, is_before)
    return [_taken(code, each, order, dim) for each in inputs]


def top_k(code: Code, source: Tensor, element: Type, count: Entry) -> Values:
    """The greatest elements along the last dimension, and their places."""
    attrs = {"comparison_direction": DIRECTION("GT"), "compare_type": ORDER("TOTALORDER")}

    def is_before(b: Code, first: Values, second: Values) -> Value:
        return b.like(Compare, [*first, *second], [element] * 2, I1, **attrs)

    dim = source.type.rank - 1
    order = _order(code, [source], dim, is_before)
    order = Box.whole([*code.sizes(order)[:-1], count]).extract(order, code.build).result
    return [_taken(code, source, order, dim), code.all_converted(order, I64, I32)]

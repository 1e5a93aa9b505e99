"""Builds the loops and conditionals of the `scf` dialect.

Each function inserts one op or nest, and calls back with a builder for its body. The callback
returns what the body yields, so no caller makes a block or a terminator.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from irtool.dialects import arith, scf, tensor
from irtool.ir.attributes import Attribute
from irtool.ir.core import Block, Region, Value
from irtool.ir.types import INDEX, Type
from irtool.rewrite import Builder
from irtool.transforms.index import Entry
from irtool.transforms.slices import Box

Values = Sequence[Value]


class Range(NamedTuple):
    """The indices from `lower`, by a positive `step`, while below `upper`."""

    lower: Entry
    upper: Entry
    step: Entry = 1


def for_nest(
    build: Builder,
    ranges: Sequence[Range],
    body: Callable[[Builder, Values, Values], Values],
    inits: Values = (),
) -> Values:
    """One `scf.for` for each range, outermost first. Returns the last carried values.

    `body(build, counters, carried)` returns the next carried values; the first are `inits`.
    Without ranges, the body runs once, in place.
    """

    def nest(outside: Builder, counters: Values, carried: Values) -> Values:
        if len(counters) == len(ranges):
            return body(outside, counters, carried)
        bounds = [arith.index_value(outside, entry) for entry in ranges[len(counters)]]
        types = [value.type for value in carried]
        block = Block([bounds[0].type, *types])
        loop = outside.insert(scf.For([*bounds, *carried], types, regions=[Region([block])]))
        inside = outside.at_end(block)
        inside.insert(scf.Yield(nest(inside, [*counters, block.args[0]], block.args[1:])))
        return loop.results

    return nest(build, (), inits)


def forall(
    build: Builder,
    ranges: Sequence[Range],
    body: Callable[[Builder, Values, Values], Sequence[tuple[Value, Box]]],
    shared_outs: Values = (),
    mapping: Sequence[Attribute] | None = None,
) -> Values:
    """An `scf.forall`. Returns `shared_outs` with the parts that the threads wrote.

    `body(build, counters, shared)` returns, for each shared tensor, a part and the box for it.
    """
    rank = len(ranges)
    block = Block([*[INDEX] * rank, *(value.type for value in shared_outs)])
    lower, upper, steps = ([each[n] for each in ranges] for n in range(3))
    loop = scf.Forall.build(
        lower_bounds=lower,
        upper_bounds=upper,
        steps=steps,
        shared_outs=shared_outs,
        mapping=mapping,
        body=Region([block]),
    )
    build.insert(loop)
    shared = block.args[rank:]
    parts = body(build.before(loop.in_parallel), block.args[:rank], shared)
    updates = build.at_end(loop.in_parallel.body.entry)
    for (part, box), dest in zip(parts, shared, strict=True):
        updates.insert(tensor.ParallelInsertSlice.build(source=part, dest=dest, **box.fields))
    return loop.results


def parallel(
    build: Builder,
    ranges: Sequence[Range],
    body: Callable[[Builder, Values], Values],
    reductions: Sequence[tuple[Value, Callable[[Builder, Value, Value], Value]]] = (),
) -> Values:
    """An `scf.parallel` over one range or more. Returns the total of each reduction.

    A reduction is an initial value and `combine(build, a, b)`. `body(build, counters)` returns
    one term for each.
    """
    lower, upper, steps = ([arith.index_value(build, each[n]) for each in ranges] for n in range(3))
    block, inits = Block([INDEX] * len(ranges)), [init for init, _ in reductions]
    loop = scf.Parallel.build(
        lower_bounds=lower, upper_bounds=upper, steps=steps, inits=inits, body=Region([block])
    )
    end = build.insert(loop).body.entry.terminator
    terms = body(build.before(end), block.args)
    blocks = [Block([init.type] * 2) for init in inits]
    build.replace(end, scf.Reduce(terms, regions=[Region([each]) for each in blocks]))
    for each, (_, combine) in zip(blocks, reductions, strict=True):
        inside = build.at_end(each)
        inside.insert(scf.ReduceReturn([combine(inside, *each.args)]))
    return loop.results


def if_else(
    build: Builder,
    condition: Value,
    then: Callable[[Builder], Values],
    otherwise: Callable[[Builder], Values] | None = None,
    types: Sequence[Type] = (),
) -> Values:
    """An `scf.if` whose branches return values of `types`. With any, it needs both branches."""
    regions = [Region([Block()]), Region([Block()] if otherwise else [])]
    op = build.insert(scf.If([condition], types, regions=regions))
    for region, branch in zip(regions, (then, otherwise), strict=True):
        if branch is not None:
            inside = build.at_end(region.entry)
            inside.insert(scf.Yield(branch(inside)))
    return op.results


def take_body(build: Builder, block: Block, args: Values) -> Values:
    """Move the ops of `block` here, but for its terminator. Returns what that yields."""
    end = block.terminator
    build.inline(block, args)
    build.erase(end)
    return end.operands


def sequential(op: scf.Parallel | scf.Forall, build: Builder) -> None:
    """Replace a parallel loop that has no tensor results with a nest of `scf.for`."""
    block, end = op.body.entry, op.body.entry.terminator

    def body(inside: Builder, counters: Values, totals: Values) -> Values:
        blocks = [region.entry for region in end.regions] if totals else []
        inside.inline(block, counters)
        steps = zip(blocks, totals, end.operands, strict=True)
        totals = [take_body(inside, each, [total, term])[0] for each, total, term in steps]
        inside.erase(end)
        return totals

    ranges = [Range(*each) for each in zip(op.lower_bounds, op.upper_bounds, op.steps, strict=True)]
    inits = op.inits if isinstance(op, scf.Parallel) else ()
    build.replace(op, for_nest(build, ranges, body, inits))

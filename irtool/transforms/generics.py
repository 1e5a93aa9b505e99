"""Builds a `linalg.generic` from its operands, or from another structured op."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from irtool.dialects import arith, linalg
from irtool.dialects.linalg.indexing import scalar_types
from irtool.ir.affine import AffineExpr, AffineMap
from irtool.ir.cloning import Cloner
from irtool.ir.core import Block, Region, Value
from irtool.ir.types import element_of
from irtool.rewrite import Builder
from irtool.transforms.index import Entry, apply
from irtool.transforms.indexing_maps import (
    loops_in,
)


class Access(NamedTuple):
    """An operand of a structured op, and its indexing map."""

    value: Value[Any]
    map: AffineMap


def accesses(op: linalg.Structured) -> list[Access]:
    return list(map(Access, op.operands, op.indexing_maps))


def generic(
    inputs: Sequence[Access], inits: Sequence[Access], iterators: Sequence[str], body: Block
) -> linalg.Generic:
    """A detached op. `body` has an argument for each input, and then for each init."""
    return linalg.Generic.build(
        inputs=[each.value for each in inputs],
        inits=[each.value for each in inits],
        indexing_maps=[each.map for each in (*inputs, *inits)],
        iterator_types=iterators,
        body=Region([body]),
    )


def pointwise(
    operands: Sequence[Value],
    positions: Sequence[int],
    inits: Sequence[Value[Any]],
    compute: Callable[[Sequence[Value], Block], Sequence[Value]],
) -> linalg.Generic:
    """A detached op that works on each element by itself.

    `compute(elements, block)` sees an element of the operands at `positions`, and the rest whole.
    """
    inputs, rank = [operands[position] for position in positions], inits[0].type.rank
    block = Block(element_of(value.type) for value in (*inputs, *inits))
    scalars = dict(zip(positions, block.args, strict=False))
    elements = [scalars.get(n, value) for n, value in enumerate(operands)]
    block.insert(linalg.Yield.build(values=compute(elements, block)))
    same = AffineMap.identity(rank)
    reads, writes = ([Access(value, same) for value in each] for each in (inputs, inits))
    return generic(reads, writes, ["parallel"] * rank, block)


def rebuilt(
    op: linalg.Structured,
    inputs: Sequence[Access],
    inits: Sequence[Access],
    iterators: Sequence[str],
    loops: Sequence[AffineExpr],
    build: Builder,
) -> linalg.Generic:
    """Insert an op with the body of `op`, which takes the elements of the first operands.

    `loops` gives each loop of `op` in terms of the new ones.
    """
    body = Block(scalar_types(each.value.type for each in (*inputs, *inits)))
    new, inside = build.insert(generic(inputs, inits, iterators, body)), build.at_end(body)
    inside.insert(linalg.Yield(copy_body(op, body.args[: len(op.operands)], loops, inside)))
    return new


def generalize(op: linalg.Structured, build: Builder) -> linalg.Generic:
    """Replace `op` with the `linalg.generic` that has its maps, loops and body."""
    if isinstance(op, linalg.Generic):
        return op
    operands, count = accesses(op), len(op.inputs)
    body = Block(op.body.entry.arg_types)
    build = build.on_behalf_of(op)
    new = build.insert(generic(operands[:count], operands[count:], op.iterator_types, body))
    build.at_end(body).inline(op.body.entry, body.args)
    build.replace(op, new)
    return new


def copy_body(
    op: linalg.Structured,
    elements: Sequence[Value | None],
    loops: Sequence[AffineExpr],
    build: Builder,
) -> list[Value]:
    """Insert what `op` computes at one point, into the body of another op. Returns what it yields.

    `elements` stand for its arguments, with None for an unused one. `loops` gives each loop of `op`
    in terms of those of the other op.
    """
    block = op.body.entry
    values: dict[Value, Value] = {
        arg: each for arg, each in zip(block.args, elements, strict=True) if each is not None
    }
    cloner = Cloner(values)
    *ops, end = block
    for inner in ops:
        if isinstance(inner, linalg.Index):
            values[inner.result] = _index(loops[inner.dim], build)
        else:
            build.insert(cloner.op(inner))
    return [values.get(value, value) for value in end.operands]


def _index(expr: AffineExpr, build: Builder) -> Value:
    used = sorted(loops_in(expr))
    counters: list[Entry] = [0] * (max(used, default=0) + 1)
    for loop in used:
        counters[loop] = build.insert(linalg.Index.build(dim=loop)).result
    return arith.index_value(build, apply(build, expr, counters))

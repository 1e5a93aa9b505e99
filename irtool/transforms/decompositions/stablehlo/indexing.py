"""Gathers and scatters."""

from __future__ import annotations

from collections.abc import Callable

from irtool.dialects import tensor
from irtool.dialects.stablehlo.indexing import DynamicGather, Gather, Gathers, Scatter
from irtool.dialects.stablehlo.inference import other_dims
from irtool.ir.core import Value
from irtool.rewrite import Builder
from irtool.transforms.decompositions.stablehlo.code import Code, Tensor, Values, decomposes
from irtool.transforms.decompositions.stablehlo.reductions import promoted
from irtool.transforms.index import Entries, Entry
from irtool.transforms.loops import Range, for_nest


def _place(
    b: Code,
    op: Gathers | Scatter,
    indices: Tensor,
    at: Entries,
    rank: int,
    adjusted: Callable[[int, Value], Entry],
) -> list[Entry]:
    """Where in the operand the element `at` of the boxes lies. A box's start is `adjusted`."""
    numbers = op.indexing
    vector = numbers.index_vector_dim
    which = [at[dim] for dim in other_dims(len(at), numbers.box_dims)]
    entries: list[Entry] = [0] * rank
    for part, dim in enumerate(numbers.index_map):
        listed = [*which[:vector], part, *which[vector:]] if vector < indices.type.rank else which
        entries[dim] = adjusted(dim, b.read_index(indices, listed, op.indices))
    for dim, twin in zip(numbers.operand_batch_dims, numbers.indices_batch_dims, strict=True):
        entries[dim] = which[twin - (twin > vector)]
    for dim, within in zip(numbers.spanned_dims(rank), numbers.box_dims, strict=True):
        entries[dim] = b.plus(entries[dim], at[within])
    return entries


@decomposes(Gathers)
def _gather(
    code: Code, op: Gather | DynamicGather, source: Tensor, indices: Tensor, *listed: Tensor
) -> Tensor:
    box = op.sizes if isinstance(op, Gather) else code.read_list(listed[0], op.sizes)
    numbers, extents = op.indexing, code.sizes(source)
    sizes = [n for dim, n in enumerate(code.sizes(indices)) if dim != numbers.index_vector_dim]
    for within, dim in zip(numbers.box_dims, numbers.spanned_dims(len(box)), strict=True):
        sizes.insert(within, box[dim])
    if 0 in box:
        return code.empty(sizes, source.type.element)
    lasts = {dim: code.minus(extents[dim], box[dim]) for dim in numbers.index_map}

    def element(b: Code, at: list[Value]) -> Value:
        place = _place(b, op, indices, at, len(box), lambda dim, n: b.clamped(n, lasts[dim]))
        return b.extract(source, place)

    return code.generate(sizes, source.type.element, element)


@decomposes(Scatter)
def _scatter(code: Code, op: Scatter, *operands: Tensor) -> Values:
    """Two updates may meet at one place, so they are applied one by one."""
    code.require_speculatable(op.body)
    count = len(op.inputs)
    inputs = promoted(code, operands[:count], op.inputs, op.updated)
    updates = promoted(code, operands[count + 1 :], op.updates, op.updated)
    sizes = code.sizes(inputs[0])

    lasts = [code.minus(size, 1) for size in sizes]

    def update(build: Builder, counters: Values, carried: Values) -> Values:
        b, at = Code(build), counters[len(guards) :]
        place = _place(b, op, operands[count], at, len(sizes), lambda _, start: start)
        is_inside = b.is_below(place, sizes)
        # An update that falls outside writes back the nearest element.
        indices = [b.index(b.clamped(*pair)) for pair in zip(place, lasts, strict=True)]
        old = [b.extract(each, indices) for each in carried]
        new = b.run(op.body, old + [b.extract(each, at) for each in updates])
        return [
            b.new(tensor.Insert, scalar=b.select(is_inside, x, y), dest=dest, indices=indices)
            for x, y, dest in zip(new, old, carried, strict=True)
        ]

    # An input that is empty has no nearest element.
    guards = [code.least(size, 1) for size in sizes if not isinstance(size, int) or not size]
    ranges = [Range(0, size) for size in (*guards, *code.sizes(updates[0]))]
    return for_nest(code.build, ranges, update, inputs)

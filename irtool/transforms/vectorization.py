"""Replaces a structured op with vectors that have one point of its loops in each lane."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from irtool.analysis.aliases import Aliases
from irtool.dialects import arith, linalg, vector
from irtool.dialects.vector.rules import KIND
from irtool.ir.affine import AffineMap, Constant, Dim
from irtool.ir.core import Operation, Value
from irtool.ir.types import (
    INDEX,
    RankedType,
    VectorType,
    element_of,
)
from irtool.rewrite import Builder, Declined
from irtool.transforms.indexing_maps import (
    init_maps,
    loops_in,
    reduced_loops,
)
from irtool.transforms.lanes import Lanes, body_obstacle, read, write

_EXACT_KINDS: dict[type[Operation], str] = {
    arith.AddI: "add",
    arith.MulI: "mul",
    arith.AndI: "and",
    arith.OrI: "or",
    arith.XOrI: "xor",
    arith.MaxSI: "maxsi",
    arith.MinSI: "minsi",
    arith.MaxUI: "maxui",
    arith.MinUI: "minui",
    arith.MaximumF: "maximumf",
    arith.MinimumF: "minimumf",
}
_KINDS = {**_EXACT_KINDS, arith.AddF: "add", arith.MulF: "mul"}


def vectorize(
    op: linalg.Structured, build: Builder, *, reorders: bool = False, most_lanes: int | None = None
) -> Sequence[Operation] | Declined:
    """Replace `op` with vectors that have an axis for each loop. Returns the new writes.

    A reduced loop that repeats becomes a `vector.multi_reduction`. As that adds in any order, it
    takes a sum or a product of floats only with `reorders`.
    """
    if declined := _obstacle(op, most_lanes) or body_obstacle(op):
        return declined
    shape = [size or 0 for size in op.loop_sizes]
    reduced = reduced_loops(op)
    combiners = combiners_of(op, reorders) if any(shape[loop] > 1 for loop in reduced) else []
    if isinstance(combiners, Declined):
        return combiners
    build = build.on_behalf_of(op)
    lanes, first = Lanes(shape, build), len(op.inputs)
    every, kept = range(len(shape)), [loop for loop in range(len(shape)) if loop not in reduced]

    def dims(number: int, loops: Sequence[int]) -> list[int | None]:
        indices = op.indexing_maps[number].results
        return [indices.index(Dim(loop)) if Dim(loop) in indices else None for loop in loops]

    def start(number: int) -> list[int]:
        map = op.indexing_maps[number]
        origin = [expr.substitute([Constant(0)] * map.dims) for expr in map.results]
        return [each.value for each in origin if isinstance(each, Constant)]

    def load(number: int, loops: Sequence[int]) -> Value:
        base = op.operands[number]
        if not isinstance(base.type, RankedType):
            return base
        return read(build, base, start(number), [shape[n] for n in loops], dims(number, loops))

    def index(loop: int) -> Value:
        steps = build.insert(vector.Step([], [VectorType((shape[loop],), INDEX)])).result
        axes = tuple(size if each == loop else 1 for each, size in enumerate(shape))
        return lanes.spread(_reshaped(steps, axes, build))

    args: list[Value | None] = [None] * len(op.operands)
    for number in filter(op.reads_elements, range(first if combiners else len(args))):
        is_input = number < first
        args[number] = (
            load(number, every) if is_input else _reshaped(load(number, kept), lanes.shape, build)
        )
    values = lanes.run(op, args, index, combiners)
    narrow = tuple(shape[loop] for loop in kept)
    results = [] if combiners else [_reshaped(v, narrow, build) for v in lanes.yielded(op, values)]
    for number, combiner in enumerate(combiners, first):
        (term,) = [v for v in combiner.operands if v is not op.body.entry.args[number]]
        total = load(number, kept)
        if not kept:
            total = build.insert(
                vector.Extract.build(source=total, position=[], result=term.type)
            ).result
        fields = {
            "kind": KIND(_KINDS[type(combiner)]),
            "reduction_dims": reduced,
            "result": total.type,
        }
        source = lanes.spread(values.get(term, term))
        total = build.insert(vector.MultiReduction.build(source=source, acc=total, **fields)).result
        results.append(Lanes(narrow, build).spread(total))
    writes = [
        write(build, value, init, start(n), [dim for dim in dims(n, kept) if dim is not None])
        for n, (value, init) in enumerate(zip(results, op.inits, strict=True), first)
    ]
    build.replace(op, [result for each in writes for result in each.results])
    return writes


def _reshaped(value: Value, shape: tuple[int, ...], build: Builder) -> Value:
    type = VectorType(shape, element_of(value.type))
    return value if type is value.type else build.insert(vector.ShapeCast([value], [type])).result


def _obstacle(op: linalg.Structured, most_lanes: int | None) -> Declined | None:
    shape = op.loop_sizes
    if not all(shape):
        return Declined("a loop is empty, or has no static size", op)
    if most_lanes is not None and (count := prod(size or 0 for size in shape)) > most_lanes:
        return Declined(f"it would take {count} lanes, and at most {most_lanes} are allowed", op)
    if not op.inits or any(getattr(type, "encoding", None) for type in op.operand_types):
        return Declined("it has no init, or an operand has an encoding", op)
    for map in op.indexing_maps:
        moving = [index for index in map.results if not isinstance(index, Constant)]
        if not AffineMap(map.dims, 0, moving).is_projected_permutation:
            return Declined("an index is neither one loop counter nor a constant", op)
    if len({frozenset(loops_in(*map.results)) for map in init_maps(op)}) > 1:
        return Declined("its inits reduce different loops", op)
    if not op.results and may_overlap(op):
        return Declined("it may read elements that it has written", op)
    return None


def may_overlap(op: linalg.Structured) -> bool:
    """Vectors read all before they write any, which loops do not."""
    aliases, maps = Aliases(), op.indexing_maps
    return any(
        number != other
        and isinstance(value.type, RankedType)
        and aliases.may_alias(init, value)
        and not (init is value and maps[number] is maps[other] and maps[number].is_permutation)
        for number, init in enumerate(op.inits, len(op.inputs))
        for other, value in enumerate(op.operands)
    )


def combiners_of(op: linalg.Structured, reorders: bool) -> list[Operation] | Declined:
    """For each init, the one op that folds a term into its element."""
    block, found = op.body.entry, []
    for total, new in zip(block.args[len(op.inputs) :], block.terminator.operands, strict=True):
        combiner = new.producer
        if combiner is None or type(combiner) not in _KINDS or len(new.uses()) != 1:
            return Declined("its body does not end in a plain reduction", op)
        if [user for user, _ in total.uses()] != [combiner]:
            return Declined("its body does more with a running total than update it", op)
        if not reorders and type(combiner) not in _EXACT_KINDS:
            return Declined("reducing floats in another order would change the rounding", combiner)
        found.append(combiner)
    return found

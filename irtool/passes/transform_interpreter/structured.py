"""The transforms that give a structured op another form."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from irtool.dialects import linalg
from irtool.dialects.transform import structured as ops
from irtool.ir.core import Operation
from irtool.passes.transform_interpreter.operands import (
    INEXACT,
    number_rows,
    order_obstacle,
    structured_targets,
)
from irtool.passes.transform_interpreter.script import TRANSFORMS, Payload, Script, failure, require
from irtool.rewrite import Declined
from irtool.transforms.generics import generalize
from irtool.transforms.remainders import pad
from irtool.transforms.tile_loops import interchange, keeps_order
from irtool.transforms.vectorization import combiners_of, may_overlap, vectorize

_MOST_LANES = 1 << 16  # A larger vector is a missed tiling, and exhausts the back end's memory.


@TRANSFORMS.register(ops.Generalize)
def _generalize(script: Script, op: ops.Generalize) -> Sequence[Payload]:
    return [[generalize(each, script.builder(each)) for each in structured_targets(script, op)]]


@TRANSFORMS.register(ops.Interchange)
def _interchange(script: Script, op: ops.Interchange) -> Sequence[Payload]:
    generics: list[Operation] = []
    for target in script.targets(op):
        if not isinstance(target, linalg.Generic):
            raise failure(op, f"needs a 'linalg.generic', but is given '{target.name}'", target)
        loops = range(len(target.iterator_types))
        if sorted(order := op.iterator_interchange or loops) != list(loops):
            raise failure(op, f"needs a permutation of the {len(loops)} loops", target)
        is_ordered = keeps_order(target, [1] * len(loops), order)
        require(op, target, order_obstacle(script, target, is_ordered))
        if not target.results and may_overlap(target):
            require(op, target, Declined("it may read elements that it has written"))
        generics.append(interchange(target, order, script.builder(target)))
    return [generics]


@TRANSFORMS.register(ops.Vectorize)
def _vectorize(script: Script, op: ops.Vectorize) -> Sequence[Payload]:
    rows = number_rows(script, op, op.size_lists[0])
    for target, sizes in zip(structured_targets(script, op), rows, strict=True):
        nest = _with_sizes(script, op, target, sizes)
        build = script.builder(nest)
        outcome = vectorize(nest, build, reorders=script.allows_inexact, most_lanes=_MOST_LANES)
        if isinstance(outcome, Declined) and outcome.see in _float_combiners(nest):
            outcome = Declined(f"{outcome.reason}; {INEXACT}", outcome.see)
        require(op, target, outcome)
    return ()


def _float_combiners(op: linalg.Structured) -> Sequence[Operation]:
    return () if isinstance(found := combiners_of(op, reorders=True), Declined) else found


def _with_sizes(
    script: Script, op: Operation, target: linalg.Structured, sizes: Sequence[int]
) -> linalg.Structured:
    """`target`, padded where a vector has more lanes than its loop has points."""
    own = target.loop_sizes
    if not sizes or tuple(sizes) == own:
        return target
    if len(sizes) != len(own) or any(n < (size or 1) for n, size in zip(sizes, own, strict=True)):
        raise failure(op, "needs a vector size for each loop, no less than its size", target)
    if prod(sizes) > _MOST_LANES:
        raise failure(op, f"needs vector sizes of at most {_MOST_LANES} lanes in all")
    loops = [loop for loop, size in enumerate(own) if size != sizes[loop]]
    multiples = [sizes[loop] for loop in loops]
    padded = require(op, target, pad(target, loops, script.builder(target), multiples))
    if padded.loop_sizes != tuple(sizes):
        require(op, padded, Declined("a loop may be longer than its vector"))
    return padded

"""The transforms of loops, and those that run a pass on a part of the program."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irtool.dialects import scf
from irtool.dialects.transform import rewrites
from irtool.dialects.transform.handles import OnTarget
from irtool.dialects.transform.structured import HoistTransfers
from irtool.ir.core import Operation
from irtool.ir.interfaces import LoopLike
from irtool.passes.canonicalize import Canonicalize, apply_with_folds
from irtool.passes.cse import CSE
from irtool.passes.loop_invariants import hoist_invariants
from irtool.passes.transform_interpreter.script import (
    TRANSFORMS,
    Payload,
    Script,
    failure,
    joined,
    require,
    unsupported,
)
from irtool.transforms.hoisting import hoist_accumulators
from irtool.transforms.remainders import peel
from irtool.transforms.unrolling import peel_first, unroll


@TRANSFORMS.register(rewrites.Peel)
def _peel(script: Script, op: rewrites.Peel) -> Sequence[Payload]:
    rows: list[Sequence[Payload]] = []
    for loop in script.targets(op):
        build = script.builder(loop)
        if op.peel_front:
            rows.append([[require(op, loop, peel_first(loop, build))], [loop]])
        else:
            rows.append([[loop], [require(op, loop, peel(loop, build))]])
    return joined(rows, 2)


@TRANSFORMS.register(rewrites.Unroll)
def _unroll(script: Script, op: rewrites.Unroll) -> Sequence[Payload]:
    for loop in script.targets(op):
        require(op, loop, unroll(loop, op.factor, script.builder(loop)))
    return ()


def _scopes(script: Script, op: OnTarget) -> Iterator[Operation]:
    for target in script.ops(op, op.target):
        if target is op or target in op.ancestors():
            raise op.error("cannot be applied to an op that holds the script; match the functions")
        yield script.current(op, target)


@TRANSFORMS.register(rewrites.ApplyCSE)
def _apply_cse(script: Script, op: rewrites.ApplyCSE) -> Sequence[Payload]:
    for target in _scopes(script, op):
        CSE().run(target, script.remarks, script)
    return ()


@TRANSFORMS.register(rewrites.ApplyLICM)
def _apply_licm(script: Script, op: rewrites.ApplyLICM) -> Sequence[Payload]:
    for loop in _scopes(script, op):
        if not isinstance(loop, LoopLike):
            raise failure(op, f"needs a loop, but is given '{loop.name}'", loop)
        hoist_invariants(loop, script.remarks)
    return ()


@TRANSFORMS.register(rewrites.ApplyPatterns)
def _apply_patterns(script: Script, op: rewrites.ApplyPatterns) -> Sequence[Payload]:
    patterns = op.patterns.walk()
    for each in patterns:
        if not isinstance(each, rewrites.Canonicalization):
            raise unsupported(each)
    limits = {"max_num_rewrites": op.max_num_rewrites}
    if op.max_iterations != -1:
        limits["max_iterations"] = op.max_iterations
    if any(limit < 1 and limit != -1 for limit in limits.values()):
        raise op.error("needs limits that are positive, or -1 for none")
    for target in _scopes(script, op):
        for again in range(1 + op.apply_cse):
            if again:
                CSE().run(target, script.remarks, script)
            if patterns:
                Canonicalize(**limits).run(target, script.remarks, script)
            else:
                apply_with_folds(target, [], (), script.remarks)
    return ()


@TRANSFORMS.register(HoistTransfers)
def _hoist_transfers(script: Script, op: HoistTransfers) -> Sequence[Payload]:
    for target in _scopes(script, op):
        for loop in reversed(target.walk()[1:]):
            if isinstance(loop, LoopLike):
                hoist_invariants(loop, script.remarks)
            if isinstance(loop, scf.For):
                new, _, miss = hoist_accumulators(loop, script.builder(loop))
                script.follow(loop, new)
                if miss:
                    script.remarks.declined(new, miss)
    return [script.ops(op, op.target)]

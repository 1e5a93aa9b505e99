"""The scf dialect. Parallel loops, which may race, have no encoding."""

from __future__ import annotations

from typing import Any

from irtool.dialects import scf
from irtool.ir.core import Operation
from irtool.ir.types import I1
from irtool.smt.encoder import Encoder, encodes
from irtool.smt.logic.integers import from_truth, truth
from irtool.smt.logic.terms import FALSE, TRUE, NoProof, Term, equal
from irtool.smt.loops import (
    BOUND,
    MOST_TRIPS,
    Loop,
    Range,
    encode_by_induction,
    encode_counting_loop,
)
from irtool.smt.values import Scalar


@encodes(scf.If)
def _if(e: Encoder, op: scf.If) -> list[Any]:
    return encode_if(e, op, e.condition(op.operands[0]))


def encode_if(e: Encoder, op: Operation, condition: Term) -> list[Any]:
    first, second = op.regions
    return e.branch(
        condition, lambda e: e.run(first), lambda e: e.run(second) if second.blocks else []
    )


@encodes(scf.IndexSwitch)
def _switch(e: Encoder, op: scf.IndexSwitch) -> list[Any]:
    selector = e.number(op.selector)

    def from_case(e: Encoder, number: int) -> list[Any]:
        if number == len(op.cases):
            return e.run(op.default_region)
        return e.branch(
            equal(selector, op.cases[number]),
            lambda e: e.run(op.case_regions[number]),
            lambda e: from_case(e, number + 1),
        )

    return from_case(e, 0)


@encodes(scf.ExecuteRegion)
def _execute(e: Encoder, op: scf.ExecuteRegion) -> list[Any]:
    return e.run(op.body)


@encodes(scf.For)
def _for(e: Encoder, op: scf.For) -> list[Any]:
    bounds = [e.number(value, signed=not op.unsigned) for value in op.operands[:3]]
    return encode_counting_loop(e, op, Range(*bounds))


@encodes(scf.Condition)
def _condition(e: Encoder, op: scf.Condition) -> list[Any]:
    return [Scalar(from_truth(e.condition(op.condition))), *e.all(op.values)]


@encodes(scf.While)
def _while(e: Encoder, op: scf.While) -> list[Any]:
    e.proof.has_loops = True
    if e.proof.strategy.unrolls:
        return _unrolled(e, op, e.all(op.inits), BOUND, MOST_TRIPS)

    def body(e: Encoder, _: Term, carried: list[Any]) -> list[Any]:
        goes_on, *passed = e.run(op.before, carried[1:])
        following = e.branch(
            truth(goes_on.term), lambda e: e.run(op.after, passed), lambda _: carried[1:]
        )
        return [goes_on, *following]

    inits, types = [Scalar(from_truth(TRUE)), *e.all(op.inits)], [I1, *op.operand_types]
    last = encode_by_induction(e, Loop(op, None, inits, types, body))
    goes_on, *passed = e.run(op.before, last[1:])
    if e.is_original:
        e.assume(~truth(goes_on.term))
    return passed


def _unrolled(e: Encoder, op: scf.While, carried: list[Any], open: int, trips: int) -> list[Any]:
    """At most `trips` more, of which `open` may depend on the input."""
    goes_on, *passed = e.run(op.before, carried)
    condition = truth(goes_on.term)
    if condition is not FALSE and not trips:
        raise NoProof("a loop is too long to unroll")
    if condition.op != "constant" and not open:
        e.assume(~condition)
        e.proof.bound = BOUND
        return passed
    open -= condition is not TRUE
    return e.branch(
        condition,
        lambda e: _unrolled(e, op, e.run(op.after, passed), open, trips - 1),
        lambda _: passed,
    )

"""The cf dialect. Each path is followed to the end of its region."""

from __future__ import annotations

from typing import Any

from irtool.dialects import cf
from irtool.ir.traits import Branch
from irtool.ir.types import bit_width
from irtool.smt.encoder import Encoder, encodes
from irtool.smt.logic import integers


def _jump(e: Encoder, op: Branch, successor: int) -> list[Any]:
    e.jumps += 1
    return e.enter(op.successors[successor], e.all(op.successor_operands(successor)))


@encodes(cf.Assert)
def _assert(e: Encoder, op: cf.Assert) -> None:
    e.require(e.condition(op.condition))


@encodes(cf.Br)
def _branch(e: Encoder, op: cf.Br) -> list[Any]:
    return _jump(e, op, 0)


@encodes(cf.CondBr)
def _branch_if(e: Encoder, op: cf.CondBr) -> list[Any]:
    return e.branch(e.condition(op.condition), lambda e: _jump(e, op, 0), lambda e: _jump(e, op, 1))


@encodes(cf.Switch)
def _switch(e: Encoder, op: cf.Switch) -> list[Any]:
    flag, width, cases = e.defined(op.flag), bit_width(op.flag.type), list(op.cases)

    def from_case(e: Encoder, number: int) -> list[Any]:
        if number == len(cases):
            return _jump(e, op, 0)
        return e.branch(
            integers.equal(flag, integers.wrap(cases[number].value, width)),
            lambda e: _jump(e, op, number + 1),
            lambda e: from_case(e, number + 1),
        )

    return from_case(e, 0)

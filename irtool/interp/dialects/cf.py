"""The cf dialect."""

from __future__ import annotations

import numpy as np

from irtool.dialects import cf
from irtool.interp.compiled.compiler import jump
from irtool.interp.faults import Undefined
from irtool.interp.machine import Jump, Machine
from irtool.interp.registry import semantics
from irtool.ir.traits import HasEdges


def take_branch(m: Machine, op: HasEdges, successor: int) -> Jump:
    return jump(m, op.successors[successor], m.all(op.successor_operands(successor)))


@semantics(cf.Assert, lanewise=True)
def _assert(m: Machine, op: cf.Assert) -> None:
    if not np.all(m[op.condition].defined("its condition")):
        raise Undefined(f"failed: {op.message}")


@semantics(cf.Br, lanewise=True)
def _branch(m: Machine, op: cf.Br) -> Jump:
    return take_branch(m, op, 0)


@semantics(cf.CondBr, lanewise=True)
def _branch_if(m: Machine, op: cf.CondBr) -> Jump:
    return take_branch(m, op, 0 if m.number(op.condition, "its condition") else 1)


@semantics(cf.Switch, lanewise=True)
def _switch(m: Machine, op: cf.Switch) -> Jump:
    return take_branch(m, op, case_taken(m, op))


def case_taken(m: Machine, op: cf.HasCases) -> int:
    flag = m.number(op.flag, "its flag")
    matches = (n for n, case in enumerate(op.cases, 1) if flag in (case.signed, case.unsigned))
    return next(matches, 0)

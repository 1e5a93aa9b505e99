"""The control flow of the llvm dialect. Its arithmetic runs through scalar bodies."""

from __future__ import annotations

from irtool.dialects import llvm
from irtool.interp.faults import Undefined
from irtool.interp.machine import Jump, Machine
from irtool.interp.registry import semantics


@semantics(llvm.Br, lanewise=True)
def _branch(m: Machine, op: llvm.Br) -> Jump:
    return Jump(op.successors[0], m.all(op.values))


@semantics(llvm.CondBr, lanewise=True)
def _branch_if(m: Machine, op: llvm.CondBr) -> Jump:
    taken = 0 if m.number(op.condition, "its condition") else 1
    return Jump(op.successors[taken], m.all(op.passed[taken]))


@semantics(llvm.Unreachable)
def _unreachable(m: Machine, op: llvm.Unreachable) -> None:
    raise Undefined("was reached")

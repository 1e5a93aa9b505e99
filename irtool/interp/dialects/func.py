"""The func dialect. A function as a value is its op."""

from __future__ import annotations

from typing import Any

from irtool.dialects import func
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.ir.core import Operation
from irtool.ir.symbols import FunctionLike


def function_named(m: Machine, user: Operation, name: str) -> FunctionLike:
    function = m.program.lookup(user, name)
    if not isinstance(function, FunctionLike):
        raise Unsupported(f"needs @{name}, which is not a function that irtool knows")
    return function


@semantics(func.Call, lanewise=True)
def _call(m: Machine, op: func.Call) -> list[Any]:
    return m.call(function_named(m, op, op.callee), m.all(op.operands))


@semantics(func.CallIndirect, lanewise=True)
def _call_indirect(m: Machine, op: func.CallIndirect) -> list[Any]:
    return m.call(m[op.callee], m.all(op.arguments))


@semantics(func.Constant)
def _constant(m: Machine, op: func.Constant) -> FunctionLike:
    return function_named(m, op, op.value)

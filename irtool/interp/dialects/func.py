"""The func dialect. A function as a value is its op."""

from __future__ import annotations

from collections.abc import Sequence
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


def call(m: Machine, function: FunctionLike, args: Sequence[Any]) -> list[Any]:
    if function.body.blocks:
        return m.call(function, args)
    from irtool.interp.library import call_declared

    return call_declared(m, function, args)


@semantics(func.Call, lanewise=True)
def _call(m: Machine, op: func.Call) -> list[Any]:
    return call(m, function_named(m, op, op.callee), m.all(op.operands))


@semantics(func.CallIndirect, lanewise=True)
def _call_indirect(m: Machine, op: func.CallIndirect) -> list[Any]:
    return call(m, m[op.callee], m.all(op.arguments))


@semantics(func.Constant)
def _constant(m: Machine, op: func.Constant) -> FunctionLike:
    return function_named(m, op, op.value)

"""Branches and calls."""

from __future__ import annotations

from typing import Any

from irtool.dialects import llvm
from irtool.interp.addresses import address_in, addresses, place_of
from irtool.interp.dialects.cf import case_taken, take_branch
from irtool.interp.dialects.func import call, function_named
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Jump, Machine
from irtool.interp.registry import semantics
from irtool.ir.core import Operation
from irtool.ir.symbols import FunctionLike


@semantics(llvm.Br, lanewise=True)
def _branch(m: Machine, op: llvm.Br) -> Jump:
    return take_branch(m, op, 0)


@semantics(llvm.CondBr, lanewise=True)
def _branch_if(m: Machine, op: llvm.CondBr) -> Jump:
    return take_branch(m, op, 0 if m.number(op.condition, "its condition") else 1)


@semantics(llvm.Switch, lanewise=True)
def _switch(m: Machine, op: llvm.Switch) -> Jump:
    return take_branch(m, op, case_taken(m, op))


@semantics(llvm.Unreachable, "llvm.intr.trap")
def _unreachable(m: Machine, op: Operation) -> None:
    raise Undefined("was reached")


@semantics(llvm.Call, lanewise=True)
def _call(m: Machine, op: llvm.Call) -> list[Any]:
    function, args = function_named(m, op, op.callee), m.all(op.operands)
    return _call_as(m, op, function, args)


@semantics(llvm.IndirectCall)
def _call_indirect(m: Machine, op: llvm.IndirectCall) -> list[Any]:
    place, *args = m.all(op.operands)
    known, address = addresses(m), address_in(place)
    function = known.targets.get(place_of(address))
    if not isinstance(function, FunctionLike) or known.of(function) != address:
        raise Undefined("calls through a pointer that is not that of a function")
    inputs, results = function.signature.inputs, function.signature.results
    given = op.operand_types[1:][: len(inputs) if op.variadic_type else None]
    if (tuple(given), tuple(op.result_types)) != (tuple(inputs), tuple(results)):
        raise Undefined(f"calls @{function.sym_name} as if it had another type")
    return _call_as(m, op, function, args)


def _call_as(
    m: Machine, op: llvm.CallAttributes, function: FunctionLike, args: list[Any]
) -> list[Any]:
    if not isinstance(function, llvm.Func):
        raise Unsupported(f"calls @{function.sym_name}, which is not an 'llvm.func'")
    if function.convention is not op.convention:
        raise Undefined(f"needs the convention of its callee, {function.convention.case}")
    return call(
        m, function, args[: len(function.signature.inputs)] if function.body.blocks else args
    )

"""IREE's `util` dialect."""

from __future__ import annotations

from typing import Any

import numpy as np

from irtool.dialects import util
from irtool.interp.dialects.func import function_named
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.constants import data_of, static_shape
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import dtype_of
from irtool.ir.attributes import TypedAttr
from irtool.ir.core import Operation
from irtool.ir.types import RankedType, Type, bit_width, element_of


@semantics(util.Call, lanewise=True)
def _call(m: Machine, op: util.Call) -> list[Any]:
    function = function_named(m, op, op.callee)
    signature = function.signature
    if (*signature.inputs, None, *signature.results) != (*op.operand_types, None, *op.result_types):
        raise Unsupported(f"does not have the type of @{op.callee}")
    return m.call(function, m.all(op.operands))


class _Globals(dict[util.Global, Any]):
    def __missing__(self, op: util.Global) -> Data:
        if isinstance(op.initial_value, TypedAttr):
            self[op] = data = data_of(op.initial_value)
            return data
        if op.initial_value is not None:
            raise Unsupported(f"needs @{op.sym_name}, whose contents are not in the file")
        shape = static_shape(op.type) if isinstance(op.type, RankedType) else ()
        return Data(np.zeros((), dtype_of(element_of(op.type)))[()]).broadcast(shape)


def global_values(m: Machine, op: util.Global) -> _Globals:
    """Those of the module of `op`. Its initializers run when they are first asked for."""
    key = _Globals, op.parent
    if key not in m.state:
        m.state[key] = _Globals()
        for initializer in op.code:
            with m.set_aside({}), m.mode(lanes=False):
                m.run(initializer.regions[0])
    values: _Globals = m.state[key]
    return values


def _global(m: Machine, op: util.GlobalAccess, type: Type) -> util.Global:
    found = m.program.lookup(op, op.symbol)
    if not isinstance(found, util.Global) or found.type is not type:
        raise Unsupported(f"needs @{op.symbol} to be a global of type {type}")
    return found


@semantics(util.GlobalLoad)
def _load(m: Machine, op: util.GlobalLoad) -> Any:
    variable = _global(m, op, op.result.type)
    return global_values(m, variable)[variable]


@semantics(util.GlobalStore)
def _store(m: Machine, op: util.GlobalStore) -> None:
    variable = _global(m, op, op.value.type)
    global_values(m, variable)[variable] = m[op.value]


@semantics(util.OptimizationBarrier, lanewise=True)
def _barrier(m: Machine, op: Operation) -> list[Any]:
    return m.all(op.operands)


@semantics(util.UnfoldableConstant)
def _constant(m: Machine, op: util.UnfoldableConstant) -> Data:
    return data_of(op.value)


@semantics(util.AssumeInt)
def _assume(m: Machine, op: util.AssumeInt) -> list[Any]:
    for value, choices in zip(op.values, op.assumptions, strict=True):
        number = m.number(value, "an operand") % (1 << bit_width(value.type))
        if choices and not any(_holds(each, number) for each in choices):
            raise Undefined(f"assumes something that is not true of {number}")
    return m.all(op.operands)


def _holds(assumption: util.Assumption, number: int) -> bool:
    most = number if assumption.umax is None else assumption.umax % (1 << 64)
    return (assumption.umin or 0) <= number <= most and number % (assumption.udiv or 1) == 0

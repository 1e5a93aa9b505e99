"""Control flow. A tuple is a Python tuple, and a token is an empty one."""

from __future__ import annotations

from typing import Any, NoReturn

from irtool.dialects.stablehlo import control, tuples
from irtool.dialects.stablehlo.devices import NeedsDevices
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data, require_fit
from irtool.ir.core import Operation


def fitted(op: Operation, results: list[Any]) -> list[Any]:
    """`results`, once they are seen to have the sizes that the types of `op` state."""
    if len(results) != len(op.results):
        raise Unsupported(f"gives {len(results)} values, but has {len(op.results)} results")
    for result, type in zip(results, op.result_types, strict=True):
        if isinstance(result, Data):
            require_fit(result.shape, type)
    return results


@semantics(control.While)
def _while(m: Machine, op: control.While) -> list[Any]:
    carried = m.all(op.inits)
    while m.run(op.cond, carried)[0].defined("its condition"):
        carried = m.run(op.body, carried)
    return fitted(op, carried)


@semantics(control.If)
def _if(m: Machine, op: control.If) -> list[Any]:
    holds = m.number(op.selector, "its condition")
    return fitted(op, m.run(op.true_branch if holds else op.false_branch))


@semantics(control.Case)
def _case(m: Machine, op: control.Case) -> list[Any]:
    number = m.number(op.selector, "its index")
    return fitted(op, m.run(op.branches[number if 0 <= number < len(op.branches) else -1]))


@semantics(tuples.Tuple)
def _tuple(m: Machine, op: tuples.Tuple) -> tuple[Any, ...]:
    return tuple(m.all(op.values))


@semantics(tuples.GetTupleElement)
def _member(m: Machine, op: tuples.GetTupleElement) -> list[Any]:
    return fitted(op, [m[op.operand][op.index]])


@semantics(tuples.AfterAll, tuples.CreateToken)
def _token(m: Machine, op: Operation) -> tuple[()]:
    return ()


@semantics(tuples.OptimizationBarrier)
def identity(m: Machine, op: Operation) -> list[Any]:
    return m.all(op.operands)


@semantics(NeedsDevices)
def _refuse_devices(m: Machine, op: Operation) -> NoReturn:
    raise Unsupported("cannot run, because it needs other devices or a host")

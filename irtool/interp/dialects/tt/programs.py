"""Calls, the grid, and assertions."""

from __future__ import annotations

from typing import Any

import numpy as np

from irtool.dialects import tt
from irtool.interp.dialects.func import function_named
from irtool.interp.faults import Undefined
from irtool.interp.kernels import launch_of
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data


@semantics(tt.Call, lanewise=True)
def _call(m: Machine, op: tt.Call) -> list[Any]:
    return m.call(function_named(m, op, op.callee), m.all(op.operands))


@semantics(tt.GetProgramId)
def _program_id(m: Machine, op: tt.GetProgramId) -> Data:
    return Data(np.int32(launch_of(m).program[op.dimension]))


@semantics(tt.GetNumPrograms)
def _program_count(m: Machine, op: tt.GetNumPrograms) -> Data:
    return Data(np.int32(launch_of(m).grid[op.dimension]))


@semantics(tt.Assert)
def _assert(m: Machine, op: tt.Assert) -> None:
    condition = m[op.condition]
    # An undefined element may be one that a mask discards.
    if not np.all(condition.array | condition.mask):
        raise Undefined(f"failed: {op.message}")


@semantics(tt.Print)
def _print(m: Machine, op: tt.Print) -> None:
    """Its output is no result of the kernel."""

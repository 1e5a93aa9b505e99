"""The globals of a run, whichever dialect declares them."""

from __future__ import annotations

from typing import Any

from irtool.dialects import memref, util
from irtool.interp.dialects.memref import global_memory
from irtool.interp.dialects.util import global_values
from irtool.interp.machine import Machine
from irtool.interp.values.data import Data

Variable = memref.Global | util.Global


def value_of(m: Machine, op: Variable) -> Any:
    """A `Buffer` for a global in memory."""
    return global_memory(m, op) if isinstance(op, memref.Global) else global_values(m, op)[op]


def assign(m: Machine, op: Variable, data: Data) -> None:
    if isinstance(op, memref.Global):
        global_memory(m, op).write(data)
    else:
        global_values(m, op)[op] = data

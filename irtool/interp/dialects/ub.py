"""The ub dialect."""

from __future__ import annotations

from irtool.dialects import ub
from irtool.interp.faults import Undefined
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.constants import static_shape
from irtool.interp.values.data import Data
from irtool.interp.values.memory import Buffer
from irtool.interp.values.numerics import dtype_of
from irtool.ir.types import MemRefType, element_of


@semantics(ub.Poison, lanewise=True)
def _poison(m: Machine, op: ub.Poison) -> Data | Buffer:
    type = op.result.type
    shape, dtype = static_shape(type), dtype_of(element_of(type))
    if isinstance(type, MemRefType):
        buffer = m.allocate(shape, type.element, "heap")
        buffer.allocation.release("is poison")
        return buffer
    m.reserve(shape, dtype)
    return Data.blank(shape, dtype)


@semantics(ub.Unreachable)
def _unreachable(m: Machine, op: ub.Unreachable) -> None:
    raise Undefined("was reached")

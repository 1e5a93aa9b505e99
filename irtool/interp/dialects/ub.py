"""The ub dialect."""

from __future__ import annotations

from typing import NoReturn

from irtool.dialects import ub
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.constants import static_shape
from irtool.interp.values.data import Data
from irtool.interp.values.memory import Buffer
from irtool.interp.values.numerics import dtype_of
from irtool.ir.types import DialectType, MemRefType, element_of


class _Handle:
    """Poison of a dialect's own type, such as a token. It can only be passed on."""

    def __getattr__(self, name: str) -> NoReturn:
        raise Undefined("uses a value that is poison")


@semantics(ub.Poison, lanewise=True)
def _poison(m: Machine, op: ub.Poison) -> Data | Buffer | _Handle:
    type = op.result.type
    try:
        shape, dtype = static_shape(type), dtype_of(element_of(type))
    except Unsupported:
        if isinstance(type, DialectType):
            return _Handle()
        raise
    if isinstance(type, MemRefType):
        buffer = m.allocate(shape, type.element, "heap")
        buffer.allocation.release("is poison")
        return buffer
    m.reserve(shape, dtype)
    return Data.blank(shape, dtype)


@semantics(ub.Unreachable)
def _unreachable(m: Machine, op: ub.Unreachable) -> None:
    raise Undefined("was reached")

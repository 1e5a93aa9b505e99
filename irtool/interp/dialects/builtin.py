"""The builtin dialect."""

from __future__ import annotations

from typing import Any

from irtool.dialects.builtin import UnrealizedConversionCast
from irtool.dialects.scalar_ops import signless
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics


@semantics(UnrealizedConversionCast, lanewise=True)
def _cast(m: Machine, op: UnrealizedConversionCast) -> list[Any]:
    # Integers are stored alike whatever the sign of their type.
    if [*map(signless, op.operand_types)] != [*map(signless, op.result_types)]:
        raise Unsupported("stands for a conversion that the program does not spell out")
    return m.all(op.operands)

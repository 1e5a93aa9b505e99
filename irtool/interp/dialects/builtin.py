"""The builtin dialect."""

from __future__ import annotations

from typing import Any

from irtool.dialects.builtin import UnrealizedConversionCast
from irtool.dialects.scalar_ops import signless
from irtool.interp.descriptors import lowered, lowered_type, raised
from irtool.interp.faults import Unsupported
from irtool.interp.layouts import conformed
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.memory import Buffer
from irtool.ir.types import TensorType, UnrankedTensorType


@semantics(UnrealizedConversionCast, lanewise=True)
def _cast(m: Machine, op: UnrealizedConversionCast) -> list[Any]:
    # Integers are stored alike whatever the sign of their type.
    if [*map(signless, op.operand_types)] == [*map(signless, op.result_types)]:
        return m.all(op.operands)
    if len(op.operands) == len(op.results) == 1:
        (old,), (new,), value = op.operand_types, op.result_types, m[op.operands[0]]
        if not any(isinstance(type, TensorType | UnrankedTensorType) for type in (old, new)):
            if lowered_type(old) is new:
                return [lowered(m, value, old)]
            if lowered_type(new) is old:
                value = raised(m, value, new)
                return [conformed(value, new) if isinstance(value, Buffer) else value]
    raise Unsupported("stands for a conversion that the program does not spell out")

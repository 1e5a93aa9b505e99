"""The builtin dialect."""

from __future__ import annotations

from typing import Any

from irtool.dialects.builtin import UnrealizedConversionCast
from irtool.dialects.scalar_ops import signless
from irtool.smt.encoder import Encoder, encodes
from irtool.smt.logic.terms import NoProof


@encodes(UnrealizedConversionCast)
def _cast(e: Encoder, op: UnrealizedConversionCast) -> list[Any]:
    if [*map(signless, op.operand_types)] != [*map(signless, op.result_types)]:
        raise NoProof(f"'{op.name}' has no encoding between these types")
    return e.all(op.operands)

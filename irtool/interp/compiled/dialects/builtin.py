"""The casts that half-lowered code has between `index` and an integer."""

from __future__ import annotations

from irtool.dialects.builtin import UnrealizedConversionCast
from irtool.interp.compiled.source import RULES, Source
from irtool.interp.descriptors import lowered_type
from irtool.interp.values.numerics import is_integer
from irtool.ir.core import Operation
from irtool.ir.types import INDEX


@RULES.register(UnrealizedConversionCast)
def _cast(source: Source, op: Operation, *names: str) -> list[str] | None:
    types = (*op.result_types, *op.operand_types)
    if len(op.results) != 1 or len(types) != 2 or not all(map(is_integer, types)):
        return None
    return [f"{names[0]} = {names[1]}"] if {*types} == {INDEX, lowered_type(INDEX)} else None

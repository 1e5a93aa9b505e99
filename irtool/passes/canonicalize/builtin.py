"""Laws of the builtin dialect."""

from __future__ import annotations

from irtool.dialects.builtin import UnrealizedConversionCast
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical


@canonical
def cancel_conversions(op: UnrealizedConversionCast, build: Builder) -> Outcome:
    """A cast that changes no type, or that undoes another, is not needed."""
    if op.operand_types == op.result_types:
        return op.inputs
    inner = op.inputs[0].producer if op.inputs else None
    if not isinstance(inner, UnrealizedConversionCast) or inner.outputs != op.inputs:
        return None
    return inner.inputs if inner.operand_types == op.result_types else None

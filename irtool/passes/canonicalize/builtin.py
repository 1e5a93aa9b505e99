"""This pattern removes the casts that a conversion between dialects leaves behind."""

from __future__ import annotations

from irtool.dialects.builtin import UnrealizedConversionCast
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical


@canonical
def cancel_conversions(op: UnrealizedConversionCast, build: Builder) -> Outcome:
    """An `unrealized_conversion_cast` is removed if it changes no type or undoes another.

    Before: unrealized_conversion_cast(unrealized_conversion_cast(%x : A to B) to A)
    After:  %x
    """
    if op.operand_types == op.result_types:
        return op.inputs
    inner = op.inputs[0].producer if op.inputs else None
    if not isinstance(inner, UnrealizedConversionCast) or inner.outputs != op.inputs:
        return None
    return inner.inputs if inner.operand_types == op.result_types else None

"""This pattern makes calls direct, which lets `--inline` see their callees."""

from __future__ import annotations

from irtool.dialects import func
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical


@canonical
def call_directly(op: func.CallIndirect, build: Builder) -> Outcome:
    """An indirect call of a constant function becomes a direct call.

    Before: func.call_indirect (func.constant @f)(%x)
    After:  func.call @f(%x)
    """
    constant = op.callee.producer
    if not isinstance(constant, func.Constant):
        return None
    return func.Call(op.arguments, op.result_types, {**op.attrs, "callee": constant.constant})

"""The func dialect. A function without a body may do anything with all that it can reach."""

from __future__ import annotations

from typing import Any

from irtool.dialects import func
from irtool.smt.encoder import Encoder, encodes
from irtool.smt.logic.terms import NoProof
from irtool.smt.opaque import encode_as


@encodes(func.Call)
def _call(e: Encoder, op: func.Call) -> list[Any]:
    callee, args = e.lookup(op.callee), e.all(op.operands)
    if e.in_kernel or not isinstance(callee, func.Func):
        raise NoProof(f"@{op.callee} is a kind of function that has no encoding")
    if callee.body.blocks:
        return e.run_apart(callee.body, args, {})
    why = f"a call of @{op.callee}, which has no body, does not stay as it was"
    return encode_as(e, (op.callee, callee.signature), args, op, None, why)

"""Laws of float arithmetic."""

from __future__ import annotations

from irtool.dialects import arith
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical


@canonical
def cancel_negations(op: arith.NegF | arith.MulF | arith.DivF, build: Builder) -> Outcome:
    """Two negations cancel, in a row or on both operands of a `mulf` or `divf`.

    Before: arith.negf(arith.negf(%x)), arith.mulf(arith.negf(%a), arith.negf(%b))
    After:  %x, arith.mulf(%a, %b)
    """
    plain = []
    for operand in op.operands:
        if not isinstance(negation := operand.producer, arith.NegF):
            return None
        plain.append(negation.operand)
    return plain if isinstance(op, arith.NegF) else op.remake(plain, op.result_types)

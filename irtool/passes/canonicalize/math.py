"""Laws of the math dialect, beyond the folding of constants."""

from __future__ import annotations

from irtool.dialects import arith, math
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical

Rounding = math.Ceil | math.Floor | math.Trunc | math.Round | math.RoundEven


@canonical
def drop_second_rounding(op: Rounding, build: Builder) -> Outcome:
    return op.operand if isinstance(op.operand.producer, Rounding) else None


@canonical
def drop_second_magnitude(op: math.AbsI, build: Builder) -> Outcome:
    return op.operand if isinstance(op.operand.producer, math.AbsI) else None


@canonical
def ignore_replaced_sign(op: math.AbsF | math.CopySign, build: Builder) -> Outcome:
    """|-x| = |x|: these ops read only the magnitude of their first operand."""
    inner = op.operands[0].producer
    if not isinstance(inner, arith.NegF | math.AbsF | math.CopySign):
        return None
    build.set_operand(op, 0, inner.operands[0])
    return True

"""The ops of this dialect also fold on constants."""

from __future__ import annotations

from irtool.dialects import arith, math
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical

Rounding = math.Ceil | math.Floor | math.Trunc | math.Round | math.RoundEven


@canonical
def drop_second_rounding(op: Rounding, build: Builder) -> Outcome:
    """Rounding a float that is already rounded to an integer changes nothing.

    Before: math.floor(math.ceil(%x))
    After:  math.ceil(%x)
    """
    return op.operand if isinstance(op.operand.producer, Rounding) else None


@canonical
def drop_second_magnitude(op: math.AbsI, build: Builder) -> Outcome:
    """A second `absi` changes nothing.

    Before: math.absi(math.absi(%x))
    After:  math.absi(%x)
    """
    return op.operand if isinstance(op.operand.producer, math.AbsI) else None


@canonical
def ignore_replaced_sign(op: math.AbsF | math.CopySign, build: Builder) -> Outcome:
    """An `absf` or `copysign` skips an op that changes only the sign of its first operand.

    Before: math.absf(arith.negf(%x))
    After:  math.absf(%x)
    """
    inner = op.operands[0].producer
    if not isinstance(inner, arith.NegF | math.AbsF | math.CopySign):
        return None
    build.set_operand(op, 0, inner.operands[0])
    return True

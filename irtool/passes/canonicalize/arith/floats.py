"""Laws of float arithmetic."""

from __future__ import annotations

import math

from irtool.dialects import arith
from irtool.ir.attributes import FloatAttr
from irtool.ir.core import Operation
from irtool.passes.canonicalize.arith.operands import real
from irtool.rewrite import Builder, Declined, Outcome
from irtool.rewrite.canonical import canonical

Extreme = arith.MaximumF | arith.MinimumF | arith.MaxNumF | arith.MinNumF

# For a right operand: the flags that the law needs, and which operand is then the result.
_SPECIAL: dict[type[Operation], list[tuple[float, set[str], int]]] = {
    arith.AddF: [(-0.0, set(), 0), (0.0, {"nsz"}, 0)],
    arith.SubF: [(0.0, set(), 0), (-0.0, {"nsz"}, 0)],
    arith.MulF: [(1.0, set(), 0), (0.0, {"nnan", "nsz"}, 1), (-0.0, {"nnan", "nsz"}, 1)],
    arith.DivF: [(1.0, set(), 0)],
    arith.RemF: [],
    arith.MaximumF: [(-math.inf, set(), 0)],
    arith.MinimumF: [(math.inf, set(), 0)],
    arith.MaxNumF: [(-math.inf, {"nnan"}, 0), (math.inf, set(), 1)],
    arith.MinNumF: [(math.inf, {"nnan"}, 0), (-math.inf, set(), 1)],
}


@canonical
def drop_special_float(op: arith.FloatBinary, build: Builder) -> Outcome:
    """x + -0.0 = x, x * 1.0 = x, x + NaN = NaN, and their like."""
    laws = _SPECIAL.get(type(op))
    if laws is None or (constant := real(op.operands[1])) is None:
        return None
    if math.isnan(constant.value):
        return op.lhs if isinstance(op, arith.MaxNumF | arith.MinNumF) else op.rhs
    for special, flags, result in laws:
        if constant.value == special and constant is FloatAttr.of(special, constant.type):
            if missing := ",".join(sorted(flags - op.fastmath.cases)):
                return Declined(f"folding its operand {special} needs fastmath<{missing}>")
            return op.operands[result]
    return None


@canonical
def fold_equal_extremes(op: Extreme, build: Builder) -> Outcome:
    return op.lhs if op.lhs is op.rhs else None


@canonical
def cancel_negations(op: arith.NegF | arith.MulF | arith.DivF, build: Builder) -> Outcome:
    """--x = x, -a * -b = a * b, -a / -b = a / b."""
    plain = []
    for operand in op.operands:
        if not isinstance(negation := operand.producer, arith.NegF):
            return None
        plain.append(negation.operand)
    return plain if isinstance(op, arith.NegF) else op.remake(plain, op.result_types)

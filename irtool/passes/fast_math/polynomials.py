"""`--math-polynomial-approximation`.

The coefficients are minimax fits for relative error, on the intervals that their comments give.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import e, inf, log2, nan
from typing import Any

from irtool.dialects import math
from irtool.dialects.scalars import Scalars
from irtool.ir.core import Operation, Value
from irtool.ir.types import F32, I32, ShapedType, Type, element_of, has_open_sizes
from irtool.passes.fast_math.bodies import may_rewrite
from irtool.rewrite import Builder, Declined, Pass, Remarks

# (exp(r) - 1 - r) / r^2, for |r| <= ln(2) / 2
_EXP = (0.49999994, 0.1666652, 0.041668393, 0.008368756, 0.0013814517)
# (log(1 + f) - f) / f^2, for sqrt(1/2) <= 1 + f <= sqrt(2)
_LOG = (
    *(-0.49999988, 0.33333325, -0.25001583, 0.20001975, -0.16609082),
    *(0.14181812, -0.13242984, 0.12904505, -0.0762187),
)
# f(x) / x as a quotient of two polynomials in x^2, up to the x from which f(x) rounds to 1
_TANH = (
    (1.0, 0.1338398, 0.0034989966, 2.0661271e-05, 1.3419833e-08),
    (1.0, 0.467173, 0.025890209, 0.00032910393, 7.8047344e-07),
    9.0,
)
_ERF = (
    (1.1283792, 0.18987969, 0.05267933, 0.0037428457, 0.00028433936, 2.0538841e-06),
    (1.0, 0.50160944, 0.113891445, 0.01492402, 0.0011569334, 3.8102287e-05),
    3.92,
)

# The first part has so few bits that its product with an exponent is exact.
_LN2_HIGH = 355 / 512
_LN2_LOW = 1 / log2(e) - _LN2_HIGH
_FRACTION_BITS, _BIAS = 23, 127
# Adding this rounds to a whole number, which then stands in the low bits of the sum.
_ROUNDER, _ROUNDER_BITS = 1.5 * 2**_FRACTION_BITS, 0x4B400000
_SQRT_HALF_BITS = 0x3F3504F3


class PolynomialApproximation(Pass, name="math-polynomial-approximation"):
    """Compute `exp`, `tanh`, `erf` and `log` of f32 with polynomials. This changes bits.

    The new code has no calls and no branches, so LLVM can vectorize it. NaNs, infinities, signed
    zeros and subnormals are handled. The largest errors measured, in units in the last place and
    with or without fused multiply-add, are 1 for `exp`, 1 for `log`, 6 for `tanh` and
    7 for `erf`, on a million inputs each.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        for op in root.walk()[1:]:
            rule = _RULES.get(type(op))
            if rule is None:
                continue
            floats, build = op.results[0].type, Builder(op, remarks)
            if element_of(floats) is not F32 or has_open_sizes(floats):
                remarks.declined(op, Declined("it is not on f32, or has a dynamic shape"))
            elif may_rewrite(op, build):
                build.remark(f"replaced '{op.name}' with a polynomial")
                remarks.count("ops approximated")
                build.replace(op, rule(_Code(build, floats), op.operands[0]))


class _Code(Scalars):
    """Works on each element of values that have one shape."""

    def __init__(self, build: Builder, floats: Type) -> None:
        super().__init__(())
        self.build, self.floats = build, floats
        self.integers = floats.with_element(I32) if isinstance(floats, ShapedType) else I32

    def insert(self, op: Operation) -> Sequence[Value]:
        return self.build.insert(op).results

    def constant(self, number: float, type: Type) -> Value:
        return self.build.constant(number, type)

    def where(self, x: Value, predicate: str, limit: float, then: Any, otherwise: Value) -> Value:
        return self.select(self.cmpf(x, limit, predicate=predicate), then, otherwise)

    def polynomial(self, x: Value, coefficients: Sequence[float]) -> Value:
        """The constant term comes first."""
        total = self.constant(coefficients[-1], self.floats)
        for coefficient in coefficients[-2::-1]:
            total = self.addf(self.mulf(total, x), coefficient)
        return total

    def power_of_two(self, exponent: Value) -> Value:
        return self.bitcast(self.shli(self.addi(exponent, _BIAS), _FRACTION_BITS), to=self.floats)


def _exp(b: _Code, x: Value) -> Value:
    """exp(r) * 2^n, where x = r + n ln(2)."""
    x = b.where(x, "olt", -104, -104, x)
    x = b.where(x, "ogt", 89, 89, x)
    rounded = b.addf(b.mulf(x, log2(e)), _ROUNDER)
    n = b.subf(rounded, _ROUNDER)
    r = b.addf(b.mulf(n, -_LN2_LOW), b.addf(b.mulf(n, -_LN2_HIGH), x))
    y = b.addf(b.addf(b.mulf(b.mulf(r, r), b.polynomial(r, _EXP)), r), 1)
    # 2^n itself may be out of range, but its two halves are not.
    exponent = b.subi(b.bitcast(rounded, to=b.integers), _ROUNDER_BITS)
    half = b.shrsi(exponent, 1)
    return b.mulf(b.mulf(y, b.power_of_two(half)), b.power_of_two(b.subi(exponent, half)))


def _log(b: _Code, x: Value) -> Value:
    """log(1 + f) + n ln(2), where x = (1 + f) * 2^n."""
    is_subnormal = b.cmpf(x, 2.0 ** (1 - _BIAS), predicate="olt")
    normal = b.select(is_subnormal, b.mulf(x, 2.0**_FRACTION_BITS), x)
    bits = b.subi(b.bitcast(normal, to=b.integers), _SQRT_HALF_BITS)
    n = b.sitofp(b.shrsi(bits, _FRACTION_BITS), to=b.floats)
    n = b.select(is_subnormal, b.subf(n, _FRACTION_BITS), n)
    fraction = b.addi(b.andi(bits, 2**_FRACTION_BITS - 1), _SQRT_HALF_BITS)
    f = b.subf(b.bitcast(fraction, to=b.floats), 1)
    small = b.addf(b.mulf(b.mulf(f, f), b.polynomial(f, _LOG)), b.mulf(n, _LN2_LOW))
    y = b.addf(b.mulf(n, _LN2_HIGH), b.addf(small, f))
    y = b.where(x, "oeq", inf, inf, y)
    return b.where(x, "ult", 0, nan, b.where(x, "oeq", 0, -inf, y))


def _saturating(
    b: _Code, x: Value, above: Sequence[float], below: Sequence[float], limit: float
) -> Value:
    """An odd function that rises to 1."""
    size, square = b.absf(x), b.mulf(x, x)
    y = b.mulf(size, b.divf(b.polynomial(square, above), b.polynomial(square, below)))
    y = b.where(size, "ogt", limit, 1, y)
    return b.copysign(b.where(y, "ogt", 1, 1, y), x)


_RULES: dict[type[Operation], Callable[[_Code, Value], Value]] = {
    math.Exp: _exp,
    math.Log: _log,
    math.Tanh: lambda b, x: _saturating(b, x, *_TANH),
    math.Erf: lambda b, x: _saturating(b, x, *_ERF),
}

"""Elementwise arithmetic. Unlike that of arith, it is defined for all operands."""

from __future__ import annotations

from irtool.dialects.numerics import complexes
from irtool.dialects.numerics.reals import Real, in_precision
from irtool.dialects.scalar_ops import is_unsigned
from irtool.dialects.scalars import Scalars
from irtool.dialects.stablehlo.elementwise import Binary, GivesReals, Unary
from irtool.ir.core import Value
from irtool.ir.types import F32, ComplexType, FloatType


class Add(Binary, name="stablehlo.add"):
    """The sum. Integers wrap, and for booleans it is `or`."""

    takes_booleans = True

    def compute(self, b: Scalars, lhs: Value, rhs: Value) -> Value:
        return b.add(lhs, rhs)


class Subtract(Binary, name="stablehlo.subtract"):
    """The difference. Integers wrap."""

    def compute(self, b: Scalars, lhs: Value, rhs: Value) -> Value:
        return b.sub(lhs, rhs)


def multiply(b: Scalars, x: Value, y: Value) -> Value:
    return complexes.multiply(b, x, y) if isinstance(x.type, ComplexType) else b.mul(x, y)


class Multiply(Binary, name="stablehlo.multiply"):
    """The product. Integers wrap, and for booleans it is `and`."""

    takes_booleans = True

    def compute(self, b: Scalars, lhs: Value, rhs: Value) -> Value:
        return multiply(b, lhs, rhs)


class Divide(Binary, name="stablehlo.divide"):
    """The quotient. For integers it is cut toward zero, and x / 0 has all bits set."""

    def compute(self, b: Scalars, lhs: Value, rhs: Value) -> Value:
        if isinstance(lhs.type, ComplexType):
            return complexes.in_doubles(b, complexes.divide, lhs, rhs)
        if isinstance(lhs.type, FloatType):
            return b.div(lhs, rhs)
        return b.select(b.compare("eq", rhs, 0), -1, b.div(lhs, rhs))


class Remainder(Binary, name="stablehlo.remainder"):
    """The remainder with the sign of `lhs`. For integers, x % 0 is x."""

    def compute(self, b: Scalars, lhs: Value, rhs: Value) -> Value:
        if isinstance(lhs.type, ComplexType):
            b.refuse("has no meaning for complex numbers")
        if isinstance(lhs.type, FloatType):
            return b.rem(lhs, rhs)
        return b.select(b.compare("eq", rhs, 0), lhs, b.rem(lhs, rhs))


class Power(Binary, name="stablehlo.power"):
    """`lhs` to the power of `rhs`. A negative power of an integer other than 1 and -1 is 0."""

    def compute(self, b: Scalars, lhs: Value, rhs: Value) -> Value:
        if isinstance(lhs.type, ComplexType):
            return complexes.in_doubles(b, complexes.power, lhs, rhs)
        if isinstance(lhs.type, FloatType):
            return b.powf(lhs, rhs)
        if is_unsigned(lhs.type):
            # Half of the power is not read as negative.
            even = b.ipowi(b.mul(lhs, lhs), b.shrui(rhs, 1))
            return b.select(b.compare("eq", b.andi(rhs, 1), 0), even, b.mul(even, lhs))
        is_pole = b.andi(b.compare("eq", lhs, 0), b.compare("lt", rhs, 0))
        return b.ipowi(lhs, b.select(is_pole, 1, rhs))


class Negate(Unary, name="stablehlo.negate"):
    """The negation. Integers wrap."""

    def compute(self, b: Scalars, x: Value) -> Value:
        if isinstance(x.type, ComplexType):
            return (-complexes.Complex.of(b, x)).value
        return b.negf(x) if isinstance(x.type, FloatType) else b.sub(0, x)


class Abs(GivesReals, Unary, name="stablehlo.abs"):
    """The absolute value. That of the most negative integer is itself."""

    def compute(self, b: Scalars, x: Value) -> Value:
        if isinstance(x.type, ComplexType):
            return complexes.in_doubles(b, complexes.absolute, x)
        if isinstance(x.type, FloatType):
            return b.absf(x)
        return x if is_unsigned(x.type) else b.absi(x)


class Sign(Unary, name="stablehlo.sign"):
    """The operand over its absolute value. Zeros and NaNs stay as they are."""

    def compute(self, b: Scalars, x: Value) -> Value:
        if isinstance(x.type, ComplexType):
            return complexes.in_doubles(b, complexes.sign, x)
        if isinstance(x.type, FloatType):
            return in_precision(b, _sign, x, type=F32)
        return b.min(x, 1) if is_unsigned(x.type) else b.max(b.min(x, 1), -1)


def _sign(x: Real) -> Real:
    return (x > 0).select(1, (x < 0).select(-1, x))

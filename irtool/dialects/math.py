"""The math dialect: functions of numbers beyond plain arithmetic. Angles are in radians."""

from __future__ import annotations

from irtool.dialects.arith.families import (
    BOOL_LIKE,
    FLOAT_LIKE,
    INT_LIKE,
    FloatBinary,
    FloatUnary,
    HasFastMath,
    IntBinary,
    bools_like,
)
from irtool.dialects.arith.rounded import Rounded
from irtool.ir.fields import Operand, Result
from irtool.ir.traits import Elementwise, Pure, shapes_compatible


class IntUnary(Elementwise, Pure):
    operand = Operand(INT_LIKE)
    result = Result(INT_LIKE, like="operand")

    syntax = "$operand attr-dict `:` type($operand)"


class FloatTest(HasFastMath, Elementwise, Pure):
    operand = Operand(FLOAT_LIKE)
    result = Result(BOOL_LIKE, like="operand", via=bools_like)

    syntax = "$operand attr-dict `:` type($operand)"


class AbsI(IntUnary, name="math.absi"):
    """The magnitude of a signed integer; the least integer stays as it is."""


class CtLz(IntUnary, name="math.ctlz"):
    """The number of zero bits above the highest set bit."""


class CtTz(IntUnary, name="math.cttz"):
    """The number of zero bits below the lowest set bit."""


class CtPop(IntUnary, name="math.ctpop"):
    """The number of set bits."""


class IPowI(IntBinary, name="math.ipowi"):
    """`lhs` to the power `rhs`, both signed; undefined for 0 to a negative power."""


class AbsF(FloatUnary, name="math.absf"):
    """The operand with its sign cleared."""


class CopySign(FloatBinary, name="math.copysign"):
    """The magnitude of `lhs` with the sign of `rhs`."""


class Ceil(FloatUnary, name="math.ceil"):
    """Rounds up to a whole number."""


class Floor(FloatUnary, name="math.floor"):
    """Rounds down to a whole number."""


class Trunc(FloatUnary, name="math.trunc"):
    """Rounds toward zero, to a whole number."""


class Round(FloatUnary, name="math.round"):
    """Rounds to the nearest whole number, and ties away from zero."""


class RoundEven(FloatUnary, name="math.roundeven"):
    """Rounds to the nearest whole number, and ties to even."""


class Sqrt(FloatUnary, name="math.sqrt"):
    """The square root."""


class Rsqrt(FloatUnary, name="math.rsqrt"):
    """One divided by the square root."""


class Cbrt(FloatUnary, name="math.cbrt"):
    """The cube root."""


class PowF(FloatBinary, name="math.powf"):
    """`lhs` to the power `rhs`."""


class Exp(FloatUnary, name="math.exp"):
    """e to the power of the operand."""


class Exp2(FloatUnary, name="math.exp2"):
    """2 to the power of the operand."""


class ExpM1(FloatUnary, name="math.expm1"):
    """exp(x) - 1, accurate near zero."""


class Log(FloatUnary, name="math.log"):
    """The natural logarithm."""


class Log2(FloatUnary, name="math.log2"):
    """The logarithm to base 2."""


class Log10(FloatUnary, name="math.log10"):
    """The logarithm to base 10."""


class Log1p(FloatUnary, name="math.log1p"):
    """log(1 + x), accurate near zero."""


class Erf(FloatUnary, name="math.erf"):
    """The error function."""


class Erfc(FloatUnary, name="math.erfc"):
    """1 - erf(x), accurate for large x."""


class Sin(FloatUnary, name="math.sin"):
    """The sine."""


class Cos(FloatUnary, name="math.cos"):
    """The cosine."""


class Tan(FloatUnary, name="math.tan"):
    """The tangent."""


class Asin(FloatUnary, name="math.asin"):
    """The inverse sine."""


class Acos(FloatUnary, name="math.acos"):
    """The inverse cosine."""


class Atan(FloatUnary, name="math.atan"):
    """The inverse tangent."""


class Atan2(FloatBinary, name="math.atan2"):
    """The angle of the point with y = `lhs` and x = `rhs`, from -pi to pi."""


class Sinh(FloatUnary, name="math.sinh"):
    """The hyperbolic sine."""


class Cosh(FloatUnary, name="math.cosh"):
    """The hyperbolic cosine."""


class Tanh(FloatUnary, name="math.tanh"):
    """The hyperbolic tangent."""


class Asinh(FloatUnary, name="math.asinh"):
    """The inverse hyperbolic sine."""


class Acosh(FloatUnary, name="math.acosh"):
    """The inverse hyperbolic cosine."""


class Atanh(FloatUnary, name="math.atanh"):
    """The inverse hyperbolic tangent."""


class IsFinite(FloatTest, name="math.isfinite"):
    """Whether the operand is neither infinite nor NaN."""


class IsInf(FloatTest, name="math.isinf"):
    """Whether the operand is infinite, of either sign."""


class IsNaN(FloatTest, name="math.isnan"):
    """Whether the operand is NaN."""


class IsNormal(FloatTest, name="math.isnormal"):
    """Whether the operand is finite, and neither zero nor subnormal."""


class SinCos(HasFastMath, Elementwise, Pure, name="math.sincos"):
    """The sine and the cosine."""

    operand = Operand(FLOAT_LIKE)
    sin = Result(FLOAT_LIKE, like="operand", hint="sin")
    cos = Result(FLOAT_LIKE, like="operand", hint="cos")

    syntax = FloatUnary.syntax


class FPowI(HasFastMath, Elementwise, Pure, name="math.fpowi"):
    """The float `lhs` to the power of the signed integer `rhs`."""

    lhs = Operand(FLOAT_LIKE)
    rhs = Operand(INT_LIKE)
    result = Result(FLOAT_LIKE, like="lhs")

    syntax = "$lhs `,` $rhs angled(`fastmath`, $fastmath) attr-dict `:` type($lhs) `,` type($rhs)"

    def verify_signature(self) -> None:
        if not shapes_compatible(self.lhs.type, self.rhs.type):
            raise self.error("needs one shape for its base and its exponent")


class Fma(HasFastMath, Elementwise, Pure, name="math.fma"):
    """a * b + c, rounded once."""

    a = Operand(FLOAT_LIKE)
    b = Operand(FLOAT_LIKE, like="a")
    c = Operand(FLOAT_LIKE, like="a")
    result = Result(FLOAT_LIKE, like="a")

    syntax = "$a `,` $b `,` $c angled(`fastmath`, $fastmath) attr-dict `:` type($a)"


class RoundedFma(Rounded, of=Fma):
    a, b, c, result = (Fma.definition.fields[name] for name in ("a", "b", "c", "result"))

    plain = Fma
    syntax = """
        $a `,` $b `,` $c ($rounding_mode^)? angled(`fastmath`, $fastmath) attr-dict `:` type($a)
    """


class ClampF(HasFastMath, Elementwise, Pure, name="math.clampf"):
    """`value`, kept between `min` and `max`; poison if `min` is the greater."""

    value = Operand(FLOAT_LIKE)
    min = Operand(FLOAT_LIKE, like="value")
    max = Operand(FLOAT_LIKE, like="value")
    result = Result(FLOAT_LIKE, like="value")

    syntax = """
        $value `to` ` ` `[` $min `,` $max `]` angled(`fastmath`, $fastmath) attr-dict
        `:` type($value)
    """

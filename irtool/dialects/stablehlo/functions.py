"""Elementary functions and rounding."""

from __future__ import annotations

from irtool.dialects.numerics import complexes
from irtool.dialects.numerics.reals import in_precision
from irtool.dialects.scalars import Scalars
from irtool.dialects.stablehlo.elementwise import INEXACT, Binary, Primitive, Unary
from irtool.ir.attributes import DialectAttr, EnumAttr, Enumeration
from irtool.ir.core import Value
from irtool.ir.fields import Attr
from irtool.ir.kinds import ANY_ATTR
from irtool.ir.types import F32, ComplexType, FloatType

ACCURACY_MODE = Enumeration("stablehlo.result_accuracy_mode", ("DEFAULT", "HIGHEST", "TOLERANCE"))


class ResultAccuracy(DialectAttr, name="stablehlo.result_accuracy"):
    """How close a backend is asked to come. The interpreter always does its best."""

    atol: float = 0.0
    rtol: float = 0.0
    ulps: int = 0
    mode: EnumAttr | None = None

    syntax = "`<` struct(params) `>`"
    lenient = True


class Approximate(Unary):
    result_accuracy = Attr(
        ANY_ATTR, default=ResultAccuracy(mode=ACCURACY_MODE("DEFAULT")), stored=False
    )

    elements = INEXACT


class Exponential(Primitive, Approximate, name="stablehlo.exponential"):
    """e to the power of the operand."""

    primitive, on_complex = "exp", complexes.exp


class Expm1(Primitive, Approximate, name="stablehlo.exponential_minus_one"):
    """The exponential minus 1, accurate near 0."""

    primitive, on_complex = "expm1", complexes.expm1


class Log(Primitive, Approximate, name="stablehlo.log"):
    """The natural logarithm."""

    primitive, on_complex = "log", complexes.log


class Log1p(Primitive, Approximate, name="stablehlo.log_plus_one"):
    """The logarithm of 1 plus the operand, accurate near 0."""

    primitive, on_complex = "log1p", complexes.log1p


class Sqrt(Primitive, Approximate, name="stablehlo.sqrt"):
    """The square root."""

    primitive, on_complex = "sqrt", complexes.sqrt


class Rsqrt(Primitive, Approximate, name="stablehlo.rsqrt"):
    """1 over the square root."""

    primitive, on_complex = "rsqrt", complexes.rsqrt


class Cbrt(Primitive, Approximate, name="stablehlo.cbrt"):
    """The cube root."""

    primitive, on_complex = "cbrt", complexes.cbrt


class Sine(Primitive, Approximate, name="stablehlo.sine"):
    """The sine."""

    primitive, on_complex = "sin", complexes.sin


class Cosine(Primitive, Approximate, name="stablehlo.cosine"):
    """The cosine."""

    primitive, on_complex = "cos", complexes.cos


class Tan(Primitive, Approximate, name="stablehlo.tan"):
    """The tangent."""

    primitive, on_complex = "tan", complexes.tan


class Tanh(Primitive, Approximate, name="stablehlo.tanh"):
    """The hyperbolic tangent."""

    primitive, on_complex = "tanh", complexes.tanh


class Logistic(Approximate, name="stablehlo.logistic"):
    """1 / (1 + exp(-x))."""

    def compute(self, b: Scalars, x: Value) -> Value:
        if isinstance(x.type, ComplexType):
            return complexes.in_doubles(b, complexes.logistic, x)
        return in_precision(b, lambda x: 1 / (1 + (-x).exp()), x, type=F32)


class Atan2(Primitive, Binary, name="stablehlo.atan2"):
    """The angle of the point (`rhs`, `lhs`)."""

    primitive, on_complex = "atan2", complexes.atan2
    elements = INEXACT


class Rounding(Primitive, Unary):
    elements = FloatType


class Ceil(Rounding, name="stablehlo.ceil"):
    """Rounds up."""

    primitive = "ceil"


class Floor(Rounding, name="stablehlo.floor"):
    """Rounds down."""

    primitive = "floor"


class RoundAway(Rounding, name="stablehlo.round_nearest_afz"):
    """Rounds to the nearest integer, and ties away from zero."""

    primitive = "round"


class RoundEven(Rounding, name="stablehlo.round_nearest_even"):
    """Rounds to the nearest integer, and ties to even."""

    primitive = "roundeven"

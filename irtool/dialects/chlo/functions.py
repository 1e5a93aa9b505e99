"""Elementwise functions."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import ClassVar

from irtool.dialects.numerics import complexes, encodings, special
from irtool.dialects.numerics.reals import Real, at_least, in_precision
from irtool.dialects.scalar_ops import is_unsigned
from irtool.dialects.scalars import Scalars
from irtool.dialects.stablehlo.arithmetic import multiply
from irtool.dialects.stablehlo.elementwise import (
    INEXACT,
    Elements,
    GivesBooleans,
    OnElements,
    Primitive,
)
from irtool.ir.constraints import ANY_TENSOR
from irtool.ir.core import Value
from irtool.ir.fields import Operand
from irtool.ir.types import F32, ComplexType, FloatType, IntegerType


class Unary(OnElements):
    operand = Operand(ANY_TENSOR)

    syntax = "$operand attr-dict `:` type($operand) `->` type($result)"
    elements: ClassVar[Elements] = INEXACT


class Binary(OnElements):
    lhs = Operand(ANY_TENSOR)
    rhs = Operand(ANY_TENSOR)

    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs) `->` type($result)"


class Asin(Primitive, Unary, name="chlo.asin"):
    """The inverse sine."""

    primitive, on_complex = "asin", complexes.asin


class Acos(Primitive, Unary, name="chlo.acos"):
    """The inverse cosine."""

    primitive, on_complex = "acos", complexes.acos


class Atan(Primitive, Unary, name="chlo.atan"):
    """The inverse tangent."""

    primitive, on_complex = "atan", complexes.atan


class Asinh(Primitive, Unary, name="chlo.asinh"):
    """The inverse hyperbolic sine."""

    primitive, on_complex = "asinh", complexes.asinh


class Acosh(Primitive, Unary, name="chlo.acosh"):
    """The inverse hyperbolic cosine."""

    primitive, on_complex = "acosh", complexes.acosh


class Atanh(Primitive, Unary, name="chlo.atanh"):
    """The inverse hyperbolic tangent."""

    primitive, on_complex = "atanh", complexes.atanh


class Hyperbolic(Unary):
    on_real: ClassVar[Callable[[Real], Real]]
    on_complex: ClassVar[Callable[..., complexes.Complex]]

    def compute(self, b: Scalars, x: Value) -> Value:
        if isinstance(x.type, ComplexType):
            return complexes.in_doubles(b, type(self).on_complex, x)
        return in_precision(b, type(self).on_real, x, type=F32)


class Sinh(Hyperbolic, name="chlo.sinh"):
    """The hyperbolic sine."""

    on_real, on_complex = special.sinh, complexes.sinh


class Cosh(Hyperbolic, name="chlo.cosh"):
    """The hyperbolic cosine."""

    on_real, on_complex = special.cosh, complexes.cosh


class Tan(Primitive, Unary, name="chlo.tan"):
    """The tangent."""

    primitive, on_complex = "tan", complexes.tan


class OnFloats(OnElements):
    elements: ClassVar[Elements] = FloatType


class Erf(OnFloats, Primitive, Unary, name="chlo.erf"):
    """The error function."""

    primitive = "erf"


class Erfc(OnFloats, Primitive, Unary, name="chlo.erfc"):
    """1 minus the error function."""

    primitive = "erfc"


class Special(OnFloats):
    """Is `formula`, computed in f64."""

    formula: ClassVar[Callable[..., Real]]

    def compute(self, b: Scalars, *operands: Value) -> Value:
        return in_precision(b, type(self).formula, *operands)


class ErfInv(Special, Unary, name="chlo.erf_inv"):
    """The inverse of the error function."""

    formula = special.erf_inv


class Lgamma(Special, Unary, name="chlo.lgamma"):
    """The logarithm of the absolute value of the gamma function."""

    formula = special.lgamma


class Digamma(Special, Unary, name="chlo.digamma"):
    """The derivative of `lgamma`."""

    formula = special.digamma


class BesselI1e(Special, Unary, name="chlo.bessel_i1e"):
    """The modified Bessel function of order 1, times exp(-abs(x))."""

    formula = special.bessel_i1e


class Polygamma(Special, Binary, name="chlo.polygamma"):
    """Derivative number `lhs` of `digamma`, at `rhs`."""

    formula = special.polygamma


class Zeta(Special, Binary, name="chlo.zeta"):
    """The sum of (`rhs` + k) to the power of -`lhs`, over k from 0 up."""

    formula = special.zeta


class Square(Unary, name="chlo.square"):
    """The operand times itself."""

    elements = IntegerType | FloatType | ComplexType

    def compute(self, b: Scalars, x: Value) -> Value:
        return multiply(b, x, x)


class Conj(Unary, name="chlo.conj"):
    """The complex conjugate."""

    def compute(self, b: Scalars, x: Value) -> Value:
        is_complex = isinstance(x.type, ComplexType)
        return complexes.Complex.of(b, x).conjugate().value if is_complex else x


class IsInf(OnFloats, GivesBooleans, Primitive, Unary, name="chlo.is_inf"):
    """Whether the element is an infinity."""

    primitive = "isinf"


class IsPosInf(OnFloats, GivesBooleans, Unary, name="chlo.is_pos_inf"):
    """Whether the element is the positive infinity."""

    def compute(self, b: Scalars, x: Value) -> Value:
        return b.compare("eq", at_least(b, x), inf)


class IsNegInf(OnFloats, GivesBooleans, Unary, name="chlo.is_neg_inf"):
    """Whether the element is the negative infinity."""

    def compute(self, b: Scalars, x: Value) -> Value:
        return b.compare("eq", at_least(b, x), -inf)


class NextAfter(OnFloats, Binary, name="chlo.next_after"):
    """The float next to `lhs` on the side of `rhs`."""

    def compute(self, b: Scalars, lhs: Value, rhs: Value) -> Value:
        return encodings.next_after(b, lhs, rhs)


class MulHi(Binary, name="chlo.mulhi"):
    """The upper half of the full product."""

    elements = IntegerType

    def compute(self, b: Scalars, lhs: Value, rhs: Value) -> Value:
        name = "mului_extended" if is_unsigned(lhs.type) else "mulsi_extended"
        return b.results(name, lhs, rhs)[1]

"""The complex dialect: arithmetic on single complex numbers."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

from irtool.dialects.arith.families import HasFastMath
from irtool.dialects.numerics import complexes
from irtool.dialects.numerics.complexes import Complex
from irtool.dialects.numerics.reals import Real
from irtool.dialects.scalar_bodies import HasScalarBody
from irtool.dialects.scalars import Scalars
from irtool.ir.attributes import ArrayAttr, Attribute, TypedAttr
from irtool.ir.constraints import ANY_TYPE, instance_of
from irtool.ir.core import Value
from irtool.ir.fields import Attr, Operand, Result
from irtool.ir.traits import ConstantLike, Pure
from irtool.ir.types import I1, ComplexType, Type
from irtool.rewrite.constants import materializes_constants

COMPLEX = instance_of("a complex number", ComplexType)


def _part(type: ComplexType) -> Type:
    return type.element


class Constant(ConstantLike, name="complex.constant"):
    """The number whose real and imaginary parts `value` lists."""

    value = Attr(ArrayAttr)
    result = Result(COMPLEX, hint="cst")

    syntax = "$value attr-dict `:` type($result)"

    @property
    def constant(self) -> Attribute:
        return self.value

    def verify_signature(self) -> None:
        types = [part.type if isinstance(part, TypedAttr) else None for part in self.value.items]
        if types != [self.result.type.element] * 2:
            raise self.error(f"needs two numbers of type {self.result.type.element}")


@materializes_constants("complex")
def _materialize(value: Attribute, type: Type) -> Constant | None:
    return Constant.build(value=value, result=type) if isinstance(type, ComplexType) else None


class Create(HasScalarBody, Pure, name="complex.create"):
    """The number with these two parts."""

    result = Result(COMPLEX)
    real = Operand(ANY_TYPE, like="result", via=_part)
    imaginary = Operand(ANY_TYPE, like="result", via=_part)

    syntax = "$real `,` $imaginary attr-dict `:` type($result)"

    def compute(self, b: Scalars, real: Value, imaginary: Value) -> Value:
        return b.complex(real, imaginary)


class Unary(HasFastMath, HasScalarBody, Pure):
    operand = Operand(COMPLEX)
    result = Result(COMPLEX, like="operand")

    syntax = "$operand angled(`fastmath`, $fastmath) attr-dict `:` type($operand)"


class ToReal(HasFastMath, HasScalarBody, Pure):
    operand = Operand(COMPLEX)
    result = Result(ANY_TYPE, like="operand", via=_part)

    syntax = Unary.syntax


class OnTwo(HasScalarBody, Pure):
    lhs = Operand(COMPLEX)
    rhs = Operand(COMPLEX, like="lhs")


class Binary(HasFastMath, OnTwo):
    result = Result(COMPLEX, like="lhs")

    syntax = "$lhs `,` $rhs angled(`fastmath`, $fastmath) attr-dict `:` type($lhs)"


class Comparison(OnTwo):
    result = Result(I1)

    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"


class InDoubles(HasScalarBody):
    formula: ClassVar[Callable[..., Complex | Real]]

    def compute(self, b: Scalars, *operands: Value) -> Value:
        return complexes.in_doubles(b, type(self).formula, *operands)


class Re(ToReal, name="complex.re"):
    """The real part."""

    def compute(self, b: Scalars, z: Value) -> Value:
        return b.real(z)


class Im(ToReal, name="complex.im"):
    """The imaginary part."""

    def compute(self, b: Scalars, z: Value) -> Value:
        return b.imag(z)


class Neg(Unary, name="complex.neg"):
    """The negation."""

    def compute(self, b: Scalars, z: Value) -> Value:
        return (-Complex.of(b, z)).value


class Conj(Unary, name="complex.conj"):
    """The conjugate."""

    def compute(self, b: Scalars, z: Value) -> Value:
        return Complex.of(b, z).conjugate().value


class Add(Binary, name="complex.add"):
    """The sum."""

    def compute(self, b: Scalars, z: Value, w: Value) -> Value:
        return b.add(z, w)


class Sub(Binary, name="complex.sub"):
    """The difference."""

    def compute(self, b: Scalars, z: Value, w: Value) -> Value:
        return b.sub(z, w)


class Mul(Binary, name="complex.mul"):
    """The product."""

    def compute(self, b: Scalars, z: Value, w: Value) -> Value:
        return complexes.multiply(b, z, w)


class Eq(Comparison, name="complex.eq"):
    """Whether both parts are equal."""

    def compute(self, b: Scalars, z: Value, w: Value) -> Value:
        return complexes.compare(b, "eq", z, w)


class Neq(Comparison, name="complex.neq"):
    """Whether a part differs."""

    def compute(self, b: Scalars, z: Value, w: Value) -> Value:
        return complexes.compare(b, "ne", z, w)


class Abs(InDoubles, ToReal, name="complex.abs"):
    """The absolute value."""

    formula = complexes.absolute


class Angle(InDoubles, ToReal, name="complex.angle"):
    """The angle with the real axis."""

    formula = complexes.angle


class Div(InDoubles, Binary, name="complex.div"):
    """The quotient."""

    formula = complexes.divide


class Pow(InDoubles, Binary, name="complex.pow"):
    """`lhs` to the power of `rhs`."""

    formula = complexes.power


class Atan2(InDoubles, Binary, name="complex.atan2"):
    """The inverse tangent of `lhs` / `rhs`."""

    formula = complexes.atan2


class Exp(InDoubles, Unary, name="complex.exp"):
    """e to the power of the operand."""

    formula = complexes.exp


class Expm1(InDoubles, Unary, name="complex.expm1"):
    """The exponential minus 1."""

    formula = complexes.expm1


class Log(InDoubles, Unary, name="complex.log"):
    """The natural logarithm."""

    formula = complexes.log


class Log1p(InDoubles, Unary, name="complex.log1p"):
    """The logarithm of 1 plus the operand."""

    formula = complexes.log1p


class Sqrt(InDoubles, Unary, name="complex.sqrt"):
    """The square root."""

    formula = complexes.sqrt


class Rsqrt(InDoubles, Unary, name="complex.rsqrt"):
    """1 over the square root."""

    formula = complexes.rsqrt


class Sin(InDoubles, Unary, name="complex.sin"):
    """The sine."""

    formula = complexes.sin


class Cos(InDoubles, Unary, name="complex.cos"):
    """The cosine."""

    formula = complexes.cos


class Tan(InDoubles, Unary, name="complex.tan"):
    """The tangent."""

    formula = complexes.tan


class Tanh(InDoubles, Unary, name="complex.tanh"):
    """The hyperbolic tangent."""

    formula = complexes.tanh


class Sign(InDoubles, Unary, name="complex.sign"):
    """The operand over its absolute value."""

    formula = complexes.sign

"""Ops that change the type or the precision of elements."""

from __future__ import annotations

import re
from collections.abc import Sequence

from irtool.dialects.numerics.encodings import reduce_precision, reinterpreted, saturated
from irtool.dialects.numerics.reals import at_least, rounded
from irtool.dialects.scalar_bodies import HasScalarBody, is_number
from irtool.dialects.scalars import Scalars
from irtool.dialects.stablehlo.elementwise import (
    INEXACT,
    Binary,
    GivesReals,
    SometimesElementwise,
    Unary,
)
from irtool.ir.constraints import ANY_TENSOR
from irtool.ir.core import Value
from irtool.ir.fields import Attr, Operand, Result
from irtool.ir.kinds import integer
from irtool.ir.traits import NoEffect, Pure, shapes_compatible
from irtool.ir.types import (
    I1,
    I32,
    ComplexType,
    FloatType,
    IntegerType,
    ShapedType,
    TensorType,
    Type,
    bit_width,
    element_of,
    has_open_sizes,
)
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


def convert(b: Scalars, x: Value, type: Type) -> Value:
    if isinstance(type, ComplexType):
        parts = (part(b, x) for part in (_real, _imag))
        return b.complex(*[convert(b, part, type.element) for part in parts])
    x = _real(b, x)
    if x.type is type:
        return x
    if not isinstance(x.type, FloatType):
        return b.compare("ne", x, 0) if type is I1 else b.convert(x, type)
    if type is I1:
        return b.compare("ne", at_least(b, x), 0)
    return rounded(b, x, type) if isinstance(type, FloatType) else saturated(b, x, type)


def _real(b: Scalars, x: Value) -> Value:
    return b.real(x) if isinstance(x.type, ComplexType) else x


def _imag(b: Scalars, x: Value) -> Value:
    return b.imag(x) if isinstance(x.type, ComplexType) else b.constant(0, x.type)


class Convert(Unary, name="stablehlo.convert"):
    """Converts each number. A float beyond the range of an integer saturates, and NaN gives 0."""

    takes_booleans = True

    def result_element(self, element: Type) -> Type:
        return element_of(self.result.type)

    def result_type_for(self, operands: Sequence[Type]) -> None:
        return None

    def compute(self, b: Scalars, x: Value) -> Value:
        return convert(b, x, b.result_types[0])


class Real(GivesReals, Unary, name="stablehlo.real"):
    """The real part."""

    elements = INEXACT

    def compute(self, b: Scalars, x: Value) -> Value:
        return _real(b, x)


class Imag(GivesReals, Unary, name="stablehlo.imag"):
    """The imaginary part."""

    elements = INEXACT

    def compute(self, b: Scalars, x: Value) -> Value:
        return _imag(b, x)


class Complex(Binary, name="stablehlo.complex"):
    """The complex number with the real part `lhs` and the imaginary part `rhs`."""

    elements = FloatType

    @classmethod
    def operand_type_for(cls, result: Type) -> Type:
        if isinstance(result, ShapedType) and isinstance(result.element, ComplexType):
            return result.with_element(result.element.element)
        return result

    def result_element(self, element: Type) -> Type:
        return ComplexType(element)

    def compute(self, b: Scalars, lhs: Value, rhs: Value) -> Value:
        return b.complex(lhs, rhs)


class ReducePrecision(Unary, name="stablehlo.reduce_precision"):
    """Rounds to a float format with so many bits, and keeps the type."""

    exponent_bits = Attr(integer(I32, minimum=1))
    mantissa_bits = Attr(integer(I32, minimum=0))

    syntax = (
        "$operand `,` `format` `=` custom<format>($exponent_bits, $mantissa_bits)"
        " attr-dict `:` custom<types>()"
    )
    elements = FloatType

    @classmethod
    def parse_format(cls, p: OpParser, state: OperationState) -> None:
        if not (match := re.fullmatch(r"e([0-9]{1,9})m([0-9]{1,9})", p.peek())):
            raise p.expected("a format such as e5m10")
        p.keyword()
        exponent, mantissa = (integer(I32).encode(int(bits)) for bits in match.groups())
        state.add_attrs({"exponent_bits": exponent, "mantissa_bits": mantissa})

    def print_format(self, p: OpPrinter) -> str:
        return f"e{self.exponent_bits}m{self.mantissa_bits}"

    def compute(self, b: Scalars, x: Value) -> Value:
        return reduce_precision(b, x, self.exponent_bits, self.mantissa_bits)


class BitcastConvert(SometimesElementwise, NoEffect, name="stablehlo.bitcast_convert"):
    """The same bits as another type. A narrower type has one more dimension, low bits first."""

    operand = Operand(ANY_TENSOR)
    result = Result(ANY_TENSOR)

    syntax = "$operand attr-dict `:` functional-type(operands, results)"

    @staticmethod
    def is_elementwise(types: Sequence[Type]) -> bool:
        elements = [element_of(type) for type in types]
        are_plain = all(isinstance(each, IntegerType | FloatType) for each in elements)
        return are_plain and len(set(map(bit_width, elements))) == 1

    @property
    def is_speculatable(self) -> bool:
        return not has_open_sizes(self.operand.type)

    def verify_signature(self) -> None:
        types = self.operand.type, self.result.type
        ranked = [t for t in types if isinstance(t, TensorType) and is_number(t.element)]
        if len(ranked) < 2:
            return
        if len({isinstance(type.element, ComplexType) for type in ranked}) > 1:
            raise self.error("cannot convert between real and complex types")
        narrow, wide = sorted(ranked, key=lambda type: bit_width(type.element))
        count, rest = divmod(bit_width(wide.element), bit_width(narrow.element) or 1)
        split = wide.with_shape([*wide.shape, count]) if count > 1 else wide
        if rest or not shapes_compatible(narrow, split):
            raise self.error(f"cannot hold the bits of {types[0]} in {types[1]}")


class ElementwiseBitcast(HasScalarBody, Pure, BitcastConvert):
    def compute(self, b: Scalars, x: Value) -> Value:
        return reinterpreted(b, x, b.result_types[0])

"""Elementwise ops on the bits of integers."""

from __future__ import annotations

from irtool.dialects.scalars import Scalars
from irtool.dialects.stablehlo.elementwise import Binary, OnElements, Primitive, Unary
from irtool.ir.core import Value
from irtool.ir.types import IntegerType, bit_width


class OnIntegers(OnElements):
    elements = IntegerType


class Logical(OnIntegers):
    takes_booleans = True


class And(Logical, Primitive, Binary, name="stablehlo.and"):
    """The bits that both operands have."""

    primitive = "andi"


class Or(Logical, Primitive, Binary, name="stablehlo.or"):
    """The bits that either operand has."""

    primitive = "ori"


class Xor(Logical, Primitive, Binary, name="stablehlo.xor"):
    """The bits in which the operands differ."""

    primitive = "xori"


class Not(Logical, Unary, name="stablehlo.not"):
    """Flips each bit."""

    def compute(self, b: Scalars, x: Value) -> Value:
        return b.xori(x, -1)


class Popcnt(OnIntegers, Primitive, Unary, name="stablehlo.popcnt"):
    """The number of bits that are set."""

    primitive = "ctpop"


class CountLeadingZeros(OnIntegers, Primitive, Unary, name="stablehlo.count_leading_zeros"):
    """The number of zeros above the highest bit that is set."""

    primitive = "ctlz"


def _or_zero(b: Scalars, shifted: Value, amount: Value) -> Value:
    return b.select(b.cmpi(amount, bit_width(amount.type), predicate="ult"), shifted, 0)


class ShiftLeft(OnIntegers, Binary, name="stablehlo.shift_left"):
    """Shifts left. An amount that is negative or at least the width gives 0."""

    def compute(self, b: Scalars, x: Value, amount: Value) -> Value:
        return _or_zero(b, b.shli(x, amount), amount)


class ShiftRightLogical(OnIntegers, Binary, name="stablehlo.shift_right_logical"):
    """Shifts zeros in from the left. An amount that is negative or at least the width gives 0."""

    def compute(self, b: Scalars, x: Value, amount: Value) -> Value:
        return _or_zero(b, b.shrui(x, amount), amount)


class ShiftRightArithmetic(OnIntegers, Binary, name="stablehlo.shift_right_arithmetic"):
    """Shifts copies of the top bit in. A negative or long shift leaves only those."""

    def compute(self, b: Scalars, x: Value, amount: Value) -> Value:
        return b.shrsi(x, b.minui(amount, bit_width(x.type) - 1))

"""Functions that depend on how numbers are laid out in bits."""

from __future__ import annotations

from math import inf, ldexp

from irtool.dialects.numerics.reals import Real, at_least, rounded
from irtool.dialects.scalar_ops import is_unsigned, signless
from irtool.dialects.scalars import Scalars
from irtool.ir.core import Value
from irtool.ir.types import F64, FloatType, IntegerType, Type, bit_width


def bits_of(b: Scalars, x: Value) -> Value:
    return b.bitcast(x, to=IntegerType(bit_width(x.type)))


def _as_ieee(b: Scalars, x: Value) -> tuple[Value, FloatType]:
    """The float `x` in a type that has a sign, infinities and NaNs."""
    assert isinstance(x.type, FloatType)
    wide = x if x.type.format.specials == "ieee" else at_least(b, x)
    assert isinstance(wide.type, FloatType)
    return wide, wide.type


def total_order_key(b: Scalars, x: Value) -> Value:
    """A signed integer that puts -NaN first, -0.0 before 0.0, and NaN last."""
    bits = bits_of(b, _as_ieee(b, x)[0])
    return b.xori(bits, b.shrui(b.shrsi(bits, bit_width(bits.type) - 1), 1))


def saturated(b: Scalars, x: Value, type: Type) -> Value:
    """The float `x` cut toward zero, or else the nearest integer of `type`. NaN gives 0."""
    span = 1 << bit_width(type)
    low = 0 if is_unsigned(type) else -span // 2
    wide = Real(b, at_least(b, x, F64) if span > 1 << 64 else at_least(b, x))
    result = b.select((wide <= low).value, low, b.convert(wide.value, type))
    result = b.select((wide >= low + span).value, low + span - 1, result)
    return b.select(wide.is_nan().value, 0, result)


def reinterpreted(b: Scalars, x: Value, type: Type) -> Value:
    """The bits of an integer or a float as another of the same width."""
    is_same = signless(x.type) is signless(type)
    return b.with_sign(b.bits(x), type) if is_same else b.bitcast(x, to=type)


def reduce_precision(b: Scalars, x: Value, exponent_bits: int, mantissa_bits: int) -> Value:
    """`x` rounded to a format without subnormals. One without a mantissa has no NaN either."""
    assert isinstance(x.type, FloatType)
    wide, type = _as_ieee(b, x)
    value = Real(b, wide)
    if (dropped := type.format.fraction_bits - mantissa_bits) > 0:
        bits = bits_of(b, wide)
        below_half = b.addi(bits, (1 << dropped - 1) - 1)
        nearest = b.addi(below_half, b.andi(b.shrui(bits, dropped), 1))
        value = Real(b, b.bitcast(b.andi(nearest, -1 << dropped), to=type))
    if exponent_bits < min(x.type.width - x.type.format.precision, 11):
        bias = (1 << exponent_bits - 1) - 1
        size = (abs(value) >= ldexp(1, bias + 1)).select(inf, abs(value))
        value = (size < ldexp(1, 1 - bias)).select(0, size).copysign(value)
    is_nan = Real(b, wide).is_nan()
    return rounded(b, is_nan.select(Real(b, wide) if mantissa_bits else inf, value).value, x.type)


def next_after(b: Scalars, x: Value, y: Value) -> Value:
    """The float next to `x` on the side of `y`."""
    if not (isinstance(x.type, FloatType) and x.type.format.specials == "ieee"):
        b.refuse(f"has no scalar body for elements of type {x.type}")
    start, goal, bits = Real(b, x), Real(b, y), bits_of(b, x)
    grows = b.xori((start < goal).value, (start < 0).value)
    step = Real(b, b.bitcast(b.select(grows, b.addi(bits, 1), b.subi(bits, 1)), to=x.type))
    step = start.equals(0).select(start.number(x.type.format.decode(1)).copysign(goal), step)
    step = start.equals(goal).select(goal, step)
    return (start.is_nan() | goal.is_nan()).select(start + goal, step).value

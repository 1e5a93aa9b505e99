"""The math dialect. Floats are computed as doubles and rounded once."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from irtool.dialects import math
from irtool.interp.arrays.elementwise import elementwise, operand_width
from irtool.interp.arrays.special_functions import erf, erfc, fused_multiply_add, odd_sum
from irtool.interp.faults import Undefined
from irtool.interp.machine import Machine
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import (
    Array,
    as_double,
    float_info,
    round_to,
    signed,
    unsigned,
    wrap,
)
from irtool.interp.values.rounding import computed
from irtool.ir.core import Operation
from irtool.ir.types import bit_width, element_of

Function = Callable[..., Array]


def _round_away(x: Array) -> Array:
    whole = np.trunc(x)
    return np.where(np.abs(x - whole) >= 0.5, whole + np.sign(x), whole)


def _power(x: Array, y: Array) -> Array:
    # With one exponent for all, NumPy takes a square root for 0.5, which is wrong at -0 and -inf.
    return np.where(y == 0.5, np.where(np.isinf(x), np.inf, np.sqrt(x) + 0.0), np.power(x, y))


_EXACT: dict[type, Function] = {
    math.AbsF: np.abs,
    math.Ceil: np.ceil,
    math.Floor: np.floor,
    math.Trunc: np.trunc,
    math.Round: _round_away,
    math.RoundEven: np.rint,
}
INEXACT: dict[type, Function] = {
    math.Rsqrt: lambda x: 1 / np.sqrt(x),
    math.Cbrt: np.cbrt,
    math.PowF: _power,
    math.Exp: np.exp,
    math.Exp2: np.exp2,
    math.ExpM1: np.expm1,
    math.Log: np.log,
    math.Log2: np.log2,
    math.Log10: np.log10,
    math.Log1p: np.log1p,
    math.Erf: erf,
    math.Erfc: erfc,
    math.Sin: np.sin,
    math.Cos: np.cos,
    math.Tan: np.tan,
    math.Asin: np.arcsin,
    math.Acos: np.arccos,
    math.Atan: np.arctan,
    math.Atan2: np.arctan2,
    math.Sinh: np.sinh,
    math.Cosh: np.cosh,
    math.Tanh: np.tanh,
    math.Asinh: np.arcsinh,
    math.Acosh: np.arccosh,
    math.Atanh: np.arctanh,
}
_TESTS: dict[type, Function] = {
    math.IsFinite: np.isfinite,
    math.IsInf: np.isinf,
    math.IsNaN: np.isnan,
    math.IsNormal: lambda x: np.isfinite(x) & (np.abs(x) >= float_info(x.dtype).smallest_normal),
}


def _through_doubles(function: Function, *operands: Array) -> Array:
    return round_to(function(*map(as_double, operands)), operands[0].dtype)


@elementwise(math.Sqrt, rounding="product")
def _square_root(m: Machine, op: Operation, x: Array) -> Data:
    return m.nondeterminism.approximate_on_gpu(_through_doubles(np.sqrt, x))


@elementwise(*_EXACT)
def _exact(m: Machine, op: Operation, x: Array) -> Array:
    return _through_doubles(_EXACT[type(op)], x)


@elementwise(*INEXACT)
def _inexact(m: Machine, op: Operation, *operands: Array) -> Array:
    return m.nondeterminism.rounded(_through_doubles(INEXACT[type(op)], *operands))


@elementwise(*_TESTS)
def _test(m: Machine, op: Operation, x: Array) -> Array:
    return _TESTS[type(op)](x)


@elementwise(math.SinCos)
def _sine_and_cosine(m: Machine, op: Operation, x: Array) -> list[Array]:
    return [
        m.nondeterminism.rounded(_through_doubles(function, x)) for function in (np.sin, np.cos)
    ]


@elementwise(math.CopySign)
def _copy_sign(m: Machine, op: Operation, x: Array, sign: Array) -> Array:
    result, is_open = _through_doubles(np.copysign, x, sign), np.isnan(sign)
    if np.any(is_open) and m.nondeterminism.use():
        return np.where(
            is_open, _through_doubles(np.copysign, x, m.nondeterminism.direction(x.shape)), result
        )
    return result


@elementwise(math.FPowI)
def _float_to_integer_power(m: Machine, op: Operation, x: Array, power: Array) -> Array:
    power = signed(power, bit_width(element_of(op.operands[1].type)))
    size = np.power(np.abs(as_double(x)), as_double(power))
    result = round_to(np.where(np.signbit(x) & (power & 1 != 0), -size, size), x.dtype)
    # Repeated multiplication rounds at each step.
    return m.nondeterminism.rounded(result, size * np.clip(np.abs(as_double(power)) / 4, 1, 64))


@elementwise(math.Fma, rounding="sum")
def _fma(m: Machine, op: Operation, a: Array, b: Array, c: Array) -> Array:
    if a.dtype == np.float64:
        return fused_multiply_add(a, b, c)
    return round_to(odd_sum(as_double(a) * as_double(b), as_double(c)), a.dtype)


@elementwise(math.RoundedFma, rounding="sum")
def _fma_with_rounding_mode(m: Machine, op: math.RoundedFma, *operands: Array) -> Array:
    return computed(lambda a, b, c: a * b + c, operands, op.rounding_mode)


@elementwise(math.ClampF)
def _clamp(m: Machine, op: Operation, x: Array, low: Array, high: Array) -> Data:
    result = np.maximum(np.minimum(x, high), low)
    at_bound = (x == low) | (x == high) | (low == high)
    return Data.marked(m.nondeterminism.either_zero(result, at_bound), low > high)


@elementwise(math.AbsI)
def _absolute(m: Machine, op: Operation, a: Array) -> Array:
    width = operand_width(op)
    return wrap(abs(signed(a, width)), width)


@elementwise(math.CtPop, math.CtLz, math.CtTz)
def _count_bits(m: Machine, op: Operation, a: Array) -> Array:
    width = operand_width(op)
    bits = unsigned(a, width)
    if isinstance(op, math.CtLz):
        for power in range(width.bit_length()):
            bits = bits | bits >> (1 << power)
        bits = ~bits
    elif isinstance(op, math.CtTz):
        bits = ~bits & bits - 1
    return wrap(np.bitwise_count(unsigned(wrap(bits, width), width)), width)


@elementwise(math.IPowI)
def _integer_power(m: Machine, op: Operation, base: Array, power: Array) -> Array:
    width = operand_width(op)
    shape = np.broadcast(base, power).shape
    base, power = np.broadcast_arrays(*np.atleast_1d(signed(base, width), signed(power, width)))
    if np.any((base == 0) & (power < 0)):
        raise Undefined("raises zero to a negative power")
    result, square = np.ones_like(base), base
    for bit in range(width):
        result = np.where(power >> bit & 1 != 0, result * square, result)
        result, square = (signed(wrap(each, width), width) for each in (result, square * square))
    vanishes = (power < 0) & (base != 1) & (base != -1)
    return wrap(np.where(vanishes, 0, result).reshape(shape), width)

"""Float ops on constants.

A double has more than twice the precision of every narrower format, so rounding first to a double
and then to the format gives the correctly rounded sum, product, quotient and square root. Wider
formats, and fma, compute with fractions. Other functions are as good as the C library's doubles.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import wraps
from typing import Any

from irtool.analysis.constants.integers import RELATIONS
from irtool.analysis.constants.table import ScalarRule, evaluates
from irtool.dialects import arith
from irtool.dialects import math as math_ops
from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.core import Operation
from irtool.ir.types import F64, I1, FloatType, Type, element_of

Function = Callable[..., float]

_POWERS_OF_TWO = FloatType("f8E8M0FNU")


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _with_sign(a: float) -> tuple[float, float]:
    return a, math.copysign(1.0, a)


def _extreme(choose: Callable[..., float], *, skips_nan: bool) -> Function:
    def extreme(a: float, b: float) -> float:
        if math.isnan(a) or math.isnan(b):
            return (b if math.isnan(a) else a) if skips_nan else math.nan
        return choose(a, b, key=_with_sign)

    return extreme


def _whole(rounding: Callable[[float], int]) -> Function:
    return lambda a: math.copysign(rounding(a), a) if math.isfinite(a) else a


def _ties_away(a: float) -> int:
    return int(abs(a)) + (abs(a) % 1 >= 0.5)


def _logarithm(function: Function, pole: float = 0.0) -> Function:
    return lambda a: -math.inf if a == pole else function(a)


def _power(a: float, b: float) -> float:
    sign = math.copysign(1.0, a) if b % 2 == 1 else 1.0
    if a == 0 and b < 0:
        return sign * math.inf
    try:
        return math.pow(a, b)
    except OverflowError:
        return sign * math.inf


_RATIONAL: dict[type[Operation], Callable[..., Any]] = {
    arith.AddF: operator.add,
    arith.SubF: operator.sub,
    arith.MulF: operator.mul,
    arith.DivF: _divide,
    math_ops.Fma: lambda a, b, c: a * b + c,
}
_EXACT: dict[type[Operation], Function] = {
    arith.RemF: math.fmod,
    arith.MaximumF: _extreme(max, skips_nan=False),
    arith.MinimumF: _extreme(min, skips_nan=False),
    arith.MaxNumF: _extreme(max, skips_nan=True),
    arith.MinNumF: _extreme(min, skips_nan=True),
    arith.MaximumNumF: _extreme(max, skips_nan=True),
    arith.MinimumNumF: _extreme(min, skips_nan=True),
    arith.ExtF: float,
    math_ops.Ceil: _whole(math.ceil),
    math_ops.Floor: _whole(math.floor),
    math_ops.Trunc: _whole(math.trunc),
    math_ops.Round: _whole(_ties_away),
    math_ops.RoundEven: _whole(round),
}
_ROUNDED: dict[type[Operation], Function] = {
    math_ops.Sqrt: math.sqrt,
    math_ops.Rsqrt: lambda a: _divide(1.0, math.sqrt(a)),
    math_ops.Cbrt: math.cbrt,
    math_ops.PowF: _power,
    math_ops.Exp: math.exp,
    math_ops.Exp2: math.exp2,
    math_ops.ExpM1: math.expm1,
    math_ops.Log: _logarithm(math.log),
    math_ops.Log2: _logarithm(math.log2),
    math_ops.Log10: _logarithm(math.log10),
    math_ops.Log1p: _logarithm(math.log1p, -1.0),
    math_ops.Erf: math.erf,
    math_ops.Erfc: math.erfc,
    math_ops.Sin: math.sin,
    math_ops.Cos: math.cos,
    math_ops.Tan: math.tan,
    math_ops.Asin: math.asin,
    math_ops.Acos: math.acos,
    math_ops.Atan: math.atan,
    math_ops.Atan2: math.atan2,
    math_ops.Sinh: lambda a: math.copysign(_ieee(math.sinh, a), a),
    math_ops.Cosh: math.cosh,
    math_ops.Tanh: math.tanh,
    math_ops.Asinh: math.asinh,
    math_ops.Acosh: math.acosh,
    math_ops.Atanh: lambda a: a * math.inf if abs(a) == 1 else math.atanh(a),
}
_SIGN_CHANGES: dict[type[Operation], Callable[..., bool]] = {
    arith.NegF: operator.not_,
    math_ops.AbsF: lambda _: False,
    math_ops.CopySign: lambda _, is_negative: is_negative,
}
_CLASSES: dict[type[Operation], Callable[[FloatAttr], bool]] = {
    math_ops.IsFinite: lambda a: math.isfinite(a.value),
    math_ops.IsInf: lambda a: math.isinf(a.value),
    math_ops.IsNaN: lambda a: math.isnan(a.value),
    math_ops.IsNormal: lambda a: 2.0 ** (1 - a.type.format.bias) <= abs(a.value) < math.inf,
}


def _ieee(function: Function, *operands: float) -> float:
    """Python raises where IEEE 754 has a NaN or an infinity."""
    try:
        return function(*operands)
    except ValueError:
        return math.nan
    except OverflowError:
        return math.inf


def _is_wide(type: Type) -> bool:
    return isinstance(type, FloatType) and type.width > F64.width


def nearest(value: float, type: Type) -> FloatAttr | None:
    """`value` rounded to `type`; None if the type lacks the infinity or NaN that this may need."""
    assert isinstance(type, FloatType)
    format = type.format
    if isinstance(value, float) and math.isnan(value):
        return None if format.specials == "finite" else FloatAttr.of(math.nan, type)
    result = FloatAttr.of(value, type)
    if type is _POWERS_OF_TWO:
        return result if result.value == value else None
    if format.specials == "finite":
        return result if abs(value) <= format.decode(format.sign_bit - 1) else None
    return None if format.is_nan(result.bits) else result


def _of_fraction(exact: Any, type: FloatType) -> FloatAttr:
    return FloatAttr(type.format.round(exact < 0, *abs(exact).as_integer_ratio()), type)


def _float_rule(*kinds: type[Operation]) -> Callable[[ScalarRule], ScalarRule]:
    """Like `evaluates`, for a rule that may read operands as doubles and ignore the op's flags."""

    def register(rule: ScalarRule) -> ScalarRule:
        @wraps(rule)
        def guarded(op: Operation, *operands: Attribute) -> Any:
            floats = [each for each in operands if isinstance(each, FloatAttr)]
            if any(_is_wide(a.type) and FloatAttr.of(a.value, a.type) is not a for a in floats):
                return None
            outcome = rule(op, *operands)
            results = outcome if isinstance(outcome, tuple) else (outcome,)
            floats += [each for each in results if isinstance(each, FloatAttr)]
            flags = arith.fastmath_flags(op)
            for flag, is_ruled_out in (("nnan", math.isnan), ("ninf", math.isinf)):
                if flag in flags and any(is_ruled_out(each.value) for each in floats):
                    return None
            return outcome

        return evaluates(*kinds)(guarded)

    return register


@_float_rule(*_RATIONAL)
def _rational(op: Operation, *operands: FloatAttr) -> Attribute | None:
    function, kind = _RATIONAL[type(op)], operands[0].type
    values = [operand.value for operand in operands]
    is_fused = isinstance(op, math_ops.Fma)
    if is_fused and all(map(math.isfinite, values[:2])) and math.isinf(values[2]):
        return operands[2]  # even if the product alone would overflow
    is_plain = all(map(math.isfinite, values)) and (values[1] or function is not _divide)
    if (is_fused or _is_wide(kind)) and is_plain:
        from fractions import Fraction

        if exact := function(*map(Fraction, values)):
            if kind.format.specials != "ieee" and nearest(float(exact), kind) is None:
                return None
            return _of_fraction(exact, kind)
    return nearest(function(*values), kind)


@_float_rule(*_EXACT)
def _exact(op: Operation, *operands: FloatAttr) -> Attribute | None:
    result = _ieee(_EXACT[type(op)], *[operand.value for operand in operands])
    return nearest(result, element_of(op.results[0].type))


def _approximate(function: Function, *operands: FloatAttr) -> FloatAttr | None:
    type = operands[0].type
    result = _ieee(function, *[operand.value for operand in operands])
    return None if _is_wide(type) else nearest(result, type)


@_float_rule(*_ROUNDED)
def _rounded(op: Operation, *operands: FloatAttr) -> Attribute | None:
    return _approximate(_ROUNDED[type(op)], *operands)


@_float_rule(math_ops.SinCos)
def _sine_and_cosine(op: Operation, a: FloatAttr) -> tuple[Attribute, ...] | None:
    sine, cosine = _approximate(math.sin, a), _approximate(math.cos, a)
    return None if sine is None or cosine is None else (sine, cosine)


@_float_rule(math_ops.FPowI)
def _integer_power(op: Operation, a: FloatAttr, b: IntegerAttr) -> Attribute | None:
    if b.signed.bit_length() > F64.format.precision:
        return None
    return _approximate(lambda base: _power(base, b.signed), a)


@_float_rule(math_ops.ClampF)
def _clamp(op: Operation, a: FloatAttr, low: FloatAttr, high: FloatAttr) -> Attribute | None:
    # The op leaves open what comes of a NaN, and of zeros that differ in sign.
    zeros = {each for each in (a, low, high) if each.value == 0}
    if not low.value <= high.value or math.isnan(a.value) or len(zeros) > 1:
        return None
    return low if a.value < low.value else high if a.value > high.value else a


@_float_rule(*_SIGN_CHANGES)
def _change_sign(op: Operation, *operands: FloatAttr) -> Attribute | None:
    a, format = operands[0], operands[0].type.format
    if a.type is _POWERS_OF_TWO or format.sign_bit >> format.width:
        return None
    magnitude = a.bits & format.sign_bit - 1
    if format.specials == "minus-zero" and any(each.bits == format.sign_bit for each in operands):
        return a if a.bits == format.sign_bit else None
    if format.specials == "minus-zero" and not magnitude:
        return a
    is_negative = _SIGN_CHANGES[type(op)](*[each.bits >= format.sign_bit for each in operands])
    return FloatAttr(magnitude | format.sign_bit * is_negative, a.type)


@_float_rule(*_CLASSES)
def _classify(op: Operation, a: FloatAttr) -> Attribute | None:
    if isinstance(op, math_ops.IsNormal) and (_is_wide(a.type) or a.type is _POWERS_OF_TWO):
        return None
    return IntegerAttr(_CLASSES[type(op)](a), I1)


@_float_rule(arith.CmpF)
def _compare(op: arith.CmpF, a: FloatAttr, b: FloatAttr) -> Attribute:
    predicate = op.predicate
    if math.isnan(a.value) or math.isnan(b.value):
        return IntegerAttr(predicate[0] == "u" or predicate == "true", I1)
    relation = RELATIONS.get(predicate[1:])
    holds = relation(a.value, b.value) if relation else predicate in ("ord", "true")
    return IntegerAttr(holds, I1)


@_float_rule(arith.FlushDenormals)
def _flush_denormals(op: Operation, a: FloatAttr) -> Attribute | None:
    if a.type is _POWERS_OF_TWO or _is_wide(a.type):
        return None
    is_subnormal = abs(a.value) < 2.0 ** (1 - a.type.format.bias)
    return FloatAttr.of(math.copysign(0.0, a.value), a.type) if is_subnormal else a


@_float_rule(arith.Rounded)
def _with_rounding_mode(op: arith.Rounded, *operands: FloatAttr) -> Attribute | None:
    from fractions import Fraction

    kind, values = operands[0].type, [operand.value for operand in operands]
    is_plain = all(map(math.isfinite, values)) and (values[1] or op.plain is not arith.DivF)
    if not is_plain or _is_wide(kind) or kind.format.specials != "ieee":
        return None
    # The sign of a zero depends on the mode too.
    if not (exact := _RATIONAL[op.plain](*map(Fraction, values))):
        return None
    return _directed(exact, _of_fraction(exact, kind), op.rounding_mode)


@_float_rule(arith.TruncF, arith.ConvertF)
def _narrow(op: arith.TruncF | arith.ConvertF, a: FloatAttr) -> Attribute | None:
    result = nearest(a.value, op.result_element)
    if result is None or math.isnan(a.value):
        return result
    return _directed(a.value, result, op.rounding_mode)


def _directed(value: Any, result: FloatAttr, mode: str | None) -> FloatAttr | None:
    """A float or a fraction rounded by `mode`, where `result` is the nearest to it."""
    if mode in (None, "to_nearest_even") or result.value == value:
        return result
    if result.type.format.specials != "ieee":
        return None
    # Neighbouring magnitudes have neighbouring bits.
    inner = FloatAttr(result.bits - (abs(result.value) > abs(value)), result.type)
    outer = FloatAttr(inner.bits + 1, result.type)
    if mode == "to_nearest_away":
        from fractions import Fraction

        ends = inner.value, outer.value
        is_tie = all(map(math.isfinite, ends)) and sum(map(Fraction, ends)) / 2 == value
        return outer if is_tie else result
    return outer if mode == ("upward" if value > 0 else "downward") else inner


@_float_rule(arith.ScalingExtF, arith.ScalingTruncF)
def _scale(op: arith.Cast, a: FloatAttr, scale: FloatAttr) -> Attribute | None:
    # Only where the steps that the op stands for, each in the wider type, are all exact.
    is_widening = isinstance(op, arith.ScalingExtF)
    wide = op.result_element if is_widening else a.type
    value = a.value * scale.value if is_widening else _divide(a.value, scale.value)
    steps = [(scale.value, _POWERS_OF_TWO), (scale.value, wide), (a.value, wide), (value, wide)]
    for number, type in (*steps, (value, op.result_element)):
        if (result := nearest(number, type)) is None or result.value != number:
            return None
    is_exact = (value / scale.value if is_widening else value * scale.value) == a.value
    return result if is_exact else None


@evaluates(arith.SIToFP, arith.UIToFP)
def _from_integer(op: arith.Cast, a: IntegerAttr) -> Attribute | None:
    return nearest(a.signed if isinstance(op, arith.SIToFP) else a.unsigned, op.result_element)


@_float_rule(arith.FPToSI, arith.FPToUI)
def _to_integer(op: arith.Cast, a: FloatAttr) -> Attribute | None:
    if not math.isfinite(a.value):
        return None
    result = IntegerAttr(int(a.value), op.result_element)
    kept = result.signed if isinstance(op, arith.FPToSI) else result.unsigned
    return result if kept == int(a.value) else None


@evaluates(arith.Bitcast)
def _reinterpret(op: arith.Bitcast, a: IntegerAttr | FloatAttr) -> Attribute:
    bits, type = a.bits if isinstance(a, FloatAttr) else a.unsigned, op.result_element
    return FloatAttr(bits, type) if isinstance(type, FloatType) else IntegerAttr(bits, type)

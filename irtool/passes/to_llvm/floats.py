"""Float ops. Those on narrower types are computed in f32 and rounded back.

For the basic operations that is exact, because an f32 has more than twice their precision.
"""

from __future__ import annotations

from collections.abc import Callable
from math import inf

from irtool.dialects import arith, llvm, math
from irtool.ir.core import Operation, Value
from irtool.ir.types import BF16, F32, F64, I1, I32, FloatType, IntegerType, bit_width
from irtool.passes.to_llvm.code import Code, Refused, held_number
from irtool.passes.to_llvm.elementwise import elementwise, result_element, source_element
from irtool.passes.to_llvm.float_formats import rounded, truncated, widened
from irtool.passes.to_llvm.integers import as_number

_ARITHMETIC: dict[type[Operation], type[Operation]] = {
    arith.AddF: llvm.FAdd,
    arith.SubF: llvm.FSub,
    arith.MulF: llvm.FMul,
    arith.DivF: llvm.FDiv,
}
_SAME_NAME = (
    *(math.Ceil, math.Floor, math.Trunc, math.Round, math.CopySign, math.Erf, math.Erfc),
    *(math.Sqrt, math.Rsqrt, math.Cbrt, math.Exp, math.Exp2, math.ExpM1),
    *(math.Log, math.Log2, math.Log10, math.Log1p),
    *(math.Sin, math.Cos, math.Tan, math.Asin, math.Acos, math.Atan, math.Atan2),
    *(math.Sinh, math.Cosh, math.Tanh, math.Asinh, math.Acosh, math.Atanh),
)
_BUILTINS: dict[type[Operation], str] = {
    **{kind: kind.name.removeprefix("math.") for kind in _SAME_NAME},
    arith.RemF: "fmod",
    math.AbsF: "fabs",
    math.PowF: "pow",
    math.RoundEven: "rint",
}

FloatRule = Callable[..., Value]


def _to_odd_integer(code: Code, a: Value, *, signed: bool) -> Value:
    """Like `_to_odd_f32`, for an integer, which stays one."""
    sign = code.binary(llvm.AShr, a, bit_width(a.type) - 1) if signed else 0
    zeros = code.builtin("clz", code.binary(llvm.Or, code.binary(llvm.XOr, a, sign), 1))
    used = code.binary(llvm.LShr, code.number(-1, a.type), zeros)
    lost = code.binary(llvm.LShr, used, F32.format.precision)
    carry = code.binary(llvm.Add, code.binary(llvm.And, a, lost), lost)
    return code.binary(llvm.And, code.binary(llvm.Or, a, carry), code.binary(llvm.XOr, lost, -1))


def _on_floats(*kinds: type[Operation]) -> Callable[[FloatRule], FloatRule]:
    """The rule sees only f32 and f64, and gives one of those or an i1."""

    def register(rule: FloatRule) -> FloatRule:
        @elementwise(*kinds)
        def widening(code: Code, op: Operation, *operands: Value) -> Value:
            result = rule(code, op, *[widened(code, x, source_element(op)) for x in operands])
            return result if result.type is I1 else rounded(code, result, result_element(op))

        return rule

    return register


@_on_floats(*_ARITHMETIC)
def _arithmetic(code: Code, op: Operation, a: Value, b: Value) -> Value:
    return code.binary(_ARITHMETIC[type(op)], a, b)


@_on_floats(arith.NegF)
def _negate(code: Code, op: Operation, a: Value) -> Value:
    return code.make(llvm.FNeg, operand=a)


@_on_floats(*_BUILTINS)
def _builtin(code: Code, op: Operation, *operands: Value) -> Value:
    return code.builtin(_BUILTINS[type(op)], *operands)


@_on_floats(math.Fma)
def _fma(code: Code, op: Operation, *operands: Value) -> Value:
    if result_element(op) not in (F32, F64):
        raise Refused(f"on {result_element(op)} it would round twice")
    return code.builtin("fma", *operands)


@_on_floats(arith.CmpF)
def _compare(code: Code, op: arith.CmpF, a: Value, b: Value) -> Value:
    if op.predicate in ("true", "false"):
        return code.number(op.predicate == "true", I1)
    return code.compare(op.predicate, a, b)


def _pick(code: Code, a: Value, b: Value, *, larger: bool, keeps_nan: bool) -> Value:
    """OpenCL's fmin and fmax would drop NaNs, and not put -0.0 below 0.0."""
    lower = b if larger else a
    bits = code.cast(llvm.Bitcast, lower, IntegerType(bit_width(lower.type)))
    by_sign = code.binary(llvm.And, code.compare("oeq", a, b), code.compare("slt", bits, 0))
    by_size = code.compare("ogt" if larger else "olt", a, b)
    by_nan = code.compare("uno", a, a) if keeps_nan else code.compare("uno", b, b)
    return code.select(code.binary(llvm.Or, code.binary(llvm.Or, by_size, by_sign), by_nan), a, b)


@_on_floats(arith.MaximumF, arith.MinimumF, arith.MaxNumF, arith.MinNumF)
def _extremum(code: Code, op: Operation, a: Value, b: Value) -> Value:
    larger = isinstance(op, arith.MaximumF | arith.MaxNumF)
    keeps_nan = isinstance(op, arith.MaximumF | arith.MinimumF)
    return _pick(code, a, b, larger=larger, keeps_nan=keeps_nan)


@_on_floats(math.ClampF)
def _clamp(code: Code, op: Operation, x: Value, low: Value, high: Value) -> Value:
    capped = _pick(code, x, high, larger=False, keeps_nan=True)
    return _pick(code, capped, low, larger=True, keeps_nan=True)


@_on_floats(math.IsNaN)
def _is_nan(code: Code, op: Operation, x: Value) -> Value:
    return code.compare("uno", x, x)


@_on_floats(math.IsInf, math.IsFinite, math.IsNormal)
def _classify(code: Code, op: Operation, x: Value) -> Value:
    size, type = code.builtin("fabs", x), source_element(op)
    result = code.compare("oeq" if isinstance(op, math.IsInf) else "olt", size, inf)
    if isinstance(op, math.IsNormal) and isinstance(type, FloatType):
        smallest = 2.0 ** (1 - type.format.bias)
        return code.binary(llvm.And, result, code.compare("oge", size, smallest))
    return result


@elementwise(math.SinCos)
def _sine_and_cosine(code: Code, op: Operation, x: Value) -> list[Value]:
    type = source_element(op)
    wide = widened(code, x, type)
    return [rounded(code, code.builtin(name, wide), type) for name in ("sin", "cos")]


@elementwise(math.FPowI)
def _integer_power(code: Code, op: Operation, x: Value, power: Value) -> Value:
    if bit_width(power.type) > 32:
        raise Refused("OpenCL takes an exponent of at most 32 bits")
    type, exponent = source_element(op), code.resize(power, I32, signed=True)
    return rounded(code, code.builtin("pown", widened(code, x, type), exponent), type)


@elementwise(arith.ExtF, arith.TruncF, arith.ConvertF)
def _convert(code: Code, op: Operation, x: Value) -> Value:
    mode, target = getattr(op, "rounding_mode", None), result_element(op)
    wide = widened(code, x, source_element(op))
    if mode == "toward_zero" and isinstance(target, FloatType):
        return truncated(code, wide, target)
    if mode not in (None, "to_nearest_even"):
        raise Refused("it rounds neither to nearest even nor toward zero")
    return rounded(code, wide, target)


@elementwise(arith.SIToFP, arith.UIToFP)
def _from_integer(code: Code, op: Operation, a: Value) -> Value:
    signed, target = isinstance(op, arith.SIToFP), result_element(op)
    # What an f32 cannot hold exactly is infinite as an f16, but not as a bf16.
    if target is BF16 and bit_width(a.type) > F32.format.precision:
        a = _to_odd_integer(code, a, signed=signed)
    kind, number = llvm.SIToFP if signed else llvm.UIToFP, as_number(code, a, signed=signed)
    return rounded(code, code.cast(kind, number, F64 if target is F64 else F32), target)


@elementwise(arith.FPToSI, arith.FPToUI)
def _to_integer(code: Code, op: Operation, x: Value) -> Value:
    kind = llvm.FPToSI if isinstance(op, arith.FPToSI) else llvm.FPToUI
    held = held_number(result_element(op))
    whole = code.cast(kind, widened(code, x, source_element(op)), I32 if held is I1 else held)
    return code.resize(whole, held, signed=False)

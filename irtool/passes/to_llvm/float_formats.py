"""Narrow floats to and from f32. Those that OpenCL lacks are held as their bits."""

from __future__ import annotations

from math import inf, nan

from irtool.dialects import llvm
from irtool.ir.core import Value
from irtool.ir.types import BF16, F32, F64, I8, I16, I32, FloatType, IntegerType, Type
from irtool.passes.to_llvm.code import Code, Refused, held_number

_QUIET_NAN = 0x7FC0


def widened(code: Code, value: Value, type: Type) -> Value:
    """A value of the float type `type` as an f32, unless it is an f64."""
    if isinstance(type, FloatType) and value.type is I8:
        return _decoded(code, value, type)
    if type is BF16:
        bits = code.binary(llvm.Shl, code.cast(llvm.ZExt, value, I32), 16)
        return code.cast(llvm.Bitcast, bits, F32)
    return value if type is F64 else code.cast(llvm.FPExt, value, F32)


def _to_odd_f32(code: Code, double: Value) -> Value:
    """Round to odd. Rounding the result again then gives the same as rounding once."""
    near = code.cast(llvm.FPTrunc, double, F32)
    back, bits = code.cast(llvm.FPExt, near, F64), code.cast(llvm.Bitcast, near, I32)
    grew = code.compare("ogt", code.builtin("fabs", back), code.builtin("fabs", double))
    odd = code.binary(llvm.Or, code.select(grew, code.binary(llvm.Sub, bits, 1), bits), 1)
    return code.cast(llvm.Bitcast, code.select(code.compare("one", back, double), odd, bits), F32)


def rounded(code: Code, value: Value, type: Type) -> Value:
    """An f32 or an f64 as the float type `type`, to nearest even."""
    if isinstance(type, FloatType) and held_number(type) is I8:
        return _encoded(code, value, type, "rint")
    if type is not BF16:
        return code.cast(llvm.FPExt if type is F64 else llvm.FPTrunc, value, type)
    if value.type is not F32:
        value = _to_odd_f32(code, value)
    bits = code.cast(llvm.Bitcast, value, I32)
    is_odd = code.binary(llvm.And, code.binary(llvm.LShr, bits, 16), 1)
    biased = code.binary(llvm.Add, bits, code.binary(llvm.Add, is_odd, 0x7FFF))
    nearest = code.cast(llvm.Trunc, code.binary(llvm.LShr, biased, 16), I16)
    return code.select(code.compare("ord", value, value), nearest, _QUIET_NAN)


def truncated(code: Code, value: Value, type: FloatType) -> Value:
    """An f32 or an f64 as a narrower type, rounded toward zero."""
    if type.format.bias >= F32.format.bias:
        if (value.type, type) != (F32, BF16):
            raise Refused(f"it rounds {value.type} to {type} toward zero")
        high = code.binary(llvm.LShr, code.cast(llvm.Bitcast, value, I32), 16)
        is_number = code.compare("ord", value, value)
        return code.select(is_number, code.cast(llvm.Trunc, high, I16), _QUIET_NAN)
    return code.cast(llvm.Bitcast, _encoded(code, value, type, "trunc"), held_number(type))


def _power_of_two(code: Code, exponent: Value, offset: int) -> Value:
    """2 to the power of `exponent + offset`, which must be a normal f32."""
    biased = code.binary(llvm.Add, exponent, offset + F32.format.bias)
    return code.cast(llvm.Bitcast, code.binary(llvm.Shl, biased, F32.format.fraction_bits), F32)


def _decoded(code: Code, value: Value, type: FloatType) -> Value:
    format, bits = type.format, code.cast(llvm.ZExt, value, I32)
    magnitude = code.binary(llvm.And, bits, format.sign_bit - 1)
    field = code.binary(llvm.LShr, magnitude, format.fraction_bits)
    steps = code.select(code.compare("ne", field, 0), code.binary(llvm.Sub, field, 1), 0)
    whole = code.binary(llvm.Sub, magnitude, code.binary(llvm.Shl, steps, format.fraction_bits))
    unit = _power_of_two(code, steps, 1 - format.bias - format.fraction_bits)
    size = code.binary(llvm.FMul, code.cast(llvm.UIToFP, whole, F32), unit)
    if format.specials == "minus-zero":
        size = code.select(code.compare("ne", bits, format.sign_bit), size, nan)
    else:
        size = code.select(code.compare("ule", magnitude, format.largest), size, nan)
    if format.specials == "ieee":
        size = code.select(code.compare("ne", magnitude, format.largest + 1), size, inf)
    return code.select(
        code.compare("eq", bits, magnitude), size, code.make(llvm.FNeg, operand=size)
    )


def _encoded(code: Code, value: Value, type: FloatType, rounding: str) -> Value:
    """The bits of a float with a narrower exponent than f32. `rounding` is a function of OpenCL."""
    format, value = type.format, value if value.type is F32 else _to_odd_f32(code, value)
    size = code.builtin("fabs", value)
    beyond = 2 * format.decode(format.largest)
    capped = code.select(code.compare("olt", size, beyond), size, beyond)
    field = code.binary(llvm.LShr, code.cast(llvm.Bitcast, capped, I32), F32.format.fraction_bits)
    steps = code.binary(llvm.Sub, field, F32.format.bias + 1 - format.bias)
    steps = code.select(code.compare("sgt", steps, 0), steps, 0)
    down = code.binary(llvm.Sub, code.zero(I32), steps)
    scale = _power_of_two(code, down, format.bias - 1 + format.fraction_bits)
    whole = code.cast(
        llvm.FPToUI, code.builtin(rounding, code.binary(llvm.FMul, capped, scale)), I32
    )
    magnitude = code.binary(llvm.Add, code.binary(llvm.Shl, steps, format.fraction_bits), whole)
    last = format.largest + (rounding != "trunc")
    magnitude = code.select(code.compare("ult", magnitude, last), magnitude, last)
    magnitude = code.select(code.compare("one", size, inf), magnitude, format.largest + 1)
    is_negative = code.compare("slt", code.cast(llvm.Bitcast, value, I32), 0)
    if format.specials == "minus-zero":
        is_negative = code.binary(llvm.And, is_negative, code.compare("ne", magnitude, 0))
    bits = code.select(is_negative, code.binary(llvm.Or, magnitude, format.sign_bit), magnitude)
    bits = code.select(code.compare("ord", value, value), bits, format.encode(nan))
    return code.cast(llvm.Trunc, bits, IntegerType(format.width))

"""The arith dialect."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from irtool.dialects import arith
from irtool.interp.arrays.bits import reinterpret
from irtool.interp.arrays.elementwise import (
    elementwise,
    is_in_kernel,
    may_be_masked,
    operand_width,
    result_width,
)
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.constants import data_of
from irtool.interp.values.data import Data, choose, require_shape
from irtool.interp.values.numerics import (
    Array,
    as_double,
    dtype_of,
    integer_to_float,
    round_to,
    signed,
    unsigned,
    whole_numbers,
    widened,
    wrap,
)
from irtool.interp.values.rounding import computed, rounded
from irtool.ir.core import Operation
from irtool.ir.traits import ConstantLike
from irtool.ir.types import FloatType, ShapedType, element_of

Binary = Callable[[Array, Array], Array]
Reading = Callable[[Array, int], Array]

_READINGS: dict[str, Reading] = {"nsw": signed, "nuw": unsigned}


@semantics(arith.Constant, lanewise=True)
def run_constant(m: Machine, op: ConstantLike) -> Data:
    value: Data = m.program.once(_decode_constant, op)
    if value.shape:
        m.reserve(value.shape, value.array.dtype)
    return value


def _decode_constant(op: ConstantLike) -> Data:
    return data_of(op.constant)


def overflow_flags(op: Operation) -> frozenset[str]:
    return getattr(op.attrs.get("overflowFlags"), "cases", frozenset())


_WRAPPING: dict[type, Binary] = {
    arith.AddI: operator.add,
    arith.SubI: operator.sub,
    arith.MulI: operator.mul,
}


@elementwise(*_WRAPPING)
def _wrapping(m: Machine, op: Operation, a: Array, b: Array) -> Data:
    width, compute = operand_width(op), _WRAPPING[type(op)]
    result = wrap(compute(signed(a, width), signed(b, width)), width)
    overflows = [
        compute(widened(read(a, width), width), widened(read(b, width), width))
        != widened(read(result, width), width)
        for read in map(_READINGS.__getitem__, overflow_flags(op))
    ]
    return Data.marked(result, *overflows) if overflows else Data(result)


def _truncated_remainder(a: Array, b: Array) -> Array:
    floored = a % b
    return floored - b * ((floored != 0) & ((a < 0) != (b < 0)))


_DIVISIONS: dict[type, tuple[Reading, Binary]] = {
    arith.DivSI: (signed, lambda a, b: a // b + ((a % b != 0) & ((a < 0) != (b < 0)))),
    arith.DivUI: (unsigned, operator.floordiv),
    arith.CeilDivSI: (signed, lambda a, b: a // b + (a % b != 0)),
    arith.CeilDivUI: (unsigned, lambda a, b: a // b + (a % b != 0)),
    arith.FloorDivSI: (signed, operator.floordiv),
    arith.RemSI: (signed, _truncated_remainder),
    arith.RemUI: (unsigned, operator.mod),
}


@elementwise(*_DIVISIONS, divides=True)
def _divide(m: Machine, op: Operation, a: Array, b: Array) -> Data:
    width, (read, compute) = operand_width(op), _DIVISIONS[type(op)]
    # NumPy turns a 0-d array of big integers into an int, which then mixes badly with its bools.
    shape = np.broadcast(a, b).shape
    a, b = np.broadcast_arrays(*np.atleast_1d(read(a, width), read(b, width)))
    fails = (b == 0) | (read is signed and (a == -(1 << width - 1)) & (b == -1))
    if np.any(fails):
        if not may_be_masked(m, op):
            overflows = "overflows: it divides the most negative number by -1"
            raise Undefined(overflows if np.all(b) else "divides by zero")
        b = np.where(fails, 1, b)
    inexact = (a % b != 0).reshape(shape) if getattr(op, "exact", False) else None
    failed = np.broadcast_to(fails, np.broadcast(a, b).shape).reshape(shape)
    return Data.marked(wrap(compute(a, b).reshape(shape), width), inexact, failed)


@elementwise(arith.ShLI, arith.ShRSI, arith.ShRUI)
def _shift(m: Machine, op: Operation, a: Array, amount: Array) -> Data:
    width = operand_width(op)
    amount = unsigned(amount, width)
    marks = [amount >= width]
    amount = np.where(marks[0], 0, amount)

    def right(stored: Array, read: Reading) -> Array:
        numbers = read(stored, width)
        return wrap(numbers >> amount.astype(numbers.dtype), width)

    def left(stored: Array) -> Array:
        numbers = unsigned(stored, width)
        return wrap(numbers << amount.astype(numbers.dtype), width)

    if isinstance(op, arith.ShLI):
        result = left(a)
        marks += [right(result, _READINGS[flag]) != a for flag in overflow_flags(op)]
    else:
        result = right(a, signed if isinstance(op, arith.ShRSI) else unsigned)
        marks += [left(result) != a] if getattr(op, "exact", False) else []
    return Data.marked(result, *marks)


_BITWISE_AND_EXTREMA: dict[type, tuple[Reading, Binary]] = {
    arith.AndI: (signed, operator.and_),
    arith.OrI: (signed, operator.or_),
    arith.XOrI: (signed, operator.xor),
    arith.MaxSI: (signed, np.maximum),
    arith.MaxUI: (unsigned, np.maximum),
    arith.MinSI: (signed, np.minimum),
    arith.MinUI: (unsigned, np.minimum),
}


@elementwise(*_BITWISE_AND_EXTREMA)
def _total(m: Machine, op: Operation, a: Array, b: Array) -> Array:
    width, (read, compute) = operand_width(op), _BITWISE_AND_EXTREMA[type(op)]
    return wrap(compute(read(a, width), read(b, width)), width)


@elementwise(arith.AddUIExtended)
def _add_with_carry(m: Machine, op: Operation, a: Array, b: Array) -> list[Array]:
    width = operand_width(op)
    total = wrap(signed(a, width) + signed(b, width), width)
    return [total, unsigned(total, width) < unsigned(a, width)]


@elementwise(arith.SubUIExtended)
def _subtract_with_borrow(m: Machine, op: Operation, a: Array, b: Array) -> list[Array]:
    width = operand_width(op)
    return [
        wrap(signed(a, width) - signed(b, width), width),
        unsigned(a, width) < unsigned(b, width),
    ]


@elementwise(arith.MulSIExtended, arith.MulUIExtended)
def _wide_product(m: Machine, op: Operation, a: Array, b: Array) -> list[Array]:
    width, read = operand_width(op), signed if isinstance(op, arith.MulSIExtended) else unsigned
    product = widened(read(a, width), width) * widened(read(b, width), width)
    return [wrap(product, width), wrap(product >> width, width)]


RELATIONS: dict[str, Binary] = {
    name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}


@elementwise(arith.CmpI)
def _compare_integers(m: Machine, op: arith.CmpI, a: Array, b: Array) -> Array:
    width, predicate = operand_width(op), op.predicate
    read = unsigned if predicate[0] == "u" else signed
    return RELATIONS[predicate[-2:]](read(a, width), read(b, width))


@elementwise(arith.CmpF)
def _compare_floats(m: Machine, op: arith.CmpF, a: Array, b: Array) -> Array:
    predicate, unordered = op.predicate, np.isnan(a) | np.isnan(b)
    if predicate in ("true", "false"):
        return np.full(unordered.shape, predicate == "true")
    if predicate in ("ord", "uno"):
        return unordered if predicate == "uno" else ~unordered
    holds = RELATIONS[predicate[1:]](a, b)
    return holds | unordered if predicate[0] == "u" else holds & ~unordered


@semantics(arith.Select, lanewise=True)
def _select(m: Machine, op: arith.Select) -> Any:
    condition, if_true, if_false = m.all(op.operands)
    if isinstance(op.condition.type, ShapedType):
        require_shape(if_true.shape, condition.shape, "each operand")
        require_shape(if_false.shape, condition.shape, "each operand")
    elif not isinstance(if_true, Data):
        return if_true if m.number(op.condition, "its condition") else if_false
    elif not condition.shape:
        chosen = if_true if condition.array else if_false
        return Data.marked(chosen.array, chosen.undefined, condition.undefined)
    m.reserve(np.broadcast(condition.array, if_true.array).shape, if_true.array.dtype)
    chosen = choose(condition.array, if_true, if_false)
    return Data.marked(chosen.array, chosen.undefined, condition.undefined)


_FLOAT_ARITHMETIC: dict[type, Callable[..., Array]] = {
    arith.NegF: np.negative,
    arith.AddF: np.add,
    arith.SubF: np.subtract,
    arith.MulF: np.multiply,
    arith.DivF: np.divide,
    arith.RemF: np.fmod,
}


@elementwise(arith.NegF)
@elementwise(arith.AddF, arith.SubF, rounding="sum")
@elementwise(arith.MulF, arith.RemF, rounding="product")
def _float_arithmetic(m: Machine, op: Operation, *operands: Array) -> Array:
    return _FLOAT_ARITHMETIC[type(op)](*operands)


@elementwise(arith.DivF, rounding="product")
def _divide_floats(m: Machine, op: Operation, a: Array, b: Array) -> Data:
    quotient = np.divide(a, b)
    if a.dtype == np.float32 and m.program.once(is_in_kernel, op):
        quotient = m.nondeterminism.within_ulps(quotient, 2)
    return m.nondeterminism.approximate_on_gpu(quotient)


@elementwise(arith.MaximumF, arith.MinimumF, arith.MaxNumF, arith.MinNumF)
@elementwise(arith.MaximumNumF, arith.MinimumNumF)
def _float_extremum(m: Machine, op: Operation, a: Array, b: Array) -> Array:
    if isinstance(op, arith.MaximumF | arith.MaxNumF | arith.MaximumNumF):
        take_a = (a > b) | (a == b) & np.signbit(b)
    else:
        take_a = (a < b) | (a == b) & np.signbit(a)
    if isinstance(op, arith.MaximumF | arith.MinimumF):
        return np.where(take_a | np.isnan(a), a, b)
    opposite_zeros = (a == b) & (np.signbit(a) != np.signbit(b))
    result = np.where(take_a | np.isnan(b), a, b)
    if isinstance(op, arith.MaximumNumF | arith.MinimumNumF):
        return result
    return m.nondeterminism.either_zero(result, opposite_zeros)


@elementwise(arith.FlushDenormals)
def _flush_denormals(m: Machine, op: Operation, a: Array) -> Array:
    exact, type = as_double(a), element_of(op.results[0].type)
    assert isinstance(type, FloatType)
    if type is FloatType("f8E8M0FNU"):
        return a
    is_subnormal = np.abs(exact) < 2.0 ** (1 - type.format.bias)
    return np.where(is_subnormal, round_to(np.copysign(0.0, exact), a.dtype), a)


def _broken_nneg(op: Operation, a: Array) -> Array | None:
    is_promised = isinstance(op, arith.FromUnsigned) and op.nneg
    return signed(a, operand_width(op)) < 0 if is_promised else None


@elementwise(arith.ExtSI, arith.IndexCast, arith.ExtUI, arith.IndexCastUI, arith.TruncI)
def _resize(m: Machine, op: Operation, a: Array) -> Data:
    source, target = operand_width(op), result_width(op)
    read = unsigned if isinstance(op, arith.ExtUI | arith.IndexCastUI) else signed
    result = wrap(read(a, source), target)
    readings = map(_READINGS.__getitem__, overflow_flags(op))
    return Data.marked(
        result, _broken_nneg(op, a), *[read(result, target) != read(a, source) for read in readings]
    )


@elementwise(arith.SIToFP, arith.UIToFP)
def _to_float(m: Machine, op: arith.Cast, a: Array) -> Data:
    read = signed if isinstance(op, arith.SIToFP) else unsigned
    result = integer_to_float(read(a, operand_width(op)), dtype_of(op.result_element))
    return Data.marked(result, _broken_nneg(op, a))


@elementwise(arith.FPToSI, arith.FPToUI)
def _to_integer(m: Machine, op: Operation, a: Array) -> Data:
    width, whole = result_width(op), np.trunc(as_double(a))
    span = np.ldexp(1.0, width)
    low = -span / 2 if isinstance(op, arith.FPToSI) else 0.0
    fits = np.isfinite(whole) & (whole >= low) & (whole < low + span)
    whole = np.where(fits, whole, 0.0)
    if width > 64:
        return Data.marked(wrap(whole_numbers(whole), width), ~fits)
    return Data.marked(wrap(whole.astype(np.int64 if low else np.uint64), width), ~fits)


@elementwise(arith.ExtF)
@elementwise(arith.TruncF, arith.ConvertF, rounding="product")
def _convert_float(m: Machine, op: arith.Cast, a: Array) -> Data:
    target = op.result_element
    result = rounded(a, dtype_of(target), getattr(op, "rounding_mode", None))
    has_only_numbers = isinstance(target, FloatType) and target.format.specials == "finite"
    return Data.marked(result, ~np.isfinite(a) if has_only_numbers else None)


@elementwise(arith.Rounded, rounding="product")
def _with_rounding_mode(m: Machine, op: arith.Rounded, *operands: Array) -> Array:
    return computed(_FLOAT_ARITHMETIC[op.plain], operands, op.rounding_mode)


@elementwise(arith.ScalingExtF, arith.ScalingTruncF)
def _scale(m: Machine, op: arith.Cast, a: Array, scale: Array) -> Data:
    if element_of(op.operands[1].type) is not FloatType("f8E8M0FNU"):
        raise Unsupported("has a scale that is not of type f8E8M0FNU")
    dtype = dtype_of(op.result_element)
    if isinstance(op, arith.ScalingExtF):
        return Data(round_to(a, dtype) * round_to(scale, dtype))
    return _convert_float(m, op, a / round_to(scale, a.dtype))


@elementwise(arith.Bitcast)
def _bitcast(m: Machine, op: arith.Cast, a: Array) -> Data:
    return reinterpret(m, a, op.source_element, op.result_element)

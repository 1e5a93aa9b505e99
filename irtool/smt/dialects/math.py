"""The math dialect. Of an inexact function, only the value at zero is known."""

from __future__ import annotations

from functools import reduce
from typing import Any

from irtool.dialects import math
from irtool.ir.attributes import FloatAttr
from irtool.ir.core import Operation
from irtool.ir.types import F32, FloatType, element_of
from irtool.smt.elementwise import elementwise, open_choice, operand_width, uninterpreted
from irtool.smt.encoder import Encoder
from irtool.smt.logic import floats, integers
from irtool.smt.logic.terms import Term, equal, integer, ite

_OPERATORS: dict[type[Operation], str] = {
    math.AbsF: "fp.abs",
    math.Ceil: "fp.roundToIntegral RTP",
    math.Floor: "fp.roundToIntegral RTN",
    math.Trunc: "fp.roundToIntegral RTZ",
    math.Round: "fp.roundToIntegral RNA",
    math.RoundEven: "fp.roundToIntegral RNE",
    math.Sqrt: "fp.sqrt RNE",
    math.Fma: "fp.fma RNE",
}
_TESTS: dict[type[Operation], str] = {
    math.IsInf: "isInfinite",
    math.IsNaN: "isNaN",
    math.IsNormal: "isNormal",
}
_KEEP_ZERO = (
    *(math.Sin, math.Tan, math.Asin, math.Atan, math.Sinh, math.Tanh, math.Asinh, math.Atanh),
    *(math.ExpM1, math.Log1p, math.Erf, math.Cbrt),
)
_ONE_AT_ZERO = math.Exp, math.Exp2, math.Cos, math.Cosh


@elementwise(*_OPERATORS)
def _exact(e: Encoder, op: Operation, *operands: Term) -> Any:
    if e.in_kernel and isinstance(op, math.Sqrt) and operands[0].sort == floats.SORTS[F32]:
        return uninterpreted(op, operands)
    return floats.compute(_OPERATORS[type(op)], *operands)


@elementwise(math.Exp, math.Exp2, math.ExpM1, math.Log, math.Log2, math.Log10, math.Log1p)
@elementwise(math.Sin, math.Cos, math.SinCos, math.Tan, math.Asin, math.Acos, math.Atan, math.Atan2)
@elementwise(math.Sinh, math.Cosh, math.Tanh, math.Asinh, math.Acosh, math.Atanh)
@elementwise(math.Rsqrt, math.Cbrt, math.PowF, math.FPowI, math.Erf, math.Erfc)
def _inexact(e: Encoder, op: Operation, *operands: Term) -> list[Any]:
    type = element_of(op.results[0].type)
    if isinstance(op, (*_KEEP_ZERO, *_ONE_AT_ZERO)) and isinstance(type, FloatType):
        for number in (0.0, -0.0):
            values = number, number if isinstance(op, _KEEP_ZERO) else 1.0
            x, y = (floats.constant(FloatAttr.of(each, type).bits, type) for each in values)
            e.proof.assumptions[equal(uninterpreted(op, [x])[0], y)] = None
    return uninterpreted(op, operands)


@elementwise(*_TESTS, math.IsFinite)
def _test(e: Encoder, op: Operation, x: Term) -> Term:
    if isinstance(op, math.IsFinite):
        return integers.from_truth(~floats.is_nan(x) & ~floats.test("isInfinite", x))
    return integers.from_truth(floats.test(_TESTS[type(op)], x))


@elementwise(math.CopySign)
def _copy_sign(e: Encoder, op: Operation, x: Term, sign: Term) -> Term:
    is_open, size = floats.is_nan(sign), floats.compute("fp.abs", x)
    is_negative = ite(is_open, open_choice("sign of NaN", sign), floats.test("isNegative", sign))
    return ite(is_negative, floats.negated(size), size)


@elementwise(math.AbsI)
def _absolute(e: Encoder, op: Operation, a: Term) -> Term:
    width = operand_width(op)
    return integers.choose(integers.less(a, 0, width), integers.subtract(integer(0), a, width), a)


@elementwise(math.CtPop, math.CtLz, math.CtTz)
def _count_bits(e: Encoder, op: Operation, a: Term) -> Term:
    width = operand_width(op)
    bits = [integers.extract(a, width, place, 1) for place in range(width)]
    if isinstance(op, math.CtPop):
        ones = [integers.resize(bit, 1, width, signed=False) for bit in bits]
        return reduce(lambda x, y: integers.add(x, y, width), ones)
    count = integers.as_bits(integer(width), width)
    for zeros in reversed(range(width)):
        bit = bits[zeros if isinstance(op, math.CtTz) else width - 1 - zeros]
        count = integers.choose(integers.truth(bit), integer(zeros), count)
    return count

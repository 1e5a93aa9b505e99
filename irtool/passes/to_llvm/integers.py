"""Integer ops. SPIR-V has no arithmetic on booleans, so an i1 is widened for it."""

from __future__ import annotations

from irtool.dialects import arith, llvm, math
from irtool.ir.core import Operation, Value
from irtool.ir.types import I1, I32, I64, bit_width
from irtool.passes.to_llvm.code import Code, held_number
from irtool.passes.to_llvm.elementwise import elementwise, result_element

_Twins = dict[type[Operation], type[Operation]]

_LOGIC: _Twins = {arith.AndI: llvm.And, arith.OrI: llvm.Or, arith.XOrI: llvm.XOr}
_SIGNED: _Twins = {arith.DivSI: llvm.SDiv, arith.RemSI: llvm.SRem, arith.ShRSI: llvm.AShr}
_ARITHMETIC: _Twins = {
    **_SIGNED,
    arith.AddI: llvm.Add,
    arith.SubI: llvm.Sub,
    arith.MulI: llvm.Mul,
    arith.DivUI: llvm.UDiv,
    arith.RemUI: llvm.URem,
    arith.ShLI: llvm.Shl,
    arith.ShRUI: llvm.LShr,
}
_EXTREMA: dict[type[Operation], str] = {
    arith.MaxSI: "sgt",
    arith.MinSI: "slt",
    arith.MaxUI: "ugt",
    arith.MinUI: "ult",
}
_COUNTS: dict[type[Operation], str] = {math.CtLz: "clz", math.CtTz: "ctz", math.CtPop: "popcount"}


def as_number(code: Code, value: Value, *, signed: bool) -> Value:
    return code.resize(value, I32, signed=signed) if value.type is I1 else value


def _compare(code: Code, predicate: str, a: Value, b: Value) -> Value:
    return code.compare(
        predicate, *(as_number(code, x, signed=predicate[0] == "s") for x in (a, b))
    )


@elementwise(*_LOGIC)
def _logic(code: Code, op: Operation, a: Value, b: Value) -> Value:
    return code.binary(_LOGIC[type(op)], a, b)


@elementwise(*_ARITHMETIC)
def _arithmetic(code: Code, op: Operation, a: Value, b: Value) -> Value:
    x, y = (as_number(code, each, signed=type(op) in _SIGNED) for each in (a, b))
    if isinstance(op, arith.DivSI | arith.DivUI | arith.RemSI | arith.RemUI):
        y = code.divisor(op, x, y)
    return code.resize(code.binary(_ARITHMETIC[type(op)], x, y), a.type, signed=False)


@elementwise(arith.CeilDivSI, arith.CeilDivUI, arith.FloorDivSI)
def _rounded_division(code: Code, op: Operation, a: Value, b: Value) -> Value:
    signed, is_floor = not isinstance(op, arith.CeilDivUI), isinstance(op, arith.FloorDivSI)
    x, y = (as_number(code, each, signed=signed) for each in (a, b))
    y = code.divisor(op, x, y)
    quotient = code.binary(llvm.SDiv if signed else llvm.UDiv, x, y)
    is_off = code.compare("ne", code.binary(llvm.Mul, quotient, y), x)
    if signed:
        side = code.compare("slt" if is_floor else "sge", code.binary(llvm.XOr, x, y), 0)
        is_off = code.binary(llvm.And, is_off, side)
    rounded = code.select(is_off, code.binary(llvm.Add, quotient, -1 if is_floor else 1), quotient)
    return code.resize(rounded, a.type, signed=False)


@elementwise(arith.CmpI)
def _comparison(code: Code, op: arith.CmpI, a: Value, b: Value) -> Value:
    return _compare(code, op.predicate, a, b)


@elementwise(*_EXTREMA)
def _extremum(code: Code, op: Operation, a: Value, b: Value) -> Value:
    return code.select(_compare(code, _EXTREMA[type(op)], a, b), a, b)


@elementwise(math.AbsI)
def _absolute(code: Code, op: Operation, a: Value) -> Value:
    if a.type is I1:
        return a
    return code.select(code.compare("slt", a, 0), code.binary(llvm.Sub, code.zero(a.type), a), a)


@elementwise(*_COUNTS)
def _count_bits(code: Code, op: Operation, a: Value) -> Value:
    if a.type is I1:
        return a if isinstance(op, math.CtPop) else code.binary(llvm.XOr, a, 1)
    return code.builtin(_COUNTS[type(op)], a)


@elementwise(arith.AddUIExtended)
def _add_with_carry(code: Code, op: Operation, a: Value, b: Value) -> list[Value]:
    x, y = (as_number(code, each, signed=False) for each in (a, b))
    total = code.resize(code.binary(llvm.Add, x, y), a.type, signed=False)
    return [total, _compare(code, "ult", total, a)]


@elementwise(arith.SubUIExtended)
def _subtract_with_borrow(code: Code, op: Operation, a: Value, b: Value) -> list[Value]:
    x, y = (as_number(code, each, signed=False) for each in (a, b))
    return [
        code.resize(code.binary(llvm.Sub, x, y), a.type, signed=False),
        code.compare("ult", x, y),
    ]


@elementwise(arith.MulSIExtended, arith.MulUIExtended)
def _wide_product(code: Code, op: Operation, a: Value, b: Value) -> list[Value]:
    signed = isinstance(op, arith.MulSIExtended)
    if bit_width(a.type) > 32:
        return [code.binary(llvm.Mul, a, b), code.high_product(a, b, signed=signed)]
    product = code.binary(llvm.Mul, *(code.resize(x, I64, signed=signed) for x in (a, b)))
    halves = product, code.binary(llvm.LShr, product, bit_width(a.type))
    return [code.resize(half, a.type, signed=False) for half in halves]


@elementwise(arith.ExtSI, arith.ExtUI, arith.TruncI, arith.IndexCast, arith.IndexCastUI)
def _resize(code: Code, op: Operation, a: Value) -> Value:
    signed = isinstance(op, arith.ExtSI | arith.IndexCast)
    return code.resize(a, held_number(result_element(op)), signed=signed)

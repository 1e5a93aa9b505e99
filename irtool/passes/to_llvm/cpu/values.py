"""Constants, casts, vectors, printing, and the arithmetic that only a CPU has a rule for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects import arith, cf, llvm, math, ub
from irtool.dialects.builtin import UnrealizedConversionCast
from irtool.dialects.scalar_ops import is_unsigned
from irtool.ir.attributes import ArrayAttr, Attribute
from irtool.ir.core import Operation, Value
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.traits import ConstantLike
from irtool.ir.types import (
    BF16,
    F16,
    F32,
    F64,
    I1,
    I16,
    I64,
    INDEX,
    IntegerType,
    Type,
    VectorType,
    bit_width,
    element_of,
)
from irtool.passes.to_llvm.code import Code, Refused
from irtool.passes.to_llvm.cpu.lowering import RULES, CpuLowering, lowers
from irtool.passes.to_llvm.cpu.types import converted
from irtool.passes.to_llvm.elementwise import elementwise, result_element
from irtool.passes.to_llvm.float_formats import rounded, widened
from irtool.passes.to_llvm.lowering import Tile

_MARKS = {"newline": "Newline", "comma": "Comma", "open": "Open", "close": "Close"}
_FLOAT_PRINTERS: dict[Type, str] = {F16: "F16", BF16: "BF16", F32: "F32", F64: "F64"}


@lowers(arith.Constant, "complex.constant")
def _constant(lo: CpuLowering, op: ConstantLike) -> Sequence[Tile]:
    attr, types = op.constant, lo.slot_types(op.result_types)
    parts: Sequence[Attribute] = attr.items if isinstance(attr, ArrayAttr) else [attr]
    if isinstance(attr, DenseElementsAttr):
        parts = [attr.element(0)] * len(types) if attr.is_splat else attr.elements()
    return [list(map(lo.code.literal, parts, types))]


@lowers(ub.Poison)
def _poison(lo: CpuLowering, op: ub.Poison) -> Sequence[Tile]:
    types = lo.slot_types(op.result_types)
    blanks = {type: lo.poison(type) for type in dict.fromkeys(types)}
    return [[blanks[type] for type in types]]


@lowers(UnrealizedConversionCast)
def _cast(lo: CpuLowering, op: Operation) -> Sequence[Tile]:
    if lo.slot_types(op.operand_types) == lo.slot_types(op.result_types):
        return lo.grouped(op.results, lo.flat(op.operands))
    if [*map(converted, op.operand_types)] != [*map(converted, op.result_types)]:
        raise Refused("its operands and its results have different types in LLVM")
    return list(map(lo.unpacked, op.result_types, lo.passed(op.operands)))


@lowers("vector.to_elements", "vector.from_elements")
def _regroup(lo: CpuLowering, op: Operation) -> Sequence[Tile]:
    return lo.grouped(op.results, lo.flat(op.operands))


@lowers("vector.bitcast")
def _vector_bitcast(lo: CpuLowering, op: Operation) -> Sequence[Tile]:
    code, tile, wanted = lo.code, lo[op.operands[0]], lo.slot_types(op.result_types)
    bits = code.pack(VectorType([len(tile)], tile[0].type), tile)
    return [code.lanes(code.cast(llvm.Bitcast, bits, VectorType([len(wanted)], wanted[0])))]


@lowers(cf.Assert)
def _assert(lo: CpuLowering, op: cf.Assert) -> Sequence[Tile]:
    lo.require(lo[op.condition][0], op.message)
    return []


@lowers("vector.print")
def _print(lo: CpuLowering, op: Any) -> Sequence[Tile]:
    if op.source is not None:
        type = op.source.type
        shape = list(type.shape) or [1] if isinstance(type, VectorType) else []
        _print_rows(lo.code, lo[op.source], shape, element_of(type))
    if op.text is not None:
        lo.code.call_for_effect("printString", lo.string(op.text))
    elif mark := _MARKS.get(op.punctuation.case):
        lo.code.call_for_effect(f"print{mark}")
    return []


def _print_rows(code: Code, tile: Tile, shape: Sequence[Any], type: Type) -> None:
    if shape:
        length = len(tile) // shape[0]
        for start in range(0, len(tile), length):
            code.call_for_effect("printComma" if start else "printOpen")
            _print_rows(code, tile[start : start + length], shape[1:], type)
        code.call_for_effect("printClose")
    elif type in _FLOAT_PRINTERS:
        number = code.cast(llvm.Bitcast, tile[0], I16) if type is F16 else tile[0]
        code.call_for_effect(f"print{_FLOAT_PRINTERS[type]}", number)
    elif (type is INDEX or isinstance(type, IntegerType)) and bit_width(type) <= 64:
        signed = not (type in (I1, INDEX) or is_unsigned(type))
        number = code.resize(tile[0], I64, signed=signed)
        code.call_for_effect("printI64" if signed else "printU64", number)
    else:
        raise Refused(f"MLIR's runner has no function that prints a {type}")


@elementwise(math.Fma, table=RULES)
def _fma(code: Code, op: Operation, *operands: Value) -> Value:
    if result_element(op) not in (F16, F32, F64):
        raise Refused(f"on {result_element(op)} it would round twice")
    return code.builtin("fma", *operands)


@elementwise(math.FPowI, table=RULES)
def _float_power(code: Code, op: Operation, x: Value, power: Value) -> Value:
    """The sign is settled apart, since a double may not hold whether the exponent is odd."""
    base = code.cast(llvm.FPExt, widened(code, x, result_element(op)), F64)
    size = code.builtin("pow", code.builtin("fabs", base), code.cast(llvm.SIToFP, power, F64))
    is_odd = code.resize(power, I1, signed=False)
    signed = code.select(is_odd, code.builtin("copysign", size, base), size)
    return rounded(code, signed, result_element(op))


@elementwise(math.IPowI, table=RULES)
def _integer_power(code: Code, op: Operation, x: Value, power: Value) -> Value:
    def step(_: Value, carried: Sequence[Value]) -> Sequence[Value]:
        total, square, rest = carried
        product = code.binary(llvm.Mul, total, square)
        total = code.select(code.resize(rest, I1, signed=False), product, total)
        return total, code.binary(llvm.Mul, square, square), code.binary(llvm.LShr, rest, 1)

    total, *_ = code.repeat(bit_width(x.type), [code.number(1, x.type), x, power], step)
    # Only 1 and -1 have a whole inverse.
    is_unit = code.binary(llvm.Or, code.compare("eq", x, 1), code.compare("eq", x, -1))
    return code.select(code.binary(llvm.Or, code.compare("sge", power, 0), is_unit), total, 0)

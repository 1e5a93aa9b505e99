"""Integer ops on constants: computed with unlimited bits, then wrapped."""

from __future__ import annotations

import operator
from collections.abc import Callable

from irtool.analysis.constants.table import evaluates
from irtool.dialects import arith, math
from irtool.ir.attributes import Attribute, IntegerAttr
from irtool.ir.core import Operation
from irtool.ir.types import I1, Type, bit_width, element_of

Binary = Callable[[int, int], int]

_MAX_POWER_WIDTH = 1024


def _toward_zero(a: int, b: int) -> int:
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def _upward(a: int, b: int) -> int:
    return -(-a // b)


_WRAPPING: dict[type[Operation], Binary] = {
    arith.AddI: operator.add,
    arith.SubI: operator.sub,
    arith.MulI: operator.mul,
}
_UNSIGNED: dict[type[Operation], Binary] = {
    arith.AndI: operator.and_,
    arith.OrI: operator.or_,
    arith.XOrI: operator.xor,
    arith.MaxUI: max,
    arith.MinUI: min,
}
_SIGNED: dict[type[Operation], Binary] = {arith.MaxSI: max, arith.MinSI: min}
_DIVISIONS: dict[type[Operation], Binary] = {
    arith.DivSI: _toward_zero,
    arith.DivUI: operator.floordiv,
    arith.CeilDivSI: _upward,
    arith.CeilDivUI: _upward,
    arith.FloorDivSI: operator.floordiv,
    arith.RemSI: lambda a, b: a - b * _toward_zero(a, b),
    arith.RemUI: operator.mod,
}
_COUNTS: dict[type[Operation], Binary] = {
    math.CtLz: lambda bits, width: width - bits.bit_length(),
    math.CtTz: lambda bits, width: (bits & -bits).bit_length() - 1 if bits else width,
    math.CtPop: lambda bits, _: bits.bit_count(),
}
RELATIONS: dict[str, Callable[[float, float], bool]] = {
    name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}


def compare(predicate: str, a: IntegerAttr, b: IntegerAttr) -> bool:
    """Whether `arith.cmpi` holds."""
    relation = RELATIONS[predicate[-2:]]
    return relation(a.signed, b.signed) if predicate[0] == "s" else relation(a.unsigned, b.unsigned)


def _wrap(op: arith.HasOverflow, signed: int, unsigned: int, type: Type) -> IntegerAttr | None:
    """From the exact results for operands read as signed, and as unsigned."""
    result, flags = IntegerAttr(signed, type), op.overflow_flags.cases
    if "nsw" in flags and result.signed != signed:
        return None
    return None if "nuw" in flags and result.unsigned != unsigned else result


@evaluates(*_WRAPPING)
def _wrapping(op: arith.Wrapping, a: IntegerAttr, b: IntegerAttr) -> Attribute | None:
    function = _WRAPPING[type(op)]
    return _wrap(op, function(a.signed, b.signed), function(a.unsigned, b.unsigned), a.type)


@evaluates(*_UNSIGNED)
def _unsigned(op: Operation, a: IntegerAttr, b: IntegerAttr) -> Attribute:
    return IntegerAttr(_UNSIGNED[type(op)](a.unsigned, b.unsigned), a.type)


@evaluates(*_SIGNED)
def _signed(op: Operation, a: IntegerAttr, b: IntegerAttr) -> Attribute:
    return IntegerAttr(_SIGNED[type(op)](a.signed, b.signed), a.type)


@evaluates(*_DIVISIONS)
def _divide(op: arith.Division, a: IntegerAttr, b: IntegerAttr) -> Attribute | None:
    x, y = (a.signed, b.signed) if op.is_signed else (a.unsigned, b.unsigned)
    if y == 0 or (y == -1 and x == -1 << bit_width(a.type) - 1):
        return None
    if isinstance(op, arith.MayBeExact) and op.exact and x % y:
        return None
    return IntegerAttr(_DIVISIONS[type(op)](x, y), a.type)


@evaluates(arith.ShLI)
def _shift_left(op: arith.ShLI, a: IntegerAttr, b: IntegerAttr) -> Attribute | None:
    if b.unsigned >= bit_width(a.type):
        return None
    return _wrap(op, a.signed << b.unsigned, a.unsigned << b.unsigned, a.type)


@evaluates(arith.ShRSI, arith.ShRUI)
def _shift_right(op: arith.MayBeExact, a: IntegerAttr, b: IntegerAttr) -> Attribute | None:
    if b.unsigned >= bit_width(a.type) or (op.exact and a.unsigned % (1 << b.unsigned)):
        return None
    number = a.signed if isinstance(op, arith.ShRSI) else a.unsigned
    return IntegerAttr(number >> b.unsigned, a.type)


@evaluates(arith.AddUIExtended)
def _add_with_carry(op: Operation, a: IntegerAttr, b: IntegerAttr) -> tuple[Attribute, ...]:
    total = a.unsigned + b.unsigned
    return IntegerAttr(total, a.type), IntegerAttr(total >> bit_width(a.type), I1)


@evaluates(arith.SubUIExtended)
def _subtract_with_borrow(op: Operation, a: IntegerAttr, b: IntegerAttr) -> tuple[Attribute, ...]:
    return IntegerAttr(a.unsigned - b.unsigned, a.type), IntegerAttr(a.unsigned < b.unsigned, I1)


@evaluates(arith.MulSIExtended, arith.MulUIExtended)
def _wide_product(op: Operation, a: IntegerAttr, b: IntegerAttr) -> tuple[Attribute, ...]:
    is_signed = isinstance(op, arith.MulSIExtended)
    product = a.signed * b.signed if is_signed else a.unsigned * b.unsigned
    return IntegerAttr(product, a.type), IntegerAttr(product >> bit_width(a.type), a.type)


@evaluates(arith.CmpI)
def _compare(op: arith.CmpI, a: IntegerAttr, b: IntegerAttr) -> Attribute:
    return IntegerAttr(compare(op.predicate, a, b), I1)


@evaluates(arith.Select)
def _select(op: Operation, condition: IntegerAttr, a: Attribute, b: Attribute) -> Attribute:
    return a if condition.value else b


@evaluates(arith.ExtSI, arith.IndexCast)
def _resize_signed(op: arith.Cast, a: IntegerAttr) -> Attribute:
    return IntegerAttr(a.signed, op.result_element)


@evaluates(arith.ExtUI, arith.IndexCastUI)
def _resize_unsigned(op: arith.Cast, a: IntegerAttr) -> Attribute:
    return IntegerAttr(a.unsigned, op.result_element)


@evaluates(arith.TruncI)
def _truncate(op: arith.TruncI, a: IntegerAttr) -> Attribute | None:
    return _wrap(op, a.signed, a.unsigned, element_of(op.result.type))


@evaluates(math.AbsI)
def _magnitude(op: Operation, a: IntegerAttr) -> Attribute:
    return IntegerAttr(abs(a.signed), a.type)


@evaluates(*_COUNTS)
def _count_bits(op: Operation, a: IntegerAttr) -> Attribute:
    return IntegerAttr(_COUNTS[type(op)](a.unsigned, bit_width(a.type)), a.type)


@evaluates(math.IPowI)
def _power(op: Operation, a: IntegerAttr, b: IntegerAttr) -> Attribute | None:
    base, exponent, width = a.signed, b.signed, bit_width(a.type)
    if width > _MAX_POWER_WIDTH or (exponent < 0 and base == 0):
        return None
    if exponent < 0:
        return IntegerAttr(base ** (exponent & 1) if abs(base) == 1 else 0, a.type)
    return IntegerAttr(pow(base, exponent, 1 << width), a.type)

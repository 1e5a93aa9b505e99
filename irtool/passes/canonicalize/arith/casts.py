"""Two casts are one, where the value between them loses nothing that the second one needs."""

from __future__ import annotations

from irtool.dialects import arith
from irtool.ir.core import Operation, Value
from irtool.ir.types import INDEX, FloatType, MemRefType, Type, bit_width, element_of
from irtool.passes.canonicalize.arith.operands import extensions, integer
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical

Resize = arith.IntToInt | arith.IndexConversion


def _is_signed(op: Operation) -> bool:
    return isinstance(op, arith.ExtSI | arith.IndexCast | arith.SIToFP)


def _resize(value: Value, target: Type, signed: bool) -> Outcome:
    source, result = element_of(value.type), element_of(target)
    if source is result:
        return value if value.type is target else None
    kind: type[arith.Cast]
    if INDEX in (source, result):
        kind = arith.IndexCast if signed else arith.IndexCastUI
    elif bit_width(result) < bit_width(source):
        kind = arith.TruncI
    else:
        kind = arith.ExtSI if signed else arith.ExtUI
    return kind.build(source=value, result=target)


@canonical
def join_integer_casts(op: Resize, build: Builder) -> Outcome:
    """Two casts between integers or indices become one cast, or none.

    They stay if the first truncates and the second extends, or if a sign extension is followed by a
    zero extension.

    Before: arith.trunci(arith.extsi(%x : i8 to i64) to i32)
    After:  arith.extsi(%x : i8 to i32)
    """
    inner = op.source.producer
    if not isinstance(inner, Resize) or isinstance(op.source.type, MemRefType):
        return None
    if op.added_bits <= 0:
        signed = _is_signed(inner if inner.added_bits > 0 else op)
    elif inner.added_bits == 0:
        signed = _is_signed(op)
    elif inner.added_bits > 0 and (_is_signed(op) or not _is_signed(inner)):
        signed = _is_signed(inner)
    else:
        return None
    return _resize(inner.source, op.result.type, signed)


@canonical
def join_bitcasts(op: arith.Bitcast, build: Builder) -> Outcome:
    """Two bitcasts become one, and a bitcast to the same type is removed.

    Before: arith.bitcast(arith.bitcast(%x : f16 to i16) to bf16)
    After:  arith.bitcast(%x : f16 to bf16)
    """
    if op.source.type is op.result.type:
        return op.source
    inner = op.source.producer
    return op.remake([inner.source], op.result_types) if isinstance(inner, arith.Bitcast) else None


@canonical
def convert_before_extension(op: arith.IntToFloat, build: Builder) -> Outcome:
    """A conversion of an extended integer to a float converts the narrow integer instead.

    A `uitofp` of a sign extension stays.

    Before: arith.sitofp(arith.extui(%x))
    After:  arith.uitofp(%x)
    """
    inner = op.source.producer
    if isinstance(inner, arith.ExtUI):
        return arith.UIToFP.build(source=inner.source, result=op.result.type)
    if isinstance(inner, arith.ExtSI) and _is_signed(op):
        return op.remake([inner.source], op.result_types)
    return None


def _includes(wide: Type, narrow: Type) -> bool:
    """Whether each value of the float or integer type `narrow` is one of the float type `wide`."""
    assert isinstance(wide, FloatType)
    outer = wide.format
    if outer.specials != "ieee":
        return False
    if not isinstance(narrow, FloatType):
        return bit_width(narrow) <= min(outer.precision, outer.bias)
    inner = narrow.format
    spare_exponents = inner.specials != "ieee"
    return outer.precision >= inner.precision and outer.bias >= inner.bias + spare_exponents


@canonical
def join_float_casts(op: arith.ExtF | arith.TruncF, build: Builder) -> Outcome:
    """An `extf` or `truncf` merges with an exact conversion before it.

    That is an `extf`, or a conversion from an integer type whose values all fit in the float. The
    latter merges only with a `truncf` that has no rounding mode.

    Before: arith.truncf(arith.extf(%x : f32 to f64) to f16)
    After:  arith.truncf(%x : f32 to f16)
    """
    inner, type = op.source.producer, op.result.type
    if not isinstance(inner, arith.ExtF | arith.IntToFloat):
        return None
    source, result = inner.source_element, op.result_element
    if not _includes(op.source_element, source):
        return None
    if isinstance(inner, arith.IntToFloat):
        rounds_alike = isinstance(op, arith.TruncF) and op.rounding_mode is None
        return inner.remake([inner.source], [type]) if rounds_alike else None
    if inner.source.type is type:
        return inner.source
    if bit_width(result) < bit_width(source):
        return op.remake([inner.source], [type])
    if bit_width(result) > bit_width(source) and _includes(result, source):
        return arith.ExtF.build(source=inner.source, result=type)
    return None


@canonical
def take_high_product(op: arith.TruncI, build: Builder) -> Outcome:
    """The high half of a product of two extended integers becomes an extended multiplication.

    Both must be extended in the same way, to at least twice their width.

    Before: %p = arith.muli(arith.extui(%a : i32 to i64), arith.extui(%b : i32 to i64))
            %high = arith.trunci(arith.shrui(%p, 32) to i32)
    After:  %low, %high = arith.mului_extended(%a, %b)
    """
    shift = op.source.producer
    if not isinstance(shift, arith.ShRSI | arith.ShRUI):
        return None
    product, amount, width = shift.lhs.producer, integer(shift.rhs), bit_width(op.result_element)
    if not isinstance(product, arith.MulI) or amount is None or amount.unsigned != width:
        return None
    casts = extensions(product.lhs, product.rhs)
    if casts is None or casts[0].source.type is not op.result.type or -op.added_bits < width:
        return None
    kind = arith.MulSIExtended if _is_signed(casts[0]) else arith.MulUIExtended
    return build.insert(kind.build(lhs=casts[0].source, rhs=casts[1].source)).results[1]

"""Laws of integer arithmetic. A constant operand of a commutative op is already on the right."""

from __future__ import annotations

from irtool.analysis.constants.evaluation import evaluate_scalars
from irtool.analysis.constants.table import SCALAR_RULES
from irtool.dialects import arith
from irtool.dialects.arith import (
    AddI,
    AndI,
    MulI,
    OrI,
    SubI,
    XOrI,
)
from irtool.ir.algebra import Associative, Idempotent
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.traits import Commutative
from irtool.passes.canonicalize.arith.operands import (
    complemented,
    extensions,
    holds,
    integer,
)
from irtool.passes.canonicalize.constants import number
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical

Remainder = arith.RemSI | arith.RemUI


@canonical
def fold_remainder_by_one(op: Remainder, build: Builder) -> Outcome:
    """The remainder of a division by 1 is 0.

    Before: arith.remsi(%x, 1)
    After:  0
    """
    return number(build, 0, op.lhs.type) if holds(op.rhs, 1) else None


@canonical
def fold_equal_operands(op: arith.IntBinary, build: Builder) -> Outcome:
    """The difference, xor or remainder of a value with itself is 0, and the quotient is 1.

    Before: arith.subi(%x, %x), arith.divui(%x, %x)
    After:  0, 1
    """
    lhs, rhs = op.operands
    if lhs is not rhs:
        return None
    if isinstance(op, SubI | XOrI | Remainder):
        return number(build, 0, lhs.type)
    return number(build, 1, lhs.type) if isinstance(op, arith.Division) else None


def _other_operand(op: Operation, one: Value) -> Value | None:
    lhs, rhs = op.operands
    return rhs if lhs is one else lhs if rhs is one else None


@canonical
def cancel_repeated_operand(op: AddI | XOrI, build: Builder) -> Outcome:
    """Adding back what was subtracted cancels, and so does a second xor with the same value.

    Before: arith.addi(arith.subi(%a, %b), %b), arith.xori(arith.xori(%a, %b), %b)
    After:  %a, %a
    """
    for nested, b in (op.operands, op.operands[::-1]):
        inner = nested.producer
        if isinstance(op, AddI):
            if isinstance(inner, SubI) and inner.rhs is b:
                return inner.lhs
        elif isinstance(inner, XOrI) and (a := _other_operand(inner, b)):
            return a
    return None


@canonical
def drop_repeated_operand(op: arith.IntBinary, build: Builder) -> Outcome:
    """A second `andi`, `ori`, minimum or maximum with the same operand is removed.

    Before: arith.andi(arith.andi(%a, %b), %b)
    After:  arith.andi(%a, %b)
    """
    if not all(isinstance(op, law) for law in (Idempotent, Associative, Commutative)):
        return None
    for nested, b in (op.operands, op.operands[::-1]):
        if isinstance(inner := nested.producer, type(op)) and b in inner.operands:
            return nested
    return None


@canonical
def fold_complements(op: AddI | AndI | OrI | XOrI, build: Builder) -> Outcome:
    """The `andi` of a value and its complement is 0, and their `addi`, `ori` or `xori` is -1.

    Before: arith.andi(%x, arith.xori(%x, -1))
    After:  0
    """
    lhs, rhs = op.operands
    if complemented(lhs) is rhs or complemented(rhs) is lhs:
        return number(build, 0 if isinstance(op, AndI) else -1, lhs.type)
    return None


@canonical
def cancel_subtraction(op: SubI, build: Builder) -> Outcome:
    """A term that is both added and subtracted cancels.

    This covers `(a + b) - b`, `a - (a - b)` and `(a - b) - a`.

    Before: arith.subi(arith.addi(%a, %b), %b)
    After:  %a
    """
    lhs, rhs = op.operands
    left, right = lhs.producer, rhs.producer
    if isinstance(left, AddI) and (rest := _other_operand(left, rhs)):
        return rest
    if isinstance(right, SubI) and right.lhs is lhs:
        return right.rhs
    if isinstance(left, SubI) and left.lhs is rhs and not holds(rhs, 0):
        zero = number(build, 0, lhs.type)
        return zero and SubI.build(lhs=zero, rhs=left.rhs)
    return None


@canonical
def cancel_division(op: arith.Division, build: Builder) -> Outcome:
    """A product that is divided by one of its factors is the other factor.

    The product must not wrap, so it needs `nsw` for a signed division and `nuw` for an unsigned
    one.

    Before: arith.divsi(arith.muli(%a, %b) overflow<nsw>, %b)
    After:  %a
    """
    product = op.lhs.producer
    if isinstance(op, Remainder) or not isinstance(product, MulI):
        return None
    flag = "nsw" if op.is_signed else "nuw"
    return _other_operand(product, op.rhs) if flag in product.overflow_flags.cases else None


@canonical
def join_constants(op: arith.IntBinary, build: Builder) -> Outcome:
    """Two associative ops of one kind, each with a constant, become one op with one constant.

    It keeps the overflow flags that both had, unless combining the constants overflows.

    Before: arith.muli(arith.muli(%x, 3), 4)
    After:  arith.muli(%x, 12)
    """
    if not isinstance(op, Associative) or SCALAR_RULES.get(op) is None:
        return None
    inner, d = op.lhs.producer, integer(op.rhs)
    if d is None or not isinstance(inner, type(op)) or (c := integer(inner.rhs)) is None:
        return None
    joined = op.remake([inner.lhs, op.rhs], op.result_types)
    build.insert(joined)
    if isinstance(joined, arith.HasOverflow) and isinstance(inner, arith.HasOverflow):
        shared = joined.overflow_flags.cases & inner.overflow_flags.cases
        joined.set_attr("overflowFlags", arith.OVERFLOW(*shared))
        if evaluate_scalars(joined, [c, d]) is None:
            joined.set_attr("overflowFlags", arith.OVERFLOW())
    match evaluate_scalars(joined, [c, d]):
        case (IntegerAttr(value, _),) if constant := number(
            build.before(joined), value, op.lhs.type
        ):
            joined.set_operand(1, constant)
            return joined
    return None


def _as_offset(op: Operation | None) -> tuple[int, Value, int] | None:
    """(s, x, c) if `op` computes s * x + c, where s is 1 or -1."""
    if not isinstance(op, AddI | SubI):
        return None
    lhs, rhs = op.operands
    if (c := integer(rhs)) is not None:
        return 1, lhs, c.signed if isinstance(op, AddI) else -c.signed
    if isinstance(op, SubI) and (c := integer(lhs)) is not None:
        return -1, rhs, c.signed
    return None


@canonical
def join_offsets(op: AddI | SubI, build: Builder) -> Outcome:
    """Two additions or subtractions, each with a constant, become one without overflow flags.

    Before: arith.addi(arith.subi(10, %x), 5)
    After:  arith.subi(15, %x)
    """
    outer = _as_offset(op)
    inner = outer and _as_offset(outer[1].producer)
    if outer is None or inner is None:
        return None
    x, offset = inner[1], number(build, outer[0] * inner[2] + outer[2], inner[1].type)
    if outer[0] == inner[0]:
        return AddI.build(lhs=x, rhs=offset)
    return SubI.build(lhs=offset, rhs=x)


@canonical
def subtract_negation(op: AddI, build: Builder) -> Outcome:
    """Adding a product with -1 becomes a subtraction.

    Before: arith.addi(%a, arith.muli(%b, -1))
    After:  arith.subi(%a, %b)
    """
    for a, negated in (op.operands, op.operands[::-1]):
        product = negated.producer
        if isinstance(product, MulI) and holds(product.rhs, -1):
            return SubI.build(lhs=a, rhs=product.lhs)
    return None


@canonical
def extend_after_bitwise(op: AndI | OrI | XOrI, build: Builder) -> Outcome:
    """A bitwise op on two integers that are extended in the same way works on the narrow ones.

    At least one of the extensions must have no other user.

    Before: arith.andi(arith.extui(%a), arith.extui(%b))
    After:  arith.extui(arith.andi(%a, %b))
    """
    casts = extensions(op.lhs, op.rhs)
    if casts is None or all(len(cast.result.users) > 1 for cast in casts):
        return None
    narrow = build.insert(op.remake([cast.source for cast in casts], [casts[0].source.type]))
    return type(casts[0]).build(source=narrow.result, result=op.result.type)


@canonical
def narrow_extended(
    op: arith.AddUIExtended | arith.SubUIExtended | arith.WideProduct, build: Builder
) -> Outcome:
    """An extended sum, difference or product becomes plain if its second result is unused or 0.

    Before: %low, %unused = arith.mulsi_extended(%a, %b)
    After:  %low = arith.muli(%a, %b)
    """
    kind: type[AddI | SubI | MulI] = AddI if isinstance(op, arith.AddUIExtended) else MulI
    high = op.results[1]
    is_zero = holds(op.rhs, 0) or (isinstance(op, arith.MulUIExtended) and holds(op.rhs, 1))
    if isinstance(op, arith.SubUIExtended):
        kind, is_zero = SubI, is_zero or op.lhs is op.rhs
    if high.users and not is_zero:
        return None
    low = build.insert(kind.build(lhs=op.lhs, rhs=op.rhs)).results[0]
    zero = number(build, 0, high.type) if high.users else low
    return zero and [low, zero]

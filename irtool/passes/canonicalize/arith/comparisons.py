"""Laws of comparisons, and of the selects that they steer."""

from __future__ import annotations

import math

from irtool.analysis.constants.integers import RELATIONS
from irtool.dialects import arith
from irtool.dialects.arith import CmpF, CmpI, Select
from irtool.ir.core import Value
from irtool.ir.traits import ConstantLike
from irtool.ir.types import I1, IntegerType, element_of
from irtool.passes.canonicalize.arith.operands import (
    complemented,
    extensions,
    holds,
    integer,
    limits,
    real,
)
from irtool.passes.canonicalize.constants import number
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical

_MIRRORED = str.maketrans("lg", "gl")
_OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "le": "gt", "gt": "le"}
_OPPOSITE |= {"ord": "uno", "uno": "ord", "true": "false", "false": "true"}


def _answer(relation: str, bounds: tuple[int, int], constant: float) -> bool | None:
    """Whether an integer within `bounds` stands in `relation` to `constant`, if that is settled."""
    low, high = bounds
    if relation in ("eq", "ne"):
        return None if low <= constant <= high and constant % 1 == 0 else relation == "ne"
    at_low, at_high = (RELATIONS[relation](bound, constant) for bound in bounds)
    return at_low if at_low == at_high else None


@canonical
def fold_integer_comparison(op: CmpI, build: Builder) -> Outcome:
    """A `cmpi` is a constant if its operands are the same, or if the limits of the type decide it.

    Otherwise a constant operand moves to the right.

    Before: arith.cmpi(sle, %x, %x), arith.cmpi(ult, %x, 0), arith.cmpi(slt, 3, %x)
    After:  true, false, arith.cmpi(sgt, %x, 3)
    """
    (lhs, rhs), predicate = op.operands, op.predicate
    if lhs is rhs:
        return number(build, RELATIONS[predicate[-2:]](0, 0), op.result.type)
    if isinstance(lhs.producer, ConstantLike) and not isinstance(rhs.producer, ConstantLike):
        return CmpI.build(predicate=predicate.translate(_MIRRORED), lhs=rhs, rhs=lhs)
    if (constant := integer(rhs)) is None:
        return None
    signed = predicate[0] == "s"
    bounds = limits(constant.type, signed=signed)
    answer = _answer(predicate[-2:], bounds, constant.signed if signed else constant.unsigned)
    return None if answer is None else number(build, answer, op.result.type)


@canonical
def compare_before_extension(op: CmpI, build: Builder) -> Outcome:
    """A `cmpi` of two integers that are extended in the same way compares the narrow integers.

    A test that a boolean, extended or not, differs from 0 is that boolean. So is a test that a
    boolean equals `true`.

    Before: arith.cmpi(slt, arith.extui(%a), arith.extui(%b))
    After:  arith.cmpi(ult, %a, %b)
    """
    (lhs, rhs), predicate = op.operands, op.predicate
    if casts := extensions(lhs, rhs):
        if isinstance(casts[0], arith.ExtUI):
            predicate = predicate.replace("s", "u")
        return CmpI.build(predicate=predicate, lhs=casts[0].source, rhs=casts[1].source)
    if predicate == "ne" and holds(rhs, 0):
        cast = lhs.producer
        flag = cast.source if isinstance(cast, arith.ExtSI | arith.ExtUI) else lhs
        return flag if flag.type is op.result.type else None
    return lhs if predicate == "eq" and lhs.type is op.result.type and holds(rhs, 1) else None


@canonical
def invert_comparison(op: arith.XOrI, build: Builder) -> Outcome:
    """A negated `cmpi` or `cmpf` becomes the opposite comparison.

    Before: arith.xori(arith.cmpf(olt, %a, %b), true)
    After:  arith.cmpf(uge, %a, %b)
    """
    inner = op.lhs.producer
    if not isinstance(inner, CmpI | CmpF) or not holds(op.rhs, -1):
        return None
    if isinstance(inner, CmpI):
        predicate = inner.predicate[:-2] + _OPPOSITE[inner.predicate[-2:]]
        return CmpI.build(predicate=predicate, lhs=inner.lhs, rhs=inner.rhs)
    if inner.predicate in _OPPOSITE:
        predicate = _OPPOSITE[inner.predicate]
    else:
        predicate = "uo"[inner.predicate[0] == "u"] + _OPPOSITE[inner.predicate[1:]]
    return CmpF.build(predicate=predicate, lhs=inner.lhs, rhs=inner.rhs, fastmath=inner.fastmath)


@canonical
def fold_float_comparison(op: CmpF, build: Builder) -> Outcome:
    """A `cmpf` is a constant if an operand is NaN, or if its predicate is `true` or `false`.

    Before: arith.cmpf(olt, %x, NaN)
    After:  false
    """
    predicate = op.predicate
    has_nan = any(scalar and math.isnan(scalar.value) for scalar in map(real, op.operands))
    if has_nan or predicate in ("true", "false"):
        return number(build, predicate == "true" or predicate[0] == "u", op.result.type)
    return None


@canonical
def compare_before_conversion(op: CmpF, build: Builder) -> Outcome:
    """A `cmpf` of a converted integer with a constant compares the integer, or is decided.

    The float type must hold exactly either all the integers of that type or all those up to the
    constant, so that rounding cannot change the answer.

    Before: arith.cmpf(olt, arith.sitofp(%n), 2.5)
    After:  arith.cmpi(slt, %n, 3)
    """
    cast, constant = op.lhs.producer, real(op.rhs)
    if not isinstance(cast, arith.IntToFloat) or constant is None:
        return None
    format, value, relation = constant.type.format, constant.value, op.predicate[1:]
    if format.specials != "ieee" or constant is not constant.of(value, constant.type):
        return None
    if op.predicate in ("ord", "uno") and not math.isnan(value):
        return number(build, op.predicate == "ord", op.result.type)
    signed = isinstance(cast, arith.SIToFP)
    bounds = limits(cast.source_element, signed=signed)
    exact_below = 1 << min(format.precision, format.bias)
    if relation not in RELATIONS or math.isnan(value):
        return None
    if min(abs(value), max(map(abs, bounds))) >= exact_below:
        return None
    if (answer := _answer(relation, bounds, value)) is not None:
        return number(build, answer, op.result.type)
    whole = math.ceil(value) if relation in ("lt", "ge") else math.floor(value)
    predicate = relation if relation in ("eq", "ne") else "us"[signed] + relation
    bound = number(build, whole, cast.source.type)
    return bound and CmpI.build(predicate=predicate, lhs=cast.source, rhs=bound)


@canonical
def fold_select(op: Select, build: Builder) -> Outcome:
    """A `select` is replaced by one of its operands if the choice is known or makes no difference.

    Before: arith.select(true, %a, %b), arith.select(arith.cmpi(eq, %a, %b), %a, %b)
    After:  %a, %b
    """
    condition, yes, no = op.operands
    if (known := integer(condition)) is not None:
        return yes if known.value else no
    test = condition.producer
    if isinstance(test, CmpI) and {*test.operands} == {yes, no}:
        return {"eq": no, "ne": yes}.get(test.predicate)
    return yes if yes is no else None


@canonical
def simplify_select_operands(op: Select, build: Builder) -> Outcome:
    """A `select` skips an inner `select` on the same condition.

    If its condition is negated, it swaps its operands instead.

    Before: arith.select(%c, arith.select(%c, %a, %b), %d)
    After:  arith.select(%c, %a, %d)
    """
    condition, yes, no = op.operands
    if plain := complemented(condition):
        build.set_operands(op, [plain, no, yes])
        return True
    for side in (1, 2):
        inner = op.operands[side].producer
        if isinstance(inner, Select) and inner.condition is condition:
            build.set_operand(op, side, inner.operands[side])
            return True
    return None


@canonical
def select_as_extension(op: Select, build: Builder) -> Outcome:
    """A `select` between 1 and 0 is its condition, extended.

    A `select` between `false` and `true` is the negated condition. The condition must have the
    shape of the result.

    Before: arith.select(%c, 1, 0) : i32
    After:  arith.extui(%c : i1 to i32)
    """
    (condition, yes, no), type = op.operands, op.result.type
    element = element_of(type)
    if not isinstance(element, IntegerType) or element.sign or not element.width:
        return None
    if condition.type is not arith.bools_like(type):
        return None
    flag: Value = condition
    if holds(yes, 0) and holds(no, 1) and element is I1:
        flag = build.insert(arith.XOrI.build(lhs=condition, rhs=no)).result
    elif not (holds(yes, 1) and holds(no, 0)):
        return None
    return flag if element is I1 else arith.ExtUI.build(source=flag, result=type)

"""The arith dialect."""

from __future__ import annotations

from typing import Any

from irtool.dialects import arith
from irtool.ir.core import Operation
from irtool.ir.traits import ConstantLike
from irtool.ir.types import F32, F64, FloatType, ShapedType, Type, bit_width, element_of
from irtool.smt.constants import value_of
from irtool.smt.elementwise import (
    FORMULAS,
    Formula,
    elementwise,
    encode_elementwise,
    open_choice,
    operand_width,
    result_width,
    uninterpreted,
)
from irtool.smt.encoder import Encoder, choose, encodes
from irtool.smt.logic import floats, integers
from irtool.smt.logic.integers import equal, from_truth, less, on_bits, resize, truth
from irtool.smt.logic.terms import (
    FALSE,
    TRUE,
    NoProof,
    Term,
    all_equal,
    any_of,
    apply,
    in_order,
    integer,
    ite,
    symbol,
)
from irtool.smt.memory import Memref
from irtool.smt.values import Scalar, Tensor, select


@encodes(arith.Constant)
def encode_constant(e: Encoder, op: ConstantLike) -> Scalar | Tensor:
    return value_of(op.constant)


def _promised_signs(op: Operation) -> list[bool]:
    """For each promise not to wrap, whether it is about signed numbers."""
    return [flag == "nsw" for flag in sorted(getattr(op.attrs.get("overflowFlags"), "cases", ()))]


_WRAPPING = {arith.AddI: integers.add, arith.SubI: integers.subtract, arith.MulI: integers.multiply}


@elementwise(*_WRAPPING)
def _wrapping(e: Encoder, op: Any, a: Term, b: Term) -> Scalar:
    width, compute = operand_width(op), _WRAPPING[type(op)]
    wide = 2 * width if isinstance(op, arith.MulI) else width + 1
    result, overflows = compute(a, b, width), []
    for signed in _promised_signs(op):
        x, y, kept = (resize(each, width, wide, signed) for each in (a, b, result))
        overflows.append(~equal(compute(x, y, wide), kept))
    return Scalar(result, any_of(overflows))


_SIGNED = arith.DivSI, arith.CeilDivSI, arith.FloorDivSI, arith.RemSI
_UNSIGNED = arith.DivUI, arith.CeilDivUI, arith.RemUI


@elementwise(*_SIGNED, *_UNSIGNED, sees_poison=True, is_total=False)
def _divide(e: Encoder, op: Operation, top: Scalar, bottom: Scalar) -> Scalar:
    a, b, width, signed = top.term, bottom.term, operand_width(op), isinstance(op, _SIGNED)
    overflows = equal(b, -1) & equal(a, -(1 << width - 1)) if signed else FALSE
    poison = [top.poison]
    if e.in_kernel and e.in_tile:  # A mask may discard the element.
        poison += [bottom.poison, equal(b, 0), overflows]
    else:
        # Poison may be the most negative number, but the original need not assume so.
        could_overflow = equal(b, -1) & top.poison if signed and not e.is_original else FALSE
        e.require(~any_of([bottom.poison, equal(b, 0), overflows & ~top.poison, could_overflow]))
    result, rest = integers.divide(a, b, width, signed)
    is_inexact = ~equal(rest, 0)
    if isinstance(op, arith.RemSI | arith.RemUI):
        result = rest
    elif not isinstance(op, arith.DivSI | arith.DivUI):
        is_negative = less(a, 0, width) & less(integer(0), b, width)
        is_negative |= less(b, 0, width) & less(integer(0), a, width)
        if isinstance(op, arith.FloorDivSI):
            moves, step = is_negative, integers.subtract
        else:
            moves, step = ~is_negative if signed else TRUE, integers.add
        moved = step(result, integers.wrap(1, width), width)
        result = integers.choose(is_inexact & moves, moved, result)
    return Scalar(result, any_of([*poison, is_inexact if getattr(op, "exact", False) else FALSE]))


@elementwise(arith.ShLI, arith.ShRSI, arith.ShRUI)
def _shift(e: Encoder, op: Operation, a: Term, amount: Term) -> Scalar:
    width = operand_width(op)
    poison = [~less(amount, integers.wrap(width, width), width, signed=False)]
    if isinstance(op, arith.ShLI):
        result = on_bits("bvshl", width, a, amount)
        undoing = ["bvashr" if signed else "bvlshr" for signed in _promised_signs(op)]
    else:
        result = on_bits("bvashr" if isinstance(op, arith.ShRSI) else "bvlshr", width, a, amount)
        undoing = ["bvshl"] if getattr(op, "exact", False) else []
    poison += [~equal(on_bits(undo, width, result, amount), a) for undo in undoing]
    return Scalar(result, any_of(poison))


@elementwise(arith.AndI, arith.OrI, sees_poison=True)
def _and_or(e: Encoder, op: Operation, a: Scalar, b: Scalar) -> Scalar:
    width, is_or, poison = operand_width(op), isinstance(op, arith.OrI), a.poison | b.poison
    if width > 1:
        return Scalar(on_bits("bvor" if is_or else "bvand", width, a.term, b.term), poison)
    x, y = truth(a.term), truth(b.term)
    if e.in_kernel and e.in_tile:  # A mask that decides the result discards the other operand.
        poison &= ~((x if is_or else ~x) & ~a.poison | (y if is_or else ~y) & ~b.poison)
    return Scalar(from_truth(x | y if is_or else x & y), poison)


@elementwise(arith.XOrI)
def _xor(e: Encoder, op: Operation, a: Term, b: Term) -> Term:
    if (width := operand_width(op)) == 1:
        return from_truth(ite(truth(a), ~truth(b), truth(b)))
    return on_bits("bvxor", width, a, b)


@elementwise(arith.MaxSI, arith.MaxUI, arith.MinSI, arith.MinUI)
def _extremum(e: Encoder, op: Operation, a: Term, b: Term) -> Term:
    is_less = less(a, b, operand_width(op), isinstance(op, arith.MaxSI | arith.MinSI))
    return integers.choose(is_less if isinstance(op, arith.MinSI | arith.MinUI) else ~is_less, a, b)


@elementwise(arith.AddUIExtended, arith.SubUIExtended)
def _with_carry(e: Encoder, op: Operation, a: Term, b: Term) -> list[Term]:
    width = operand_width(op)
    if isinstance(op, arith.SubUIExtended):
        return [integers.subtract(a, b, width), from_truth(less(a, b, width, signed=False))]
    total = integers.add(a, b, width)
    return [total, from_truth(less(total, b, width, signed=False))]


@elementwise(arith.MulSIExtended, arith.MulUIExtended)
def _wide_product(e: Encoder, op: Operation, a: Term, b: Term) -> list[Term]:
    width, signed = operand_width(op), isinstance(op, arith.MulSIExtended)
    x, y = (resize(each, width, 2 * width, signed) for each in (a, b))
    high = integers.extract(integers.multiply(x, y, 2 * width), 2 * width, width, width)
    return [integers.multiply(a, b, width), high]


@elementwise(arith.CmpI)
def _compare_integers(e: Encoder, op: arith.CmpI, a: Term, b: Term) -> Term:
    relation = op.predicate[-2:]
    if relation in ("eq", "ne"):
        holds = equal(a, b)
    else:
        pair = (a, b) if relation in ("lt", "ge") else (b, a)
        holds = less(*pair, operand_width(op), op.predicate[0] == "s")
    return from_truth(holds if relation in ("eq", "lt", "gt") else ~holds)


@elementwise(arith.CmpF)
def _compare_floats(e: Encoder, op: arith.CmpF, a: Term, b: Term) -> Term:
    below, same, above = floats.test("lt", a, b), floats.test("eq", a, b), floats.test("lt", b, a)
    unordered = floats.is_nan(a) | floats.is_nan(b)
    fixed = {"true": TRUE, "false": FALSE, "ord": ~unordered, "uno": unordered}
    if op.predicate in fixed:
        return from_truth(fixed[op.predicate])
    outcomes = {"eq": [same], "ne": [below, above], "lt": [below], "gt": [above]}
    outcomes |= {"le": [below, same], "ge": [above, same]}
    holds = any_of(outcomes[op.predicate[1:]])
    return from_truth(holds | unordered if op.predicate[0] == "u" else holds)


def _select_element(e: Encoder, op: Operation, condition: Scalar, a: Scalar, b: Scalar) -> Scalar:
    term, poison = select(truth(condition.term), a, b)
    return Scalar(term, poison | condition.poison)


FORMULAS.add([arith.Select], Formula(_select_element, True, True), _select_element)


@encodes(arith.Select)
def _select(e: Encoder, op: arith.Select) -> Any:
    condition, a, b = e.all(op.operands)
    if isinstance(op.condition.type, ShapedType) or isinstance(a, Scalar):
        return encode_elementwise(e, op)
    if isinstance(a, Memref):
        return choose(e.condition(op.condition), a, b)
    chosen: Tensor = choose(truth(condition.term), a, b)
    if condition.poison is FALSE:
        return chosen
    if not e.holds(~condition.poison | all_equal(a.shape, b.shape)):
        raise NoProof("poison may choose between two shapes")
    return Tensor(
        chosen.shape, lambda at: Scalar(chosen.at(at).term, chosen.at(at).poison | condition.poison)
    )


_FLOAT_ARITHMETIC = {arith.AddF: "add", arith.SubF: "sub", arith.MulF: "mul", arith.DivF: "div"}


@elementwise(*_FLOAT_ARITHMETIC)
def _float_arithmetic(e: Encoder, op: Any, a: Term, b: Term) -> Any:
    if e.in_kernel and isinstance(op, arith.DivF) and a.sort == floats.SORTS[F32]:
        return uninterpreted(op, [a, b])
    return floats.compute(f"fp.{_FLOAT_ARITHMETIC[type(op)]} RNE", a, b)


@elementwise(arith.NegF)
def _negate(e: Encoder, op: Operation, a: Term) -> Term:
    return floats.negated(a)


@elementwise(arith.RemF)
def _float_remainder(e: Encoder, op: Operation, a: Term, b: Term) -> Term:
    """SMT-LIB's remainder is another one, so only what a NaN does is known."""
    return ite(floats.is_nan(a), a, ite(floats.is_nan(b), b, uninterpreted(op, [a, b])[0]))


@elementwise(arith.MaximumF, arith.MinimumF, arith.MaxNumF, arith.MinNumF)
@elementwise(arith.MaximumNumF, arith.MinimumNumF)
def _float_extremum(e: Encoder, op: Operation, a: Term, b: Term) -> Term:
    a, b = in_order((a, b))
    is_max = isinstance(op, arith.MaximumF | arith.MaxNumF | arith.MaximumNumF)
    if isinstance(op, arith.MaxNumF | arith.MinNumF) and not e.may_be_exact(op):
        wins_tie = open_choice(op.name, a, b)
    else:
        wins_tie = floats.test("isPositive" if is_max else "isNegative", a)
    wins = floats.test("lt", *((b, a) if is_max else (a, b))) | floats.test("eq", a, b) & wins_tie
    spreads_nan = isinstance(op, arith.MaximumF | arith.MinimumF)
    return ite(wins | floats.is_nan(a if spreads_nan else b), a, b)


def _breaks_nneg(op: Operation, a: Term) -> Term:
    is_promised = isinstance(op, arith.FromUnsigned) and op.nneg
    return less(a, 0, operand_width(op)) if is_promised else FALSE


@elementwise(arith.ExtSI, arith.IndexCast, arith.ExtUI, arith.IndexCastUI, arith.TruncI)
def _resize(e: Encoder, op: Operation, a: Term) -> Scalar:
    old, new = operand_width(op), result_width(op)
    result = resize(a, old, new, not isinstance(op, arith.ExtUI | arith.IndexCastUI))
    lost = [~equal(resize(result, new, old, signed), a) for signed in _promised_signs(op)]
    return Scalar(result, any_of([_breaks_nneg(op, a), *lost]))


@elementwise(arith.SIToFP, arith.UIToFP)
def _to_float(e: Encoder, op: arith.Cast, a: Term) -> Scalar:
    width = operand_width(op)
    bits = resize(integers.as_bits(a, width), width, width + 2, isinstance(op, arith.SIToFP))
    return Scalar(floats.convert(bits, op.result_element), _breaks_nneg(op, a))


@elementwise(arith.FPToSI, arith.FPToUI)
def _to_integer(e: Encoder, op: Operation, a: Term) -> Scalar:
    width, signed = result_width(op), isinstance(op, arith.FPToSI)
    if width > 128:
        raise NoProof(f"'{op.name}' has no encoding for {width} bits")
    whole = floats.convert(floats.compute("fp.roundToIntegral RTZ", a), F64)
    low = -(2.0 ** (width - 1)) if signed else 0.0
    fits = floats.test("leq", floats.double(low), whole)
    fits &= floats.test("lt", whole, floats.double(low + 2.0**width))
    bits = apply(f"(_ fp.to_sbv {width + 2}) RTZ", integers.bits_of_width(width + 2), a)
    return Scalar(resize(bits, width + 2, width), ~fits)


_MODES = {None: "RNE", "to_nearest_even": "RNE", "to_nearest_away": "RNA"}
_MODES |= {"downward": "RTN", "upward": "RTP", "toward_zero": "RTZ"}


@elementwise(arith.ExtF, arith.TruncF, arith.ConvertF)
def _convert_float(e: Encoder, op: arith.Cast, a: Term) -> Term:
    return floats.convert(a, op.result_element, _MODES[getattr(op, "rounding_mode", None)])


@elementwise(arith.Bitcast)
def encode_bitcast(e: Encoder, op: Operation, a: Term) -> Term:
    source, target = element_of(op.operands[0].type), element_of(op.results[0].type)
    if source is target:
        return a
    # Of the bits that a NaN may have, the original may keep those that it was made from.
    given = floats.bits_behind(a) if e.may_be_exact(op) else None
    bits = _bits_of(a, source) if given is None else given
    return floats.from_bits(bits, target) if isinstance(target, FloatType) else bits


def _bits_of(a: Term, type: Type) -> Term:
    """Those of a NaN are open."""
    if not isinstance(type, FloatType):
        return integers.as_bits(a, bit_width(type))
    bits = floats.to_bits(a)
    some = symbol(("bits of NaN", a), bits.sort)
    quiet = integer((1 << type.width - 1) - 1)
    nan = integers.choose(floats.is_nan(floats.from_bits(some, type)), some, quiet)
    return integers.choose(floats.is_nan(a), nan, bits)

"""Integers of a fixed width. Each is either bits, or the whole number that they mean with a sign.

Positions and division suit whole numbers, and all else suits bits. Where the two meet, bits win.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations, product

from irtool.smt.logic import terms
from irtool.smt.logic.terms import BOOL, INT, Sort, Term, apply, in_order, integer, ite

_MOST_CANCELLATIONS = 8


def bits_of_width(width: int) -> Sort:
    return Sort("bits", width)


def fits(number: Term, width: int) -> Term:
    return (number >= -(1 << width - 1)) & (number < 1 << width - 1)


def wrap(number: Term | int, width: int) -> Term:
    """The signed number that has the same last `width` bits."""
    number, half = integer(number), 1 << width - 1
    if (value := number.known) is not None:
        return integer((value + half) % (2 * half) - half)
    if -half <= number.low and number.high < half:
        return number
    return apply("wrap", INT, number, value=width, low=-half, high=half - 1)


def from_truth(condition: Term) -> Term:
    """An i1, which is -1 when it is true."""
    return ite(condition, integer(-1), integer(0))


def truth(a: Term) -> Term:
    return ~equal(a, 0)


def as_bits(a: Term, width: int) -> Term:
    if a.sort is not INT:
        return a
    sort = bits_of_width(width)
    if a.op == "constant":
        return apply("constant", sort, value=a.low % (1 << width))
    if a.op == "signed":
        return resize(a.args[0], a.args[0].sort.detail, width)
    if a.op == "wrap" and a.value >= width:
        return as_bits(a.args[0], width)
    if a.op == "ite" and any(arm.op == "constant" for arm in a.args[1:]):
        return ite(a.args[0], as_bits(a.args[1], width), as_bits(a.args[2], width))
    return apply(f"(_ int2bv {width})", sort, a)


def as_number(a: Term, width: int, signed: bool = True) -> Term:
    half = 1 << width - 1
    if a.sort is not INT:
        if a.op == "constant":
            a = wrap(a.value, width)
        else:
            a = apply("signed", INT, a, value=width, low=-half, high=half - 1)
    if signed or a.low >= 0:
        return a
    if a.high < 0:
        return a + 2 * half
    return apply("ite", INT, a >= 0, a, a + 2 * half, low=0, high=2 * half - 1)


def alike(a: Term, b: Term | int) -> tuple[Term, Term]:
    """Two values of one type, in one sort."""
    b = integer(b)
    if a.sort == b.sort:
        return a, b
    width = (b if a.sort is INT else a).sort.detail
    return as_bits(a, width), as_bits(b, width)


def equal(a: Term, b: Term | int) -> Term:
    return terms.equal(*alike(a, b))


def choose(condition: Term, a: Term, b: Term) -> Term:
    return ite(condition, a, b) if condition.op == "constant" else ite(condition, *alike(a, b))


def on_bits(op: str, width: int, *operands: Term) -> Term:
    args = [as_bits(each, width) for each in operands]
    is_commutative = op in ("bvadd", "bvmul", "bvand", "bvor", "bvxor")
    return apply(op, bits_of_width(width), *(in_order(args) if is_commutative else args))


def add(a: Term, b: Term, width: int) -> Term:
    return wrap(a + b, width) if a.sort is b.sort is INT else on_bits("bvadd", width, a, b)


def subtract(a: Term, b: Term, width: int) -> Term:
    return wrap(a - b, width) if a.sort is b.sort is INT else on_bits("bvsub", width, a, b)


def multiply(a: Term, b: Term, width: int) -> Term:
    return wrap(a * b, width) if a.sort is b.sort is INT else on_bits("bvmul", width, a, b)


def less(a: Term, b: Term | int, width: int, signed: bool = True) -> Term:
    a, b = alike(a, b)
    if a.sort is INT:
        return as_number(a, width, signed) < as_number(b, width, signed)
    return apply("bvslt" if signed else "bvult", BOOL, a, b)


def divide(a: Term, b: Term, width: int, signed: bool) -> tuple[Term, Term]:
    """The quotient, rounded toward zero, and the remainder."""
    if not a.sort is b.sort is INT:
        quotient, remainder = ("bvsdiv", "bvsrem") if signed else ("bvudiv", "bvurem")
        return on_bits(quotient, width, a, b), on_bits(remainder, width, a, b)
    a, b = as_number(a, width, signed), as_number(b, width, signed)
    top, bottom = terms.maximum(a, a * -1), terms.maximum(b, b * -1)
    whole, rest = top // bottom, top % bottom
    whole = ite(terms.equal(a < 0, b < 0), whole, whole * -1)
    return wrap(whole, width), wrap(ite(a < 0, rest * -1, rest), width)


def cancellations(formula: Sequence[Term]) -> list[Term]:
    """That x * y / y is x, for the products and quotients of a formula. z3 seldom sees it."""
    products = [t for t in formula if t.op == "*" and all(arg.known is None for arg in t.args)]
    quotients = [t for t in formula if t.op == "div" and t.args[1].known is None]
    if len(products) * len(quotients) > _MOST_CANCELLATIONS:
        return []
    return [
        terms.implies(
            terms.all_equal(quotient.args, [whole * s, y * t]),
            terms.all_equal([quotient, quotient.args[0] % quotient.args[1]], [x * (s * t), 0]),
        )
        for whole, quotient, s, t in product(products, quotients, (1, -1), (1, -1))
        for x, y in permutations(whole.args)
    ]


def resize(a: Term, old: int, new: int, signed: bool = True) -> Term:
    if a.sort is INT:
        return wrap(as_number(a, old, signed), new)
    if new == old:
        return a
    if new < old:
        return extract(a, old, 0, new)
    return apply(f"(_ {'sign' if signed else 'zero'}_extend {new - old})", bits_of_width(new), a)


def extract(a: Term, width: int, start: int, count: int) -> Term:
    op = f"(_ extract {start + count - 1} {start})"
    return apply(op, bits_of_width(count), as_bits(a, width))

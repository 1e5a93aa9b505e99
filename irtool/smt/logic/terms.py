"""Terms of SMT-LIB. Equal terms are one object, and each integer term knows its bounds.

Folding what those two facts decide settles many proofs before z3 is loaded.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import reduce
from typing import Any, Literal, NamedTuple


class NoProof(Exception):
    """The message says why, as a clause that can follow "no proof:"."""


class OutOfBudget(NoProof):
    reason = "the budget ran out (--proof-budget)"

    def __init__(self) -> None:
        super().__init__(self.reason)


class Sort(NamedTuple):
    kind: Literal["Bool", "Int", "bits", "float", "opaque"]
    detail: Any = None
    """The width of bits, the exponent bits and the precision of a float, or what is opaque."""


BOOL, INT = Sort("Bool"), Sort("Int")


class Term:
    """`op` is an operator of SMT-LIB, or else "constant", "symbol", "wrap" or "signed"."""

    __slots__ = ("args", "high", "low", "number", "op", "sort", "value")

    def __init__(
        self, op: str, sort: Sort, args: tuple[Term, ...], value: Any, low: int = 0, high: int = 0
    ) -> None:
        self.op, self.sort, self.args, self.value = op, sort, args, value
        self.low, self.high = low, high
        self.number = 0

    def __add__(self, other: Term | int) -> Term:
        return _sum(self, integer(other))

    def __sub__(self, other: Term | int) -> Term:
        return integer(0) if other is self else self + integer(other) * -1

    def __mul__(self, other: Term | int) -> Term:
        return _product(self, integer(other))

    def __floordiv__(self, other: Term | int) -> Term:
        """A divisor that is not positive counts as 1."""
        return _quotient(self, _positive(integer(other)))

    def __mod__(self, other: Term | int) -> Term:
        return _remainder(self, _positive(integer(other)))

    def __lt__(self, other: Term | int) -> Term:
        return ~(self >= other)

    def __gt__(self, other: Term | int) -> Term:
        return ~(self <= other)

    def __le__(self, other: Term | int) -> Term:
        return _at_most(self, integer(other))

    def __ge__(self, other: Term | int) -> Term:
        return _at_most(integer(other), self)

    def __invert__(self) -> Term:
        if self.op == "constant":
            return FALSE if self is TRUE else TRUE
        return self.args[0] if self.op == "not" else apply("not", BOOL, self)

    def __and__(self, other: Term) -> Term:
        return all_of([self, other])

    def __or__(self, other: Term) -> Term:
        return any_of([self, other])

    def __bool__(self) -> bool:
        raise TypeError("a term has no truth value; compare it with TRUE or FALSE")

    @property
    def known(self) -> int | None:
        """The value of a constant."""
        return int(self.value) if self.op == "constant" else None


TRUE, FALSE = Term("constant", BOOL, (), True), Term("constant", BOOL, (), False)
FALSE.number = -1


class _Table(dict[Hashable, Term]):
    work_left = 0


_table: ContextVar[_Table] = ContextVar("terms")


@contextmanager
def new_terms(work: int) -> Iterator[None]:
    """Terms live within this, so that no proof depends on those before it.

    At most `work` may be asked for, new or not.
    """
    token = _table.set(table := _Table())
    table.work_left = work
    try:
        yield
    finally:
        _table.reset(token)


def apply(op: str, sort: Sort, *args: Term, value: Any = None, low: int = 0, high: int = 0) -> Term:
    if sort is INT and low == high and op != "constant":
        return integer(low)
    table, key = _table.get(), (op, sort, args, value, low, high)
    table.work_left -= 1
    if table.work_left < 0:
        raise OutOfBudget
    term = table.get(key)
    if term is None:
        term = table[key] = Term(op, sort, args, value, low, high)
        term.number = len(table)
    return term


def symbol(name: Hashable, sort: Sort, *args: Term, low: int = 0, high: int = 0) -> Term:
    """A variable, or an uninterpreted function of `args`. An integer one needs its bounds."""
    return apply("symbol", sort, *args, value=name, low=low, high=high)


def integer(number: Term | int) -> Term:
    if isinstance(number, Term):
        return number
    return apply("constant", INT, value=number, low=number, high=number)


def in_order(terms: Iterable[Term]) -> list[Term]:
    """For the operands of a commutative operator."""
    return sorted(terms, key=lambda term: term.number)


def subterms(roots: Iterable[Term]) -> list[Term]:
    """Each once, after its arguments."""
    seen = set(pending := list(roots))
    while pending:
        new = set(pending.pop().args) - seen
        seen |= new
        pending += new
    return in_order(seen)


def _connect(op: str, terms: Iterable[Term], neutral: Term, decisive: Term) -> Term:
    kept = {term for term in terms if term is not neutral}
    if decisive in kept or any(term.op == "not" and term.args[0] in kept for term in kept):
        return decisive
    return apply(op, BOOL, *in_order(kept)) if len(kept) > 1 else next(iter(kept), neutral)


def all_of(terms: Iterable[Term]) -> Term:
    return _connect("and", terms, TRUE, FALSE)


def any_of(terms: Iterable[Term]) -> Term:
    return _connect("or", terms, FALSE, TRUE)


def implies(premise: Term, conclusion: Term) -> Term:
    return ~premise | conclusion


def ite(condition: Term, a: Term, b: Term) -> Term:
    if condition is TRUE or a is b:
        return a
    if condition is FALSE:
        return b
    if condition.op == "not":
        return ite(~condition, b, a)
    if a.sort is BOOL:
        return condition & a | ~condition & b
    return apply("ite", a.sort, condition, a, b, low=min(a.low, b.low), high=max(a.high, b.high))


def equal(a: Term, b: Term | int) -> Term:
    """For floats, -0.0 is not 0.0, and all NaNs are one."""
    b = integer(b)
    if a is b:
        return TRUE
    if a.op == b.op == "constant" or a.high < b.low or b.high < a.low:
        return FALSE
    if a.sort is BOOL:
        return ite(a, b, ~b)
    for one, other in ((a, b), (b, a)):
        if one.op == "ite" and all(each.op == "constant" for each in (other, *one.args[1:])):
            return ite(one.args[0], equal(one.args[1], other), equal(one.args[2], other))
    return apply("=", BOOL, *in_order((a, b)))


def all_equal(first: Sequence[Term], second: Sequence[Term | int]) -> Term:
    return all_of(map(equal, first, second)) if len(first) == len(second) else FALSE


def _at_most(a: Term, b: Term) -> Term:
    if a is b or a.high <= b.low:
        return TRUE
    return FALSE if a.low > b.high else apply("<=", BOOL, a, b)


def minimum(a: Term, b: Term) -> Term:
    return _extreme(a <= b, a, b, min(a.low, b.low), min(a.high, b.high))


def maximum(a: Term, b: Term) -> Term:
    return _extreme(a >= b, a, b, max(a.low, b.low), max(a.high, b.high))


def _extreme(is_first: Term, a: Term, b: Term, low: int, high: int) -> Term:
    if is_first.op == "constant":
        return ite(is_first, a, b)
    return apply("ite", INT, is_first, a, b, low=low, high=high)


def _positive(term: Term) -> Term:
    return maximum(term, integer(1))


def _without_constant(term: Term) -> tuple[Term | None, int]:
    if term.op == "constant":
        return None, term.low
    if term.op == "+" and term.args[1].op == "constant":
        return term.args[0], term.args[1].low
    return term, 0


def _sum(a: Term, b: Term) -> Term:
    def plus(x: Term, y: Term) -> Term:
        return apply("+", INT, x, y, low=x.low + y.low, high=x.high + y.high)

    (first, m), (second, n) = _without_constant(a), _without_constant(b)
    parts = in_order(part for part in (first, second) if part is not None)
    return reduce(plus, [*parts, integer(m + n)] if m + n or not parts else parts)


def _product(a: Term, b: Term) -> Term:
    if a.known == 1 or b.known == 1:
        return b if a.known == 1 else a
    ends = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    return apply("*", INT, *in_order((a, b)), low=min(ends), high=max(ends))


def _quotient(a: Term, b: Term) -> Term:
    ends = [x // y for x in (a.low, a.high) for y in (b.low, b.high)]
    return a if b.known == 1 else apply("div", INT, a, b, low=min(ends), high=max(ends))


def _remainder(a: Term, b: Term) -> Term:
    if (whole := _quotient(a, b)).op == "constant" and b.op == "constant":
        return a - whole * b
    return apply("mod", INT, a, b, low=0, high=b.high - 1)


def product_of(terms: Iterable[Term]) -> Term:
    return reduce(_product, terms, integer(1))

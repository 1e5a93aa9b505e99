"""Affine expressions as sums of terms, in the arithmetic of whole numbers."""

from __future__ import annotations

from collections.abc import Mapping
from math import gcd
from typing import NamedTuple

from irtool.analysis.integers.arithmetic import size_range
from irtool.analysis.integers.linear import Atom, Form, Interval, Linear, interval_of
from irtool.ir.affine import AffineExpr, Binary, Constant, Dim, Kind, Symbol


class Facts(NamedTuple):
    """What is known of an operand: it lies in `interval`, and is a multiple of `divisor`."""

    interval: Interval
    divisor: int = 1


class _Term(Atom):
    """An operand, or an operation that is not linear."""

    __slots__ = ("kind", "operands")

    def __init__(
        self, facts: Facts, kind: Kind | AffineExpr, operands: tuple[Form, ...] = ()
    ) -> None:
        super().__init__(*facts)
        self.kind, self.operands = kind, operands


def _parts(form: Form) -> tuple[list[tuple[_Term, int]], int]:
    if isinstance(form, int):
        return [], form
    return [(t, k) for t, k in form.terms.items() if isinstance(t, _Term)], form.constant


def _sum(terms: list[tuple[_Term, int]], constant: int) -> Form:
    return Linear(dict(terms), constant) if terms else constant


def _key(form: Form) -> object:
    return form if isinstance(form, int) else (frozenset(form.terms.items()), form.constant)


def _common_factor(form: Form) -> int:
    terms, constant = _parts(form)
    return gcd(constant, *(factor for _, factor in terms))


def _divided(form: Form, by: int) -> Form:
    terms, constant = _parts(form)
    return _sum([(term, factor // by) for term, factor in terms], constant // by)


class Forms:
    """Converts between expressions and forms. `facts` has a key for each dimension and symbol."""

    def __init__(self, facts: Mapping[AffineExpr, Facts]) -> None:
        self._forms: dict[AffineExpr, Form] = {
            leaf: Linear({_Term(known, leaf): 1}) for leaf, known in facts.items()
        }
        self._terms: dict[object, _Term] = {}
        self._exprs: dict[_Term, AffineExpr] = {}

    def of(self, expr: AffineExpr) -> Form:
        forms = self._forms
        for node in () if expr in forms else expr.walk():
            if isinstance(node, Constant):
                forms[node] = node.value
            elif isinstance(node, Binary) and node not in forms:
                forms[node] = self._combine(node.kind, forms[node.lhs], forms[node.rhs])
        return forms[expr]

    def expr(self, form: Form) -> AffineExpr:
        """Dimensions first, then symbols, then other terms, then the constant."""
        terms, constant = _parts(form)
        total: AffineExpr = Constant(0)
        for term, factor in sorted(terms, key=lambda pair: _rank(pair[0])):
            total += (self._exprs[term] if isinstance(term.kind, str) else term.kind) * factor
        return total + constant

    def _combine(self, kind: Kind, lhs: Form, rhs: Form) -> Form:
        if kind == "+":
            return self._rejoined(lhs + rhs)
        if kind == "*":
            return self._product(lhs, rhs)
        if isinstance(rhs, int) and rhs > 0:
            return self._remainder(lhs, rhs) if kind == "mod" else self._quotient(kind, lhs, rhs)
        if isinstance(lhs, int) and isinstance(rhs, int) and rhs and kind != "mod":
            return _rounded(kind, lhs, rhs)
        if kind == "mod":
            return self._term(kind, lhs, rhs, size_range())
        if _key(lhs) == _key(rhs):
            return 1
        most = max(map(abs, interval_of(lhs)))
        return self._term(kind, lhs, rhs, Interval(-most, most))

    def _term(self, kind: Kind, lhs: Form, rhs: Form, interval: Interval) -> Form:
        if (key := (kind, _key(lhs), _key(rhs))) not in self._terms:
            term = self._terms[key] = _Term(Facts(interval), kind, (lhs, rhs))
            self._exprs[term] = self.expr(lhs).combine(kind, self.expr(rhs))
        return Linear({self._terms[key]: 1})

    def _product(self, lhs: Form, rhs: Form) -> Form:
        if isinstance(lhs, int):
            return rhs * lhs
        if isinstance(rhs, int):
            return lhs * rhs
        left, right = _common_factor(lhs), _common_factor(rhs)
        lhs, rhs = _divided(lhs, left), _divided(rhs, right)
        corners = [a * b for a in interval_of(lhs) for b in interval_of(rhs)]
        if ("*", _key(rhs), _key(lhs)) in self._terms:
            lhs, rhs = rhs, lhs
        return self._term("*", lhs, rhs, Interval.around(*corners)) * (left * right)

    def _quotient(self, kind: Kind, dividend: Form, by: int) -> Form:
        """Multiples of `by` come out, however the rest is rounded."""
        terms, constant = _parts(dividend)
        rest = _sum([pair for pair in terms if pair[1] % by], constant if constant % by else 0)
        whole = _divided(dividend - rest, by)
        interval = Interval(*(_rounded(kind, end, by) for end in interval_of(rest)))
        if interval.point is not None:
            return whole + interval.point
        common = gcd(by, _common_factor(rest))
        return whole + self._term(kind, _divided(rest, common), by // common, interval)

    def _remainder(self, dividend: Form, by: int) -> Form:
        terms, constant = _parts(dividend)
        varying = [(term, factor) for term, factor in terms if factor * term.divisor % by]
        rest = _sum(varying, constant if constant % by else 0)
        low, high = interval_of(rest)
        if low // by == high // by:
            return rest - low // by * by
        return self._term("mod", rest, by, Interval(0, by - 1))

    def _rejoined(self, form: Form) -> Form:
        """(e floordiv c) * c + e mod c = e"""
        for term, factor in _parts(form)[0]:
            if term.kind != "mod" or not isinstance(by := term.operands[1], int):
                continue
            quotient = self._terms.get(("floordiv", _key(term.operands[0]), by))
            if quotient and isinstance(form, Linear) and form.terms.get(quotient) == factor * by:
                form += (term.operands[0] - Linear({quotient: by, term: 1})) * factor
        return form


def _rounded(kind: Kind, dividend: int, by: int) -> int:
    return dividend // by if kind == "floordiv" else -(-dividend // by)


def _rank(term: _Term) -> tuple[int, int]:
    if isinstance(term.kind, Dim | Symbol):
        return term.kind.is_symbolic, term.kind.position
    return 2, 0

"""Writes terms as a script in SMT-LIB."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Literal

from irtool.smt.logic.floats import COMMUTATIVE, COSTLY
from irtool.smt.logic.terms import BOOL, INT, Sort, Term, subterms

Precision = Literal["opaque", "cheap", "exact"]
"""Which operators on floats have their meaning: none, all but costly ones of two variables, or all.

The others are uninterpreted, so what holds without them also holds with them. With "opaque", so
are the conversions between bits and whole numbers.
"""
_ON_BITS = {"+": "bvadd", "*": "bvmul", "mod": "bvsmod", "<=": "bvsle"}


def precisions_for(terms: Sequence[Term]) -> list[Precision]:
    """Those that make a difference, the fastest first."""
    operators = [term for term in terms if _is_on_floats(term) or _is_conversion(term)]
    costly = sum(map(_is_costly, operators))
    found: list[Precision] = ["opaque"] if costly or any(map(_is_conversion, operators)) else []
    if 0 < costly < len(operators):
        found.append("cheap")
    return [*found, "exact"]


def _is_on_floats(term: Term) -> bool:
    has_floats = any(each.sort.kind == "float" for each in (term, *term.args))
    return has_floats and term.op not in ("symbol", "ite", "=")


def _is_conversion(term: Term) -> bool:
    return term.op == "signed" or term.op.startswith("(_ int2bv")


def _is_costly(term: Term) -> bool:
    return term.op in COSTLY and not any(arg.op == "constant" for arg in term.args)


def _numeral(number: int) -> str:
    return str(number) if number >= 0 else f"(- {-number})"


class Script:
    """Asserts `claims`, and names each of `wanted` as `w0`, `w1` and so on."""

    def __init__(
        self, claims: Sequence[Term], wanted: Sequence[Term], precision: Precision
    ) -> None:
        self._precision = precision
        self._lines: list[str] = []
        self._declared: dict[Hashable, str] = {}
        self._names: dict[Term, str] = {}
        self.is_finite = True
        """Whether it has only truth values, bits and floats, and no uninterpreted function."""
        terms = subterms([*claims, *wanted])
        # z3 does not heed its limit while it converts, so then whole numbers are wide bits too.
        has_conversions = precision != "opaque" and any(map(_is_conversion, terms))
        has_numbers = any(term.op == "symbol" and term.sort is INT for term in terms)
        is_in_bits = has_conversions or (precision == "exact" and not has_numbers)
        self._width = max(map(_width_for, terms), default=0) if is_in_bits else 0
        for term in terms:
            self._define(term)
        self._lines += [f"(assert {self._names[claim]})" for claim in claims]
        for number, term in enumerate(wanted):
            self._lines.append(f"(declare-const w{number} {self._sort(term.sort)})")
            self._lines.append(f"(assert (= w{number} {self._names[term]}))")

    def __str__(self) -> str:
        return "\n".join(self._lines)

    def _sort(self, sort: Sort) -> str:
        if sort.kind == "bits" or (sort is INT and self._width):
            return f"(_ BitVec {sort.detail or self._width})"
        if sort.kind == "float" and self._precision != "opaque":
            return "(_ FloatingPoint {} {})".format(*sort.detail)
        self.is_finite &= sort is BOOL
        if sort in (BOOL, INT):
            return sort.kind
        if sort not in self._declared:
            self._declared[sort] = f"S{len(self._declared)}"
            self._lines.append(f"(declare-sort {self._declared[sort]} 0)")
        return self._declared[sort]

    def _define(self, term: Term) -> None:
        args = [self._names[arg] for arg in term.args]
        is_vague = self._precision == "opaque" and (_is_on_floats(term) or _is_conversion(term))
        if term.op == "symbol" or is_vague or (self._precision == "cheap" and _is_costly(term)):
            text = self._uninterpreted(term, args)
        elif self._width and INT in [each.sort for each in (term, *term.args)]:
            text = _in_bits(term, args, self._width)
        else:
            text = _interpreted(term, args)
        if args:
            name = f"t{len(self._names)}"
            self._lines.append(f"(define-fun {name} () {self._sort(term.sort)} {text})")
            text = name
        self._names[term] = text
        if term.op in ("symbol", "signed") and term.sort is INT:
            self._bound(text, term.low, term.high)

    def _bound(self, name: str, low: int, high: int) -> None:
        if width := self._width:
            ends = [f"(_ bv{end % (1 << width)} {width})" for end in (low, high)]
            self._lines.append(f"(assert (and (bvsle {ends[0]} {name}) (bvsle {name} {ends[1]})))")
        else:
            self._lines.append(f"(assert (<= {_numeral(low)} {name} {_numeral(high)}))")

    def _uninterpreted(self, term: Term, args: list[str]) -> str:
        domain = " ".join(self._sort(arg.sort) for arg in term.args)
        signature = f"({domain}) {self._sort(term.sort)}"
        key = term.op, term.value, signature, term.low, term.high
        if key not in self._declared:
            self._declared[key] = f"f{len(self._declared)}"
            self._lines.append(f"(declare-fun {self._declared[key]} {signature})")
        name = self._declared[key]
        if not args:
            return name
        self.is_finite = False
        text = f"({name} {' '.join(args)})"
        if term.op in COMMUTATIVE:
            self._lines.append(f"(assert (= {text} ({name} {args[1]} {args[0]})))")
        return text


def _interpreted(term: Term, args: list[str]) -> str:
    if term.op == "constant":
        return _constant(term.value, term.sort)
    if term.op not in ("wrap", "signed"):
        return f"({term.op} {' '.join(args)})"
    (a,), (operand,), half = args, term.args, 1 << term.value - 1
    if term.op == "signed":
        return f"(- (bv2nat {a}) (ite (bvslt {a} (_ bv0 {term.value})) {2 * half} 0))"
    if -3 * half <= operand.low and operand.high < 3 * half:
        outside = f"(ite (< {a} 0) (+ {a} {2 * half}) (- {a} {2 * half}))"
    else:
        outside = f"(- (mod (+ {a} {half}) {2 * half}) {half})"
    return f"(ite (<= (- {half}) {a} {half - 1}) {a} {outside})"


def _width_for(term: Term) -> int:
    """Enough bits for the term as a signed number, and for the difference of two such."""
    widths = [term.low.bit_length(), term.high.bit_length()]
    return max(*widths, term.sort.detail if term.sort.kind == "bits" else 0) + 2


def _in_bits(term: Term, args: list[str], width: int) -> str:
    """An operator on whole numbers, all of which fit in `width` bits."""
    both = " ".join(args)
    if term.op == "constant":
        return f"(_ bv{term.value % (1 << width)} {width})"
    if term.op in ("wrap", "signed"):
        return f"((_ sign_extend {width - term.value}) ((_ extract {term.value - 1} 0) {both}))"
    if _is_conversion(term):
        return f"((_ extract {term.sort.detail - 1} 0) {both})"
    if term.op == "div":
        return f"(bvsdiv (bvsub {args[0]} (bvsmod {both})) {args[1]})"
    return f"({_ON_BITS.get(term.op, term.op)} {both})"


def _constant(value: int, sort: Sort) -> str:
    if sort.kind == "bits":
        return f"(_ bv{value} {sort.detail})"
    if sort.kind == "float":
        return "((_ to_fp {} {}) (_ bv{} {}))".format(*sort.detail, value, sum(sort.detail))
    return str(value).lower() if sort is BOOL else _numeral(value)

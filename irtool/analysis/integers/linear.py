"""Intervals of integers, and linear combinations of unknown integers."""

from __future__ import annotations

from collections.abc import Callable
from math import gcd
from typing import NamedTuple


class Interval(NamedTuple):
    """The integers from `low` to `high`, both included."""

    low: int
    high: int

    @classmethod
    def signed(cls, width: int) -> Interval:
        half = 1 << width >> 1
        return cls(-half, max(half - 1, 0))

    @classmethod
    def around(cls, *points: int) -> Interval:
        return cls(min(points), max(points))

    @property
    def point(self) -> int | None:
        return self.low if self.low == self.high else None

    def within(self, other: Interval) -> bool:
        return other.low <= self.low and self.high <= other.high

    def meet(self, other: Interval) -> Interval:
        """What both allow; this one if that is nothing, as it is only in code that never runs."""
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Interval(low, high) if low <= high else self


class Atom:
    """An unknown multiple of `divisor`. Two atoms are one number only if they are one object."""

    __slots__ = ("divisor", "interval")

    def __init__(self, interval: Interval, divisor: int = 1) -> None:
        self.interval = interval
        self.divisor = divisor


class Linear:
    """`constant + sum(factor * atom)`, with at least one term: a sum without any is an `int`."""

    __slots__ = ("constant", "terms")

    def __init__(self, terms: dict[Atom, int], constant: int = 0) -> None:
        self.terms = terms
        self.constant = constant

    def __add__(self, other: Form) -> Form:
        return self._plus(other, 1)

    def __sub__(self, other: Form) -> Form:
        return self._plus(other, -1)

    def _plus(self, other: Form, sign: int) -> Form:
        if isinstance(other, int):
            return Linear(self.terms, self.constant + sign * other) if other else self
        terms, constant = dict(self.terms), self.constant + sign * other.constant
        for atom, factor in other.terms.items():
            if total := terms.get(atom, 0) + sign * factor:
                terms[atom] = total
            else:
                del terms[atom]
        return Linear(terms, constant) if terms else constant

    def __mul__(self, scale: int) -> Form:
        terms = {atom: factor * scale for atom, factor in self.terms.items()}
        return Linear(terms, self.constant * scale) if scale else 0

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Form:
        return self * -1

    def __rsub__(self, other: int) -> Form:
        return -self + other

    def substitute(self, replacement: Callable[[Atom, int], Form | None]) -> Form:
        """Put `replacement(atom, factor)` for each whole term; None keeps one."""
        total: Form = self.constant
        for atom, factor in self.terms.items():
            term = replacement(atom, factor)
            total += Linear({atom: factor}) if term is None else term
        return total


Form = int | Linear


def terms_of(form: Form) -> dict[Atom, int]:
    return {} if isinstance(form, int) else form.terms


def constant_of(form: Form) -> int:
    return form if isinstance(form, int) else form.constant


def divisor_of(form: Form) -> int:
    """The value of `form` is a multiple of this, which is 0 only for the number 0."""
    return gcd(constant_of(form), *(factor * a.divisor for a, factor in terms_of(form).items()))


def interval_of(form: Form) -> Interval:
    if isinstance(form, int):
        return Interval(form, form)
    low = high = form.constant
    for atom, factor in form.terms.items():
        least, most = atom.interval if factor > 0 else atom.interval[::-1]
        low += factor * least
        high += factor * most
    return Interval(low, high)

"""The symbols of an `IndexBuilder`, and what can be proved of their sums."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from irtool.analysis.integers.arithmetic import index_range
from irtool.analysis.integers.linear import Atom, Form, Interval, Linear, interval_of
from irtool.dialects import arith
from irtool.ir.core import Operation, Value

Facts = Sequence[Form]
"""Sizes that no defined program lets be negative."""

_MAX_CASE_SPLITS = 3


class Recipe(NamedTuple):
    """How to compute a term: `op` of its `parts` (without one, its only part), before `anchor`."""

    op: type[Operation] | None
    parts: tuple[Form, ...]
    anchor: Operation


class Term(Atom):
    """A run-time number. `twin` is what the range analysis knows it as."""

    __slots__ = ("age", "recipe", "twin", "value")

    def __init__(self, interval: Interval, age: int) -> None:
        super().__init__(interval)
        self.age = age
        self.twin: Form | None = None
        self.value: Value | None = None
        self.recipe: Recipe | None = None


def terms_of(form: Form) -> list[Term]:
    return [] if isinstance(form, int) else [t for t in form.terms if isinstance(t, Term)]


def bounds(form: Form) -> Interval:
    if isinstance(form, int):
        return Interval(form, form)
    interval = interval_of(form)
    if len(form.terms) == 1:
        return interval
    # Amounts may be related in ways that only the range analysis sees, as in `n + (4 - n)`.
    related = interval_of(form.substitute(_twin))
    return interval.meet(related) if related.within(index_range()) else interval


def _twin(term: Atom, factor: int) -> Form | None:
    return term.twin * factor if isinstance(term, Term) and term.twin is not None else None


def is_negative(form: Form) -> bool:
    """Whether `form` is certain to be negative."""
    return form < 0 if isinstance(form, int) else never_negative(-1 - form)


def never_negative(form: Form, facts: Facts = (), splits: int = _MAX_CASE_SPLITS) -> bool:
    if isinstance(form, int):
        return form >= 0
    low, high = bounds(form)
    if low >= 0 or high < 0:
        return low >= 0
    for fact in facts:
        is_related = isinstance(fact, Linear) and not form.terms.keys().isdisjoint(fact.terms)
        if is_related and bounds(form - fact).low >= 0:
            return True
    clamps = [t for t in terms_of(form) if t.recipe and t.recipe.op in (arith.MaxSI, arith.MinSI)]
    if not splits or not clamps:
        return False
    clamp = max(clamps, key=lambda term: term.age)
    assert clamp.recipe is not None
    factor = form.terms[clamp]
    rest = form - Linear({clamp: factor})
    # rest + max(a, b) is at least each of its cases; rest - max(a, b) is one of them.
    enough = any if (factor > 0) == (clamp.recipe.op is arith.MaxSI) else all
    return enough(never_negative(rest + p * factor, facts, splits - 1) for p in clamp.recipe.parts)

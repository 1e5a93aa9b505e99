"""Reductions, matched term by term: the same sizes, the same start, and the same step anywhere."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import prod

from irtool.ir.core import Operation
from irtool.ir.types import FloatType, Type
from irtool.smt.elementwise import is_total
from irtool.smt.encoder import Encoder
from irtool.smt.logic.terms import (
    BOOL,
    FALSE,
    TRUE,
    NoProof,
    Term,
    all_equal,
    all_of,
    implies,
    integer,
    symbol,
)
from irtool.smt.loops import MOST_TRIPS, trips_to_unroll
from irtool.smt.values import Point, Scalar, Tensor, inside, refines, select

Step = Callable[[Encoder, Point, Point, list[Scalar]], list[Scalar]]
"""From the point of the result, that of the term and the totals so far, to the next totals."""
_AT_ONCE = 16


@dataclass
class _Summary:
    sizes: Point
    is_reached: Term
    starts: list[Scalar]
    following: list[Scalar]
    results: list[Tensor]
    is_used: bool = False


@dataclass
class Reduction:
    op: Operation
    shape: Point
    """Of the results."""
    extents: Point
    """Of the terms of one element of those, which come in row-major order."""
    types: Sequence[Type]
    start: Callable[[Point], list[Scalar]]
    step: Step
    has_free_order: bool

    def encode(self, e: Encoder) -> list[Tensor]:
        e.proof.has_loops = True
        # One order will do for the original. A call or an op of another dialect may hide a sum.
        has_floats = any(isinstance(type, FloatType) for type in self.types)
        is_ordered = not self.has_free_order and (not has_floats or is_total(self.op.regions[0]))
        if e.proof.strategy.unrolls and (e.is_original or is_ordered):
            return self._unrolled(e)
        return self._matched(e)

    def _unrolled(self, e: Encoder) -> list[Tensor]:
        counts = [trips_to_unroll(e, extent) for extent in self.extents]
        if prod(counts) > MOST_TRIPS:
            raise NoProof(f"'{self.op.name}' has too many terms to unroll")

        def body(e: Encoder, point: Point) -> list[Scalar]:
            totals = self.start(point)
            for indices in product(*map(range, counts)):
                term = tuple(map(integer, indices))
                exists = inside(term, self.extents)
                following = self.step(e.fork(exists), point, term, totals)
                totals = [select(exists, *pair) for pair in zip(following, totals, strict=True)]
            return totals

        return e.tabulate(self.shape, len(self.types), body, self.op.regions)

    def _matched(self, e: Encoder) -> list[Tensor]:
        proof, sizes = e.proof, (*self.shape, *self.extents)
        results = [proof.any_tensor(self.shape, type) for type in self.types]
        point, term = proof.any_point(self.shape), proof.any_point(self.extents, "term")
        totals = [proof.any_scalar(("total", proof.depth, n), t) for n, t in enumerate(self.types)]
        is_reached = symbol(proof.fresh(), BOOL)
        has_point, has_term = inside(point, self.shape), inside(term, self.extents)
        inner, mark = e.fork(has_point & has_term & is_reached), len(proof.obligations)
        inner.in_tile = True
        with proof.deeper():
            starts, following = self.start(point), self.step(inner, point, term, totals)
        if inner.state != e.state:
            raise NoProof(f"the body of '{self.op.name}' has effects")
        if e.mode == "scouting":
            return results
        key = Reduction, proof.depth, len(self.shape), tuple(self.types), self.has_free_order
        earlier: list[_Summary] = proof.counterparts.setdefault(key, [])

        def matches(old: _Summary) -> Term:
            if (same_sizes := all_equal(sizes, old.sizes)) is FALSE:
                return FALSE
            steps = implies(
                has_term & old.is_reached, all_of(map(refines, following, old.following))
            )
            return same_sizes & implies(has_point, all_of(map(refines, starts, old.starts)) & steps)

        if e.is_original:
            for old in earlier:
                if (old.sizes, old.starts, old.following) == (sizes, starts, following):
                    return old.results
            earlier.append(_Summary(sizes, is_reached, starts, following, results))
            return results
        suspicions = []
        for old, claim in _likeliest_first(earlier, following, matches):
            if e.holds(claim):
                old.is_used = True
                own = proof.obligations[mark:]
                proof.obligations[mark:] = [implies(old.is_reached, each) for each in own]
                return old.results
            suspicions.append(partial(all_of, [e.guard, ~claim]))
        proof.suspicions += suspicions[:1]
        raise NoProof(f"'{self.op.name}' matches no reduction of the original term by term")


def _likeliest_first(
    summaries: list[_Summary], following: list[Scalar], matches: Callable[[_Summary], Term]
) -> Iterator[tuple[_Summary, Term]]:
    """Each with the claim that it matches. Building all claims at once would be quadratic."""
    ordered = sorted(summaries, key=lambda old: (old.following != following, old.is_used))
    for start in range(0, len(ordered), _AT_ONCE):
        claims = [(old, matches(old)) for old in ordered[start : start + _AT_ONCE]]
        claims.sort(key=lambda pair: (pair[1] is not TRUE, pair[0].is_used))
        yield from (pair for pair in claims if pair[1] is not FALSE)

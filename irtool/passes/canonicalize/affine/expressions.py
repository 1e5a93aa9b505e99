"""Simplifies affine expressions, but never to ones that overflow where the given ones do not."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from irtool.analysis.integers.forms import Facts, Forms
from irtool.analysis.integers.linear import Form, Interval, Linear, interval_of
from irtool.ir.affine import AffineExpr, AffineMap, Binary, Constant

Extreme = Literal["min", "max"]
Leaves = tuple[tuple[AffineExpr, Facts], ...]

MAX_SIZE = 100
"""No expression with more nodes is made or taken apart, which bounds the work for each op."""


@lru_cache(maxsize=4096)
def size_of(expr: AffineExpr) -> int:
    return sum(1 for _ in expr.walk())


def is_affine(expr: AffineExpr) -> bool:
    """Whether no dimension is a divisor, or a factor of another."""
    return all(
        node.kind == "+" or node.rhs.is_symbolic or (node.kind == "*" and node.lhs.is_symbolic)
        for node in expr.walk()
        if isinstance(node, Binary)
    )


@lru_cache(maxsize=4096)
def simplified(
    exprs: tuple[AffineExpr, ...], leaves: Leaves, extreme: Extreme | None, indices: Interval
) -> tuple[AffineExpr, ...] | None:
    """`exprs` are trees that the operators have not simplified. Those that cannot be the `extreme`
    one are left out. None if even the least that the operators do to them could leave
    `indices`, the range of an index.
    """
    forms = Forms(dict(leaves))
    computed = dict.fromkeys(node for expr in exprs for node in expr.walk())
    bounded = [form for node in computed if isinstance(form := forms.of(node), Linear)]

    def is_safe(node: AffineExpr) -> bool:
        if isinstance(node, Constant):
            return indices.low < node.value <= indices.high or node in computed
        return (
            node in computed or not _can_overflow(node) or _fits(forms.of(node), bounded, indices)
        )

    results = []
    for expr in exprs if extreme is None else _contenders(exprs, forms, extreme):
        options = (forms.expr(forms.of(expr)), expr.substitute(()))
        result = next((option for option in options if all(map(is_safe, option.walk()))), None)
        if result is None:
            return None
        results.append(result)
    return tuple(results)


def in_order(map: AffineMap) -> AffineMap:
    """A min's or max's results as MLIR sorts them, by their factors, if all are linear."""
    count = map.dims + map.symbols

    def at(expr: AffineExpr, one: int | None) -> int:
        point = [Constant(int(place == one)) for place in range(count)]
        number = expr.substitute(point[: map.dims], point[map.dims :])
        return number.value if isinstance(number, Constant) else 0

    def factors(expr: AffineExpr) -> list[int]:
        offset = at(expr, None)
        return [*(at(expr, place) - offset for place in range(count)), offset]

    nodes = (node for expr in map.results for node in expr.walk() if isinstance(node, Binary))
    if all(n.kind == "+" or (n.kind == "*" and isinstance(n.rhs, Constant)) for n in nodes):
        return AffineMap(map.dims, map.symbols, sorted(map.results, key=factors))
    return map


def _can_overflow(node: AffineExpr) -> bool:
    if not isinstance(node, Binary):
        return False
    return node.kind in ("+", "*") or node.rhs is Constant(-1)


def _fits(form: Form, bounded: Sequence[Linear], indices: Interval) -> bool:
    """Whether `form` is in the range of an index, given that all of `bounded` are."""
    low, high = interval_of(form)
    for known in bounded if isinstance(form, Linear) else ():
        assert isinstance(form, Linear)
        term, factor = next(iter(form.terms.items()))
        if scale := known.terms.get(term, 0) // factor:
            # scale * form = known - rest
            rest, whole = interval_of(known - form * scale), interval_of(known).meet(indices)
            least, most = whole.low - rest.high, whole.high - rest.low
            if scale < 0:
                least, most, scale = -most, -least, -scale
            low, high = max(low, -(-least // scale)), min(high, most // scale)
    return indices.low <= low and high <= indices.high


def _contenders(exprs: Sequence[AffineExpr], forms: Forms, extreme: Extreme) -> list[AffineExpr]:
    def beats(one: AffineExpr, other: AffineExpr) -> bool:
        gap = interval_of(forms.of(one) - forms.of(other))
        return gap.high <= 0 if extreme == "min" else gap.low >= 0

    kept: list[AffineExpr] = []
    for expr in exprs:
        if not any(beats(other, expr) for other in kept):
            kept = [*(other for other in kept if not beats(expr, other)), expr]
    return kept

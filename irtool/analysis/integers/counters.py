"""The range of a loop's counter, from the bounds that the loop states."""

from __future__ import annotations

from collections.abc import Callable
from math import gcd, lcm

from irtool.analysis.integers.affine_maps import evaluate
from irtool.analysis.integers.arithmetic import Known, exactly, integers_of, somewhere_in
from irtool.analysis.integers.linear import Interval
from irtool.ir.core import Value
from irtool.ir.interfaces import AffineBound, Bound, LoopLike


def bound_ranges(bound: Bound, range_of: Callable[[Value], Known]) -> list[Known]:
    """One for each result of an affine bound."""
    if isinstance(bound, AffineBound):
        return evaluate(bound.map, [*map(range_of, bound.operands)])
    return [exactly(bound) if isinstance(bound, int) else range_of(bound)]


def counter_range(
    loop: LoopLike, counter: Value, range_of: Callable[[Value], Known]
) -> Known | None:
    """A counter is a whole number of steps above its start, and is below each upper bound."""
    bounds = dict(zip(loop.induction_vars, loop.bounds, strict=False)).get(counter)
    if bounds is None:
        return None

    lower, upper = bound_ranges(bounds.lower, range_of), bound_ranges(bounds.upper, range_of)
    divisor_of = integers_of(counter.type).divisor
    if bounds.unsigned and any(bound.interval.low < 0 for bound in (*lower, *upper)):
        return None
    low = max(bound.interval.low for bound in lower)
    high = min(bound.interval.high for bound in upper) - 1
    start = gcd(*map(divisor_of, lower))
    if isinstance(bounds.lower, AffineBound):  # A loop whose bound overflows is undefined.
        start = lcm(start, gcd(*(expr.divisor for expr in bounds.lower.map.results)))
    divisor = gcd(start, *map(divisor_of, bound_ranges(bounds.step, range_of)))
    return somewhere_in(Interval(low, high), divisor) if low <= high else None

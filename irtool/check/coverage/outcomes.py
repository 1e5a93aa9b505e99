"""Which comparisons and loops can go only one way, given the ranges of their integers."""

from __future__ import annotations

from itertools import product

from irtool.analysis.integers.affine_maps import evaluate
from irtool.analysis.integers.arithmetic import Known, integers_of
from irtool.analysis.integers.counters import bound_ranges
from irtool.analysis.integers.linear import Interval
from irtool.analysis.integers.ranges import Ranges, is_tracked
from irtool.check.coverage.branches import integer_set_of
from irtool.dialects import arith
from irtool.ir.core import Operation, Value
from irtool.ir.interfaces import LoopLike
from irtool.ir.types import Type, bit_width


class Outcomes:
    def __init__(self) -> None:
        self._ranges = Ranges()

    def span(self, value: Value) -> Interval | None:
        return self._ranges.of(value).interval if is_tracked(value.type) else None

    def has_one_value(self, value: Value) -> bool:
        if (span := self.span(value)) and span.point is not None:
            return True
        return value.producer is not None and self.is_decided(value.producer)

    def is_decided(self, op: Operation) -> bool:
        """Whether the ranges of its operands leave a test only one outcome."""
        if isinstance(op, arith.CmpI) and is_tracked(op.lhs.type):
            a, b = map(self._ranges.of, op.operands)
            is_unsigned = op.predicate[0] == "u"
            if is_unsigned and min(a.interval.low, b.interval.low) < 0:
                least = b if op.predicate in ("ult", "uge") else a
                return a.form == b.form or least.interval.point == 0
            low, high = _difference(a, b, op.lhs.type)
            return low > 0 or high < 0 or {
                "lt": low >= 0, "ge": low >= 0, "gt": high <= 0, "le": high <= 0
            }.get(op.predicate[-2:], low == high)  # fmt: skip
        if (tested := integer_set_of(op)) is None:
            return False
        spans = [
            each.interval
            for each in evaluate(tested.left_sides, [*map(self._ranges.of, op.operands)])
        ]
        pairs = list(zip(spans, tested.is_equality, strict=True))
        return any(high < 0 or (equal and low > 0) for (low, high), equal in pairs) or all(
            low >= 0 and not (equal and high) for (low, high), equal in pairs
        )

    def stops_within(self, loop: Operation, trips: int) -> bool:
        """Whether the bounds of a loop allow no more than `trips`, which is 0 or 1."""
        if not isinstance(loop, LoopLike) or not loop.bounds:
            return False
        verdicts = []
        for counter, bounds in zip(loop.induction_vars, loop.bounds, strict=True):
            if not is_tracked(counter.type):
                return False
            lower, upper, (step,) = (bound_ranges(each, self._ranges.of) for each in bounds[:3])
            room = trips * max(step.interval.low, 1)
            verdicts.append(
                any(
                    _difference(stop, start, counter.type).high <= room
                    or (trips and _difference(stop, start, counter.type, step).high <= 0)
                    for start, stop in product(lower, upper)
                    if not bounds.unsigned or min(start.interval.low, stop.interval.low) >= 0
                )
            )
        return (all if trips else any)(verdicts)


def _difference(a: Known, b: Known, type: Type, less: Known | None = None) -> Interval:
    """The range of `a - b - less`. If only a wrap-around could make it large, that is ignored."""
    integers = integers_of(type)
    wrapped = integers.subtract(a, b)
    plain = Interval(a.interval.low - b.interval.high, a.interval.high - b.interval.low)
    if less:
        wrapped = integers.subtract(wrapped, less)
        plain = Interval(plain.low - less.interval.high, plain.high - less.interval.low)
    is_small = max(map(abs, wrapped.interval)) < 1 << bit_width(type) // 2
    return wrapped.interval if is_small and wrapped.interval.within(plain) else plain

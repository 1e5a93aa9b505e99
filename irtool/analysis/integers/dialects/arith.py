"""The ranges of the integer ops of arith. Flags such as `nsw` are not relied on."""

from __future__ import annotations

from collections.abc import Callable

from irtool.analysis.integers.arithmetic import Integers, Known, integers_of
from irtool.analysis.integers.linear import Interval
from irtool.analysis.integers.ranges import RANGE_RULES, Ranges, binary, is_tracked
from irtool.dialects import arith
from irtool.ir.core import Operation, Value

binary(arith.AddI, Integers.add)
binary(arith.SubI, Integers.subtract)
binary(arith.MulI, Integers.multiply)
binary(arith.DivSI, Integers.divide)
binary(arith.DivUI, Integers.floor_divide, if_not_negative=True)
binary(arith.FloorDivSI, Integers.floor_divide)
binary(arith.CeilDivSI, Integers.ceil_divide)
binary(arith.CeilDivUI, Integers.ceil_divide, if_not_negative=True)
binary(arith.RemSI, Integers.remainder)
binary(arith.RemUI, Integers.modulo)
binary(arith.MinSI, Integers.minimum)
binary(arith.MinUI, Integers.unsigned_minimum)
binary(arith.MaxSI, Integers.maximum)
binary(arith.MaxUI, Integers.maximum, if_not_negative=True)
binary(arith.AndI, Integers.bitwise_and)
binary(arith.OrI | arith.XOrI, Integers.bitwise_or)
binary(arith.ShLI, Integers.shift_left)
binary(arith.ShRSI, Integers.shift_right)
binary(arith.ShRUI, Integers.shift_right, if_not_negative=True)


def resized(*, signed: bool) -> Callable[[Operation, Value, Ranges], Known | None]:
    """The rule of a cast from one width to another."""

    def rule(op: Operation, result: Value, ranges: Ranges) -> Known | None:
        (source,) = op.operands
        if not is_tracked(source.type):
            return None
        known, given = ranges.of(source), integers_of(source.type)
        return integers_of(result.type).resize(known, given, signed=signed)

    return rule


RANGE_RULES.add([arith.IndexCast, arith.ExtSI, arith.TruncI], resized(signed=True))
RANGE_RULES.add([arith.IndexCastUI, arith.ExtUI], resized(signed=False))


@RANGE_RULES.register(arith.Select)
def _selected(op: arith.Select, result: Value, ranges: Ranges) -> Known:
    """Each choice is narrowed by what the comparison says where it is taken."""
    condition, chosen, other = op.operands
    first, second = ranges.of(chosen), ranges.of(other)
    spans = [first.interval, second.interval]
    test = condition.producer
    if (
        isinstance(test, arith.CmpI)
        and test.predicate in ("slt", "sle", "sgt", "sge")
        and is_tracked(test.lhs.type)
    ):
        ranges.of(condition)  # So that a change to the comparison is noticed.
        small, big = test.operands if test.predicate[1] == "l" else test.operands[::-1]
        gap = int(test.predicate[2] == "t")
        left, right = ranges.of(small).interval, ranges.of(big).interval
        if left.high + gap <= right.low or left.low + gap > right.high:
            return first if left.high + gap <= right.low else second
        if_true = {
            small: Interval(left.low, right.high - gap),
            big: Interval(left.low + gap, right.high),
        }
        if_false = {
            small: Interval(right.low + 1 - gap, left.high),
            big: Interval(right.low, left.high - 1 + gap),
        }
        spans[0] = spans[0].meet(if_true.get(chosen, spans[0]))
        spans[1] = spans[1].meet(if_false.get(other, spans[1]))
    return integers_of(result.type).either(first, second, Interval.around(*spans[0], *spans[1]))

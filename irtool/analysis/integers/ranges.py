"""The range of each integer and index value, worked out on demand."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from irtool.analysis.integers.arithmetic import (
    Integers,
    Known,
    exactly,
    integers_of,
    size_range,
    somewhere_in,
)
from irtool.analysis.sizes import size_of
from irtool.dialects.shaped.access import DimQuery
from irtool.ir.core import Operation, Value
from irtool.ir.interfaces import LoopLike
from irtool.ir.op_table import OpTable
from irtool.ir.sizes import Extent, Size
from irtool.ir.traits import constant_int
from irtool.ir.types import INDEX, IntegerType, RankedType, Type
from irtool.rewrite.analyses import Analysis

_MAX_WIDTH = 128
_MAX_DEPTH = 16

RANGE_RULES: OpTable[Callable[[Any, Value, Ranges], Known | None]] = OpTable(
    "range", "irtool.analysis.integers.dialects"
)
"""`rule(op, value, ranges)` tells what is known of a result or block argument of `op`, or None.

It asks `ranges` about other values, and may be stopped there and called again. Its answer must
hold for all inputs that they allow, also where the op wraps around.
"""


def binary(
    kind: Any, compute: Callable[[Integers, Known, Known], Known], *, if_not_negative: bool = False
) -> None:
    """Give `kind` the rule of a method of `Integers`.

    `if_not_negative` is for an unsigned op that agrees with it while no top bit is set.
    """

    def rule(op: Operation, result: Value, ranges: Ranges) -> Known | None:
        a, b = map(ranges.of, op.operands)
        if if_not_negative and min(a.interval.low, b.interval.low) < 0:
            return None
        return compute(integers_of(result.type), a, b)

    RANGE_RULES.add([kind], rule)


class _TooDeep(Exception):
    """Unwinds the stack, so that a long chain of values needs no long chain of calls."""


class Ranges(Analysis):
    """What holds for each value that is not poison. A pass asks `Ranges.shared()`.

    A rewrite that keeps the meaning of each value keeps this valid. One that gives poison a value
    may not, so `rewrite` makes it forget what it concluded from a changed op.
    """

    def __init__(self) -> None:
        self.lengths: set[Value] = set()
        """The indices that the pass has made, and vouches are never negative."""
        self._known: dict[Value, Known] = {}
        self._sizes: dict[Size, Known] = {}
        self._defined_by: dict[Operation | None, list[Value]] = {}
        self._readers: dict[Value, list[Value]] = {}
        self._open: dict[Value, None] = {}
        """The values that are being computed, each waiting for the next."""
        self._depth = 0

    def of(self, value: Value) -> Known:
        """What is known of the integer `value`."""
        if not self._depth:
            return self._known.get(value) or self._solve(value)
        self._readers.setdefault(value, []).append(next(reversed(self._open)))
        if known := self._known.get(value):
            return known
        if value in self._open:  # It depends on itself, as it may in a graph region.
            return integers_of(value.type).unknown()
        self._open[value] = None
        if self._depth == _MAX_DEPTH:
            raise _TooDeep
        return self._finish(value)

    def divisor(self, value: Value) -> int:
        """The integer `value` is a multiple of this, which is 0 only if `value` is."""
        return integers_of(value.type).divisor(self.of(value))

    def forget(self, *ops: Operation) -> None:
        if not (defined_by := self._defined_by):
            return
        stale = [value for op in defined_by.keys() & ops for value in defined_by.pop(op)]
        for value in stale:
            self._known.pop(value, None)
            stale += self._readers.pop(value, ())

    def clear(self) -> None:
        for table in (self._known, self._sizes, self._defined_by, self._readers):
            table.clear()

    def size(self, shaped: Value, dim: int) -> Known:
        """The size of one dimension of a ranked tensor or memref."""
        has_dim = isinstance(shaped.type, RankedType) and dim < shaped.type.rank
        size = size_of(shaped, dim) if has_dim else Extent(shaped, dim)
        number = None if isinstance(size, Extent) else constant_int(size)
        if number is not None and number >= 0:
            return exactly(number)
        if size not in self._sizes:
            self._sizes[size] = somewhere_in(size_range())
        return self._sizes[size]

    def _solve(self, value: Value) -> Known:
        self._open = {value: None}
        while self._open:
            try:
                self._finish(next(reversed(self._open)))
            except _TooDeep:
                continue
        return self._known[value]

    def _finish(self, value: Value) -> Known:
        op = value.producer or (value.block.parent_op if value.block else None)
        self._depth += 1
        try:
            found = self._compute(op, value) or integers_of(value.type).unknown()
        finally:
            self._depth -= 1
        if value in self.lengths:
            found = found._replace(interval=found.interval.meet(size_range()))
        self._open.popitem()
        self._defined_by.setdefault(op, []).append(value)
        self._known[value] = found
        return found

    def _compute(self, op: Operation | None, value: Value) -> Known | None:
        if (constant := constant_int(value)) is not None:
            return exactly(constant)
        rule = RANGE_RULES.get(op) if op and is_tracked(value.type) else None
        return rule(op, value, self) if rule else None


@RANGE_RULES.register(DimQuery)
def _dimension(op: DimQuery, result: Value, ranges: Ranges) -> Known:
    if (dim := op.dimension) is None:
        return somewhere_in(size_range())
    return integers_of(result.type).wrap(*ranges.size(op.source, dim))


@RANGE_RULES.register(LoopLike)
def _counter(op: LoopLike, value: Value, ranges: Ranges) -> Known | None:
    from irtool.analysis.integers.counters import counter_range

    return counter_range(op, value, ranges.of) if value in op.induction_vars else None


def is_tracked(type: Type) -> bool:
    """Whether values of `type` are followed. Of any other integer, only a constant is known."""
    return type is INDEX or (isinstance(type, IntegerType) and 0 < type.width <= _MAX_WIDTH)

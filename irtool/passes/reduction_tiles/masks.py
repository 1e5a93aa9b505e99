"""Where, along one dimension, a Triton mask such as `make_range < n` has turned false for good."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irtool.analysis.constants.scalars import uniform_element
from irtool.analysis.integers.linear import Interval
from irtool.analysis.integers.ranges import Ranges
from irtool.dialects import arith, tt, ttg
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.dominance import DefinitionOrder
from irtool.ir.traits import NoEffect
from irtool.ir.types import IntegerType, TensorType

MOVES = (tt.Broadcast, tt.ExpandDims, tt.Trans, ttg.ConvertLayout)
_ASSUME = "llvm.intr.assume"
_LARGEST_TILE = 1 << 20
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}

Promises = frozenset[tuple[Value, range]]
"""The scalars for which a fact rests on the user's word, and the values that each may have.

There are none if the word is provably false.
"""


def source_dim(move: Operation, dim: int) -> int | None:
    """The dimension of a move's operand that becomes `dim`; None if the result repeats there."""
    if isinstance(move, tt.Trans):
        return move.order[dim]
    if isinstance(move, tt.ExpandDims):
        return None if dim == move.axis else dim - (dim > move.axis)
    if isinstance(move, tt.Broadcast):
        return dim if move.source.type.shape[dim] == move.result.type.shape[dim] else None
    return dim


class Edge(NamedTuple):
    """From position `extent` on, a mask is `beyond` throughout."""

    extent: int
    beyond: bool = False
    promised: Promises = frozenset()


class Unbounded(NamedTuple):
    """A mask that would have an edge, if anything bounded `limit`."""

    limit: Value


class Masks:
    """`promise` is the user's word on each run-time `n` that nothing else bounds as well."""

    def __init__(self, order: DefinitionOrder, ranges: Ranges, promise: int | None = None) -> None:
        self._is_ordered = order.holds_at
        self._ranges = ranges
        self._promise = promise
        self._edges: dict[tuple[Value, int], Edge | Unbounded | None] = {}

    def edge(self, mask: Value, dim: int) -> Edge | Unbounded | None:
        edges, pending = self._edges, [(mask, dim)]
        while pending:
            value, at = top = pending[-1]
            parts = self._parts(value.producer, at)
            if missing := [part for part in parts if part not in edges]:
                pending += missing
                continue
            edges[top] = self._compute(value.producer, at, [edges[part] for part in parts])
            pending.pop()
        return edges[mask, dim]

    def _parts(self, op: Operation | None, dim: int) -> list[tuple[Value, int]]:
        if not isinstance(op, (*MOVES, arith.AndI, arith.OrI)):
            return []
        inner = source_dim(op, dim)
        if inner is None or not all(self._follows(op, value) for value in op.operands):
            return []
        return [(value, inner) for value in op.operands]

    def _follows(self, op: Operation, value: Value) -> bool:
        return isinstance(value.type, TensorType) and self._is_ordered(op)

    def _compute(
        self, op: Operation | None, dim: int, parts: list[Edge | Unbounded | None]
    ) -> Edge | Unbounded | None:
        if isinstance(op, arith.CmpI):
            return self._compared(op, dim)
        edges = [part for part in parts if isinstance(part, Edge)]
        if isinstance(op, arith.AndI | arith.OrI):
            deciding = [edge for edge in edges if edge.beyond == isinstance(op, arith.OrI)]
            if deciding:
                return min(deciding, key=lambda edge: (edge.extent, len(edge.promised)))
        if parts and len(edges) == len(parts):
            promised = edges[0].promised | edges[-1].promised
            return Edge(max(edge.extent for edge in edges), edges[0].beyond, promised)
        return next((part for part in parts if isinstance(part, Unbounded)), None)

    def _compared(self, test: arith.CmpI, dim: int) -> Edge | Unbounded | None:
        is_unsigned, relation = test.predicate[0] == "u", test.predicate[1:]
        if relation not in _MIRRORED:
            return None
        left, right = test.operands
        for counter, limit, holds in ((left, right, relation), (right, left, _MIRRORED[relation])):
            start = self._start(test, counter, dim)
            scalar = self._uniform(test, limit)
            if start is None or scalar is None or (is_unsigned and start < 0):
                continue
            # The position where `counter <= n` ends is one further than that of `counter < n`.
            shift, beyond = int(holds in ("le", "gt")) - start, holds[0] == "g"
            if isinstance(scalar, int):
                return None if is_unsigned and scalar < 0 else Edge(scalar + shift, beyond)
            low, high = self._interval(test, scalar)
            is_known = not (is_unsigned and low < 0)
            if self._promise is not None and not (is_known and high <= self._promise):
                allowed = range(0 if is_unsigned else min(low, 0), self._promise + 1)
                least, most = self._interval(test, scalar, Interval(allowed.start, self._promise))
                allowed = allowed if least <= most else range(0)
                return Edge(self._promise + shift, beyond, frozenset([(scalar, allowed)]))
            if is_known and high < _LARGEST_TILE:
                return Edge(high + shift, beyond)
            return Unbounded(scalar)
        return None

    def _start(self, user: Operation, counter: Value, dim: int) -> int | None:
        """The first number of `counter`, if it counts up along `dim` and depends on no other."""
        at: int | None = dim
        while at is not None and self._follows(user, counter) and (op := counter.producer):
            if isinstance(op, tt.MakeRange):
                return op.start
            if not isinstance(op, (*MOVES, arith.ExtSI)):
                break
            user, counter, at = op, op.operands[0], source_dim(op, at)
        return None

    def _uniform(self, user: Operation, tile: Value) -> int | Value | None:
        """The number, or the scalar, that is everywhere in `tile`."""
        element = uniform_element(tile, (arith.ExtSI,)) if self._follows(user, tile) else None
        if isinstance(element, IntegerAttr):
            return element.signed
        if isinstance(element, Value) and isinstance(element.type, IntegerType):
            return element
        return None

    def _interval(self, user: Operation, scalar: Value, within: Interval | None = None) -> Interval:
        """Its low end is above its high end if no value is left."""
        interval = self._ranges.of(scalar).interval
        if within:
            interval = Interval(max(interval.low, within.low), min(interval.high, within.high))
        while True:
            for test in scalar.users:
                if isinstance(test, arith.CmpI) and self._is_assumed(test, user):
                    interval = self._narrowed(interval, scalar, test)
            widening = scalar.producer
            if not isinstance(widening, arith.ExtSI):
                return interval
            scalar = widening.operands[0]

    def _narrowed(self, interval: Interval, scalar: Value, test: arith.CmpI) -> Interval:
        is_left = test.lhs is scalar
        low, high = self._ranges.of(test.rhs if is_left else test.lhs).interval
        sign, relation = test.predicate[0], test.predicate[1:]
        if test.predicate == "eq":
            return Interval(max(interval.low, low), min(interval.high, high))
        if relation not in _MIRRORED:
            return interval
        relation, gap = relation if is_left else _MIRRORED[relation], int(relation[1] == "t")
        if relation[0] == "l" and (sign == "s" or low >= 0):
            floor = interval.low if sign == "s" else max(interval.low, 0)
            return Interval(floor, min(interval.high, high - gap))
        if relation[0] == "g" and (sign == "s" or interval.low >= 0):
            return Interval(max(interval.low, low + gap), interval.high)
        return interval

    def _is_assumed(self, test: arith.CmpI, user: Operation) -> bool:
        """Whether each run that reaches `user` also assumes `test`."""
        return any(
            self._is_ordered(assume) and _runs_along_with(assume, user)
            for assume in _assumptions_of(test.result)
        )


def _assumptions_of(condition: Value) -> Iterator[Operation]:
    implying, seen = [condition], {condition}
    for value in implying:
        for user in value.users:
            if user.name == _ASSUME and user.operands == (value,):
                yield user
            elif isinstance(user, arith.AndI) and user.result not in seen:
                seen.add(user.result)
                implying.append(user.result)


def _runs_along_with(assume: Operation, user: Operation) -> bool:
    around = next((op for op in (user, *user.ancestors()) if op.parent is assume.parent), None)
    if around is None:
        return False
    if assume.is_before(around):
        return True
    # A later assumption counts if the way there cannot end the program or go on for ever.
    op: Operation | None = around
    while op is not assume and op and (isinstance(op, NoEffect | tt.Load) or op.name == _ASSUME):
        op = op.next
    return op is assume

"""Sets of tensors that may share a buffer: when it is written, and when it must stay as it is."""

from __future__ import annotations

from bisect import bisect_left, bisect_right, insort
from collections.abc import Container, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from irtool.ir.core import Operation, Value
from irtool.ir.interfaces import DestinationStyle
from irtool.passes.bufferize.analysis.interface import Use
from irtool.passes.bufferize.analysis.places import Place

FOREVER = 1 << 62


class Span(NamedTuple):
    """From `first` to `last`, `place` must keep the elements of a value, for the sake of `use`."""

    first: int
    last: int
    use: Use
    place: Place
    spared: Sequence[Place] = ()
    """The parts of `place` that the use does not read."""
    is_during: bool = False
    """The span is the time for which the using op itself runs."""
    is_for_threads: bool = False
    """The span is the time for which other threads may use the value. Every write harms it."""


class Write(NamedTuple):
    point: int
    op: Operation
    place: Place
    use: Use | None = None
    """None for a write to a memref."""
    unchanged: Value | None = None
    """A value that, where it lies in the written buffer, is copied onto itself."""
    lenders: Container[Operation] = ()
    """The ops that handed out the buffer so that it could be written."""

    def spares(self, span: Span) -> bool:
        """Whether the write is harmless, although it happens within `span`."""
        reader = span.use
        if span.is_for_threads:
            return False
        if span.is_during and reader.op is self.op:
            if reader is self.use:
                return True
            is_plain_copy = self.use is None and isinstance(self.op, DestinationStyle)
            is_in_step = self.use is not None and reader.index in self.use.in_step
            if span.place is self.place and (is_plain_copy or is_in_step):
                return True
        return (
            reader.value is self.unchanged
            or reader.op in self.lenders
            or any(map(self.place.is_within, span.spared))
            or self.place.is_apart_from(span.place)
        )


class Conflict(NamedTuple):
    write: Write
    victim: Span | Value
    """What is still needed, or a value whose buffer is read-only."""


class Budget:
    """How many more harmless overlaps may be looked at. After that, each counts as a conflict."""

    def __init__(self, amount: int) -> None:
        self._left = amount

    def excuses(self, write: Write, span: Span) -> bool:
        if span.use.op is not write.op:
            self._left -= 1
            if self._left < 0:
                return False
        return write.spares(span)


_FIRST, _LAST, _POINT = attrgetter("first"), attrgetter("last"), attrgetter("point")


class _SpanTree:
    """An interval tree. A span hangs at the highest bit in which its two ends differ."""

    def __init__(self) -> None:
        self.count = 0
        self._levels: dict[int, dict[int, tuple[list[Span], list[Span]]]] = {}

    def add(self, span: Span) -> None:
        level = (span.first ^ span.last).bit_length()
        nodes = self._levels.setdefault(level, {})
        by_first, by_last = nodes.setdefault(span.first >> level, ([], []))
        insort(by_first, span, key=_FIRST)
        insort(by_last, span, key=_LAST)
        self.count += 1

    def around(self, point: int) -> Iterator[Span]:
        for level, nodes in self._levels.items():
            if (node := nodes.get(point >> level)) is None:
                continue
            is_in_upper_half = level and point >> (level - 1) & 1
            for span in reversed(node[1]) if is_in_upper_half else node[0]:
                if not span.first <= point <= span.last:
                    break
                yield span


class Group:
    """Tensors that may share a buffer. No write in it harms one of its spans."""

    __slots__ = (
        "_merged_into",
        "_tree",
        "earliest",
        "is_pinned",
        "members",
        "read_only",
        "spans",
        "update",
        "writes",
    )

    def __init__(self, earliest: int = FOREVER) -> None:
        self.earliest = earliest
        """When its first tensor is defined; negative for memory that belongs to a memref."""
        self.read_only: Value | None = None
        self.is_pinned = False
        """Something may read the buffer at any later time."""
        self.members = 1
        self.spans: list[Span] = []
        self.writes: list[Write] = []
        self.update: Write | None = None
        """The first write to a tensor. Only such a write conflicts with read-only memory."""
        self._tree: _SpanTree | None = None
        self._merged_into: Group | None = None

    @property
    def is_borrowed(self) -> bool:
        return self.earliest < 0

    @property
    def is_shared(self) -> bool:
        """Whether something besides the tensors in it may see its memory."""
        return self.is_borrowed or self.is_pinned or self.read_only is not None

    def find(self) -> Group:
        group = self
        while group._merged_into is not None:
            group = group._merged_into
        return group

    def _size(self) -> int:
        return len(self.spans) + len(self.writes) + self.members

    def add_write(self, write: Write) -> None:
        insort(self.writes, write, key=_POINT)
        if write.use and (self.update is None or write.point < self.update.point):
            self.update = write

    def merge(self, other: Group) -> Group:
        if other is self:
            return self
        large, small = (self, other) if self._size() >= other._size() else (other, self)
        large.spans += small.spans
        for write in small.writes:
            large.add_write(write)
        large.earliest = min(large.earliest, small.earliest)
        large.read_only = large.read_only or small.read_only
        large.is_pinned |= small.is_pinned
        large.members += small.members
        small._merged_into = large
        return large

    def conflict_with(self, other: Group, budget: Budget) -> Conflict | None:
        """Why the two cannot be merged. The time is proportional to the smaller one."""
        return self._harm_to(other, budget) or other._harm_to(self, budget)

    def _harm_to(self, other: Group, budget: Budget) -> Conflict | None:
        writes = self.writes
        if not writes:
            return None
        if self.update and other.read_only is not None:
            return Conflict(self.update, other.read_only)
        if len(other.spans) <= 8 * len(writes):
            for span in other.spans:
                low = bisect_left(writes, span.first, key=_POINT)
                for number in range(low, bisect_right(writes, span.last, low, key=_POINT)):
                    if not budget.excuses(writes[number], span):
                        return Conflict(writes[number], span)
            return None
        tree = other._indexed()
        for write in writes:
            for span in tree.around(write.point):
                if not budget.excuses(write, span):
                    return Conflict(write, span)
        return None

    def _indexed(self) -> _SpanTree:
        tree = self._tree = self._tree or _SpanTree()
        for span in self.spans[tree.count :]:
            tree.add(span)
        return tree

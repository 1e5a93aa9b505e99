"""Applies patterns until nothing changes."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Container, Iterable, Sequence
from itertools import count
from typing import Any

from irtool.ir.core import Operation, Value
from irtool.ir.effects import is_dead
from irtool.ir.traits import FixedRegions
from irtool.rewrite.analyses import Shared, clear_all, sharing_analyses
from irtool.rewrite.builder import NOBODY, Builder, Listener
from irtool.rewrite.patterns import Outcome, Pattern
from irtool.rewrite.remarks import Declined, Remarks

# Patterns that undo each other never empty the worklist, so one sweep gets this many rewrites.
_REWRITES_PER_OP = 50
_SPARE_REWRITES = 10_000
# An op may go while it still has users, as memory does that is only written and freed.
_FEW_USERS = 8
# Each operand or result may wake an op, and a visit looks at all: a wider op waits for the others.
_WIDE = 32

PatternsFor = Callable[[type[Operation]], Sequence[Pattern[Any]]]


def rewrite(
    root: Operation,
    patterns: Iterable[Pattern[Any]] | PatternsFor,
    remarks: Remarks,
    max_iterations: int | None = 10,
    *,
    after_sweep: Callable[[Operation, Builder], object] | None = None,
    top_down: bool = True,
    stretch: int | None = None,
    max_rewrites: int | None = None,
    erase_unused: bool = True,
    frozen: Container[Operation] = (),
    listener: Listener = NOBODY,
) -> bool:
    """Rewrite the ops inside `root`, and return whether that converged.

    A sweep visits every op, and again whatever a change touches. On each op it tries the patterns
    in order. It ends with `after_sweep(root, builder)`, whose changes count too.
    Sweeps repeat until one changes nothing, at most `max_iterations` times; each makes at most
    `max_rewrites` rewrites. Dead ops are erased: without `erase_unused`, only those that a
    rewrite made or left dead. `patterns` may be a function, asked once for each class of op.
    None is tried on a `frozen` op. Unless `top_down`, ops are visited in reverse: all of them, or
    each `stretch` of that many in turn. `listener` hears of the ops that are replaced.
    """
    listed = [] if callable(patterns) else list(patterns)

    def fitting(kind: type[Operation]) -> list[Pattern[Any]]:
        return [each for each in listed if issubclass(kind, each.kind)]

    with sharing_analyses() as analyses:
        patterns_for = patterns if callable(patterns) else fitting
        driver = _Driver(patterns_for, remarks, erase_unused, frozen, analyses, listener)
        converged = False
        for _ in count() if max_iterations is None else range(max_iterations):
            changes = driver.changes
            ops = root.walk()[1:]
            if stretch and not top_down:
                ops = [
                    op for at in range(0, len(ops), stretch)[::-1] for op in ops[at : at + stretch]
                ]
            ceiling = _REWRITES_PER_OP * len(ops) + _SPARE_REWRITES
            drained = driver.sweep(ops, top_down, ceiling if max_rewrites is None else max_rewrites)
            if after_sweep is not None:
                after_sweep(root, Builder(root, remarks, driver))
                driver.commit()
            clear_all(analyses)  # An op that no rule asked about may have become simpler too.
            converged = drained and driver.changes == changes
            if driver.changes == changes or (not drained and max_rewrites is None):
                break
    if driver.near_misses:
        for op in root.walk():
            if miss := driver.near_misses.get(op):
                remarks.declined(op, miss)
    return converged


class _Driver(Listener):
    def __init__(
        self,
        patterns_for: PatternsFor,
        remarks: Remarks,
        erase_unused: bool,
        frozen: Container[Operation],
        analyses: Shared,
        listener: Listener,
    ) -> None:
        self._listener = listener
        self.changes = 0
        self.near_misses: dict[Operation, Declined] = {}
        self._patterns_for = patterns_for
        self._frozen = frozen
        self._analyses = analyses.values()
        self._remarks = remarks
        self._erase_unused = erase_unused
        self._by_class: dict[type[Operation], Sequence[Pattern[Any]]] = {}
        self._stack: list[Operation] = []
        self._postponed: deque[Operation] = deque()
        self._is_waiting: dict[Operation, bool] = {}
        """Has a key for each op under the root; no other op may be touched."""
        self._maybe_orphaned: set[Operation] = set()
        self._fresh: dict[Operation, None] = {}
        self._edited: list[Operation] = []
        self._released: list[Value] = []

    def sweep(self, ops: list[Operation], top_down: bool, budget: int) -> bool:
        """Work until the list is empty (True), or `budget` rewrites are made (False)."""
        stack = self._stack = ops[::-1] if top_down else ops
        is_waiting = self._is_waiting = dict.fromkeys(ops, True)
        by_class, frozen = self._by_class, self._frozen
        self.near_misses.clear()
        postponed = self._postponed = deque()
        while stack or postponed:
            op = stack.pop() if stack else postponed.popleft()
            if (block := op.parent) is None or not is_waiting.get(op):
                continue
            is_waiting[op] = False
            results = op.results
            may_be_dead = not (results[0].users if results else op.is_terminator)
            if may_be_dead and self._erase_if_dead(op):
                continue
            patterns = by_class.get(kind := type(op))
            if patterns is None:
                patterns = by_class[kind] = self._patterns_for(kind)
            if not patterns or op in frozen:
                continue
            if block.parent is None or not isinstance(block.parent.parent, FixedRegions):
                if budget <= 0:
                    return False
                budget -= self._apply(op, patterns)
        return True

    def _erase_if_dead(self, op: Operation) -> bool:
        if not ((self._erase_unused or op in self._maybe_orphaned) and is_dead(op)):
            return False
        Builder(op, self._remarks, self).erase(op)
        self.commit()
        self._remarks.count("dead ops erased")
        return True

    def _apply(self, op: Operation, patterns: Sequence[Pattern[Any]]) -> bool:
        build = Builder(op, self._remarks, self)
        if self.near_misses:
            self.near_misses.pop(op, None)
        edited, fresh, released = self._edited, self._fresh, self._released
        for pattern in patterns:
            try:
                outcome = pattern.function(op, build)
            except Exception as error:
                error.add_note(f"while trying '{pattern.name}' on {_describe(op)}")
                raise
            if (outcome is None or outcome is False) and not (edited or fresh or released):
                continue
            if self._settle(op, outcome, build):
                self._remarks.count(pattern.name)
                return True
        return False

    def _settle(self, op: Operation, outcome: Outcome, build: Builder) -> bool:
        """Act on what a pattern returned, and tell whether the IR has changed."""
        if isinstance(outcome, Value) and outcome.producer is op:
            outcome = None  # In a graph region or dead block, `%x = %x + 0` folds to itself.
        if outcome is None or outcome is False or isinstance(outcome, Declined):
            if not self._edited:
                self._take_back()
                if outcome and self._remarks.enabled:
                    self.near_misses.setdefault(op, outcome)
                return False
        elif outcome is True or outcome is op:
            self.modified(op)
        else:
            build.replace(op, outcome)
        self.commit()
        return True

    def _take_back(self) -> None:
        # Erased as dead ops, these would wake the pattern that made them, without end.
        for op in self._fresh:
            op.erase()
        self._fresh.clear()
        self._released.clear()

    def commit(self) -> None:
        """Accept the changes heard of since last time, and wake the ops that they touch."""
        if self._edited or self._fresh:
            self.changes += 1
            for analysis in self._analyses:
                analysis.forget(*self._edited, *self._fresh)
        for value in dict.fromkeys(self._released):
            users = value.users
            if len(users) > _FEW_USERS:
                continue
            # Only the last user matters to a pattern, and waking all would be quadratic.
            if len(users) == 1:
                self._wake(*users)
            if (producer := value.producer) is not None and producer.parent is not None:
                self._maybe_orphaned.add(producer)
                self._wake(producer)
        for op in reversed(self._edited):
            if op.parent is None:
                continue
            if op.is_terminator and (parent := op.parent_op) is not None:
                self._wake(parent)  # Its results may follow from what it is given.
            self._wake(op)
        for op in reversed(self._fresh):
            self._is_waiting.setdefault(op, False)
            self._maybe_orphaned.add(op)
            self._wake(op)
        self._edited.clear()
        self._fresh.clear()
        self._released.clear()

    def _wake(self, op: Operation) -> None:
        if self._is_waiting.get(op) is False:
            self._is_waiting[op] = True
            is_wide = len(op.operands) + len(op.results) > _WIDE
            (self._postponed if is_wide else self._stack).append(op)

    def inserted(self, op: Operation) -> None:
        for new in op.walk():
            # A new op may adopt the body of an old one, which taking it back would destroy.
            if new in self._is_waiting:
                self._edited.append(new)
            else:
                self._fresh[new] = None

    def modified(self, op: Operation) -> None:
        if op not in self._fresh:
            self._edited.append(op)

    def released(self, values: Iterable[Value]) -> None:
        self._released += values

    def replaced(self, op: Operation, values: Sequence[Value]) -> None:
        self._listener.replaced(op, values)

    def erased(self, ops: Sequence[Operation]) -> None:
        for op in ops:
            if op in self._fresh:
                del self._fresh[op]
            else:
                self._edited.append(op)


def _describe(op: Operation) -> str:
    if op.origin is None:
        return f"'{op.name}'"
    source, position = op.origin
    place = source.place(position)
    return f"'{op.name}' at {place.file}:{place.line}:{place.column}"

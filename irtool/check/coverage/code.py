"""Finds the changed code that no input has reached, and the loops that none has repeated."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from irtool.check.coverage.branches import aborts, conditions_of
from irtool.check.coverage.control import Control
from irtool.check.coverage.readings import Instruments, Readings, Test
from irtool.ir.core import Block, Operation, Value
from irtool.ir.interfaces import LoopLike, RegionBranch
from irtool.ir.traits import ConstantLike

OMITTED = "no input that counted"
"""How the reason begins if all runs agreed, but some code was not covered."""


class Omission(NamedTuple):
    """Something that no input has done, and that one might."""

    side: int
    decider: Operation
    """The branch or loop that has not gone the needed way."""
    unreached: Operation | None
    """A changed op behind it. With None, it is a loop that never repeated."""

    def __str__(self) -> str:
        op = self.unreached or self.decider
        place = op.error("").diagnostic.place
        where = f" (at {place.file}:{place.line}:{place.column})" if place else ""
        what = f"'{op.name}' of the {('original', 'new version')[self.side]}{where}"
        if self.unreached:
            return f"{OMITTED} reached the changed {what}"
        return f"{OMITTED} took a second trip through the {what}"


class CodeCoverage:
    def __init__(self, controls: Sequence[Control]) -> None:
        self.controls = controls
        self.instruments = Instruments([op for control in controls for op in control.ops])
        self.signs: Counter[tuple[Test, int]] = Counter()
        """How many inputs gave each test a gap of each sign."""
        self._entered: tuple[set[Block], set[Block]] = set(), set()
        self._repeated: set[Operation] = set()
        self._omissions: list[Omission] | None = None

    def add(self, entered: Iterable[set[Block]], readings: Readings) -> bool:
        """Returns whether the input did something new."""
        self.signs.update(readings.signs)
        is_new = False
        for known, seen in zip(self._entered, entered, strict=True):
            is_new |= not seen <= known
            known |= seen
        is_new |= not readings.repeated <= self._repeated
        self._repeated |= readings.repeated
        self._omissions = None if is_new else self._omissions
        return is_new

    @property
    def omissions(self) -> list[Omission]:
        if self._omissions is None:
            self._omissions = [*self._unreached(0), *self._unreached(1), *self._unrepeated()]
        return self._omissions

    def _unreached(self, side: int) -> Iterator[Omission]:
        control, entered = self.controls[side], self._entered[side]
        for op in control.written:
            if op.parent not in entered:
                continue
            regions = op.regions if isinstance(op, RegionBranch) else ()
            ways = [*op.successors, *(region.entry for region in regions if region.blocks)]
            skipped = [block for block in ways if block not in entered]
            if not skipped or self._has_no_other_way(control, op):
                continue
            behind = self._ops_behind(side, skipped)
            if changed := next((each for each in behind if self._is_changed(side, each)), None):
                yield Omission(side, op, changed)

    def _has_no_other_way(self, control: Control, op: Operation) -> bool:
        if control.slice(op).is_fixed or control.outcomes.stops_within(op, 0):
            return True
        # A switch has no other way once it has taken a case for each value of its condition.
        conditions = conditions_of(op)
        is_switch = op in self.instruments.readers and not isinstance(op, LoopLike)
        span = control.outcomes.span(conditions[0]) if is_switch and len(conditions) == 1 else None
        taken = sum(test.op is op and not sign for test, sign in self.signs)
        return span is not None and taken > span.high - span.low

    def _ops_behind(self, side: int, blocks: list[Block]) -> Iterator[Operation]:
        seen = set(self._entered[side])
        for block in blocks:
            if block in seen or aborts(block):
                continue
            seen.add(block)
            blocks += block.successors
            for op in block:
                regions = [*op.regions, *self.controls[side].callees(op)]
                blocks += [region.entry for region in regions if region.blocks]
                if not isinstance(op, ConstantLike) and (op.operands or not op.is_terminator):
                    yield op

    def _is_changed(self, side: int, op: Operation) -> bool:
        """Whether the other version has no op like it that was skipped too."""
        twins = self._alike[self._numbers[op]]
        return not any(s != side and each.parent not in self._entered[s] for s, each in twins)

    @cached_property
    def _numbers(self) -> dict[Operation, int]:
        """Two ops get one number if they do the same to values that are computed alike."""
        numbers: dict[Operation, int] = {}
        table: dict[Hashable, int] = {}

        def name(value: Value) -> Hashable:
            if value.producer:
                return numbers.get(value.producer), value.index
            owner = value.block and value.block.parent_op
            return owner and (owner.name, len(list(owner.ancestors()))), value.index, value.type

        for control in self.controls:
            for op in control.written:
                targets = [tuple(each.name for each in block) for block in op.successors]
                head = op.name, frozenset(op.attrs.items()), op.result_types, *targets
                numbers[op] = table.setdefault((head, *map(name, op.operands)), len(table))
        return numbers

    @cached_property
    def _alike(self) -> dict[int, list[tuple[int, Operation]]]:
        alike: dict[int, list[tuple[int, Operation]]] = {}
        for side, control in enumerate(self.controls):
            for op in control.written:
                alike.setdefault(self._numbers[op], []).append((side, op))
        return alike

    def _unrepeated(self) -> Iterator[Omission]:
        loops = set(self.instruments.loops.values()) - self._repeated
        for side, control in enumerate(self.controls):
            for loop in control.written:
                if loop not in loops or loop.parent not in self._entered[side]:
                    continue
                deciders = control.deciders_of(loop)
                if not (
                    all(control.slice(op).is_fixed for op in deciders)
                    or (loop in deciders and control.slice(loop).is_fixed)
                    or control.outcomes.stops_within(loop, 1)
                    or control.outcomes.stops_within(loop, 0)
                    or any(aborts(region.entry) for region in loop.regions if region.blocks)
                ):
                    yield Omission(side, loop, None)

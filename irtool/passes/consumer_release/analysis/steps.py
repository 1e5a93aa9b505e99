"""A kernel as the steps of its protocol: who waits, reads, writes and signals, in which task."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from irtool.dialects import scf
from irtool.ir.core import Operation, Region, Value
from irtool.ir.types import I1
from irtool.ir.unknown import UNKNOWN_TYPE
from irtool.passes.consumer_release.analysis.flow import Aliases, is_opaque
from irtool.passes.consumer_release.analysis.ops import (
    Meaning,
    Queue,
    Role,
    arrival_count,
    attribute_numbers,
    follows_mma,
    is_async,
    is_mma,
    meaning_of,
    role_of,
    signals_of,
)


class Task(NamedTuple):
    """A group of warps: a region of its own, or before that a list of numbers on each op."""

    region: Region | tuple[Value, bool] | None
    """For an `scf.if` on the task's number, its condition and whether this is the first branch."""
    numbers: frozenset[int] = frozenset()

    def meets(self, other: Task) -> bool:
        """Whether some warps may belong to both."""
        if self.region is None or other.region is None:
            return not (self.numbers and other.numbers) or bool(self.numbers & other.numbers)
        return self.region == other.region


EVERYONE = Task(None)


class Action(Enum):
    ACQUIRE = auto()
    COMMIT = auto()
    WAIT = auto()
    RELEASE = auto()
    BARRIER_WAIT = auto()
    ARRIVE = auto()
    READ = auto()
    WRITE = auto()
    UNKNOWN = auto()
    """By an op that is not in the table."""


ACQUIRES = (Action.ACQUIRE, Action.BARRIER_WAIT)
COMMITS = (Action.COMMIT, Action.ARRIVE)
WAITS = (Action.WAIT, Action.BARRIER_WAIT)
RELEASES = (Action.RELEASE, Action.ARRIVE)
READS = (Action.READ, Action.UNKNOWN)


class Step(NamedTuple):
    op: Operation
    action: Action
    task: Task
    root: Value
    value: Value
    """What the op names: a slot of `root`, or all of it."""
    slot: Value | None = None
    """The slot, for a token."""
    predicates: tuple[Value, ...] = ()
    """It is skipped unless all hold."""
    queue: Queue | None = None
    """Where a read goes on after its op; what a signal waits for before it takes effect."""


class Kernel:
    def __init__(self, op: Operation) -> None:
        self.op = op
        self.flow = flow = Aliases(op)
        self.position = {inner: place for place, inner in enumerate(flow.ops)}
        self.expected_arrivals: dict[Value, int | None] = {}
        """By barrier."""
        self._task_ids: set[Value] = set()
        self.queued: list[Operation] = []
        """The ops that join a queue, or wait for one."""
        for inner in flow.ops:
            self._survey(inner)
        self.steps = [step for inner in flow.ops for step in self._steps_of(inner)]
        self._steps_on: dict[Value, list[Step]] = defaultdict(list)
        self.steps_by: dict[Operation, list[Step]] = defaultdict(list)
        for step in self.steps:
            self._steps_on[step.root].append(step)
            self.steps_by[step.op].append(step)

    def steps_on(self, root: Value, actions: Sequence[Action]) -> list[Step]:
        return [step for step in self._steps_on[root] if step.action in actions]

    def task_of(self, op: Operation) -> Task:
        numbers: list[int] = []
        for inner in (op, *op.ancestors()):
            region = inner.parent.parent if inner.parent else None
            if region is None or (owner := region.parent) is None or inner is self.op:
                break
            if role_of(owner) is Role.TASKS:
                return Task(region)
            if isinstance(owner, scf.If) and owner.condition in self._task_ids:
                return Task((self.flow.first_twin(owner.condition), region is owner.then_region))
            for name in ("async_task_id", "ttg.partition"):
                numbers = numbers or attribute_numbers(inner, name)
        return Task(None, frozenset(numbers))

    def _survey(self, op: Operation) -> None:
        meaning = meaning_of(op)
        if meaning is None:
            if op.name.startswith("arith.") and not self._task_ids.isdisjoint(op.operands):
                self._task_ids.update(op.results)
        elif meaning.role is Role.TASK_ID:
            self._task_ids.update(op.results)
        elif meaning.role in (Role.INITIALIZE, Role.BARRIER_WAIT, Role.ARRIVE) and op.operands:
            for root in self.flow.roots(op.operands[0]):
                count = arrival_count(op) if meaning.role is Role.INITIALIZE else None
                self.expected_arrivals[root] = self.expected_arrivals.get(root) or count
        elif meaning.queue in ("dot", "store"):
            self.queued.append(op)

    def _steps_of(self, op: Operation) -> Iterator[Step]:
        if not any(map(self.flow.roots, op.operands)):
            return
        meaning = meaning_of(op)
        if meaning is None:
            if is_opaque(op):
                for value in dict.fromkeys(op.operands):
                    yield from self._on(op, Action.UNKNOWN, value)
        elif meaning.role is Role.ACCESS:
            yield from self._accesses(op, meaning)
        elif meaning.role.name in Action.__members__:
            yield from self._synchronisation(op, meaning)

    def _on(
        self,
        op: Operation,
        action: Action,
        value: Value,
        slot: Value | None = None,
        predicates: tuple[Value, ...] = (),
        queue: Queue | None = None,
    ) -> Iterator[Step]:
        for root in self.flow.roots(value):
            yield Step(op, action, self.task_of(op), root, value, slot, predicates, queue)

    def _synchronisation(self, op: Operation, meaning: Meaning) -> Iterator[Step]:
        action = Action[meaning.role.name]
        subject, *others = op.operands
        if meaning.is_aref:
            if action is Action.WAIT and op.results:
                subject = op.results[-1]
            elif action is Action.RELEASE and set(self.flow.roots(op.operands[-1])):
                subject = op.operands[-1]
            yield from self._on(op, action, subject, queue="mma" if follows_mma(op) else None)
        elif action in (Action.BARRIER_WAIT, Action.ARRIVE):
            predicate = self._predicate(others[1:] if action is Action.BARRIER_WAIT else others)
            yield from self._on(op, action, subject, None, predicate, meaning.queue)
        else:
            yield from self._on(op, action, subject, next(iter(others), None))

    def _predicate(self, operands: Sequence[Value]) -> tuple[Value, ...]:
        """The first of `operands`, if it can be one."""
        booleans = (value for value in operands[:1] if value.type in (I1, UNKNOWN_TYPE))
        return tuple(value for value in booleans if not self.flow.roots(value))

    def _accesses(self, op: Operation, meaning: Meaning) -> Iterator[Step]:
        operands = op.operands
        barriers = [
            place
            for place, value in enumerate(operands)
            if any(root in self.expected_arrivals for root in self.flow.roots(value))
        ]
        predicate = self._predicate(operands[min(barriers, default=0) - 1 :]) if is_mma(op) else ()
        # Older MMAs have no flag, and are asynchronous just when they signal a barrier.
        queue = meaning.queue if is_async(op, meaning) or barriers else None
        for place, value in enumerate(operands):
            if meaning.writes in ("all", place) and place not in barriers:
                yield from self._on(op, Action.WRITE, value, queue=queue)
            elif place not in barriers:
                yield from self._on(op, Action.READ, value, None, predicate, queue)
        # The generic form lists all barriers and then their predicates; the custom form alternates.
        are_adjacent = len(barriers) > 1 and barriers[1] == barriers[0] + 1
        for place in barriers:
            if meaning.queue == "mma":
                condition = self._predicate(
                    operands[place + (len(barriers) if are_adjacent else 1) :]
                )
                both = predicate + condition
                yield from self._on(op, Action.ARRIVE, operands[place], None, both, "mma")
            else:
                yield from self._on(op, Action.COMMIT, operands[place])


def kernels_in(root: Operation) -> list[Operation]:
    """The functions that may hold a release, or `root` for one that is outside any."""
    found: dict[Operation, None] = {}
    for op in root.walk():
        meaning = meaning_of(op)
        if (
            signals_of(op)
            or role_of(op) in (Role.RELEASE, Role.ARRIVE)
            or (meaning and meaning.queue == "mma")
        ):
            around = (a for a in op.ancestors() if a is root or a.name.endswith(".func"))
            found[next(around, root)] = None
    return list(found)

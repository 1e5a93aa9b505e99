"""A kernel as the steps of its protocol: who waits, reads, writes and signals, in which task."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from irtool.dialects import nvws, scf, ttng
from irtool.dialects.ttg.protocol import (
    Access,
    Action,
    Participant,
    Queue,
    Retires,
    RunsTasks,
    Signal,
    TaskId,
)
from irtool.dialects.ttng.barriers import OnBarrier
from irtool.ir.core import Operation, Region, Value
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import I1
from irtool.passes.consumer_release.analysis.flow import Aliases
from irtool.passes.consumer_release.analysis.ops import (
    attribute_numbers,
    is_opaque,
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
        self.queued: list[Access | Retires] = []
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
            if isinstance(owner, RunsTasks):
                return Task(region)
            if isinstance(owner, scf.If) and owner.condition in self._task_ids:
                return Task((self.flow.first_twin(owner.condition), region is owner.then_region))
            for name in ("async_task_id", "ttg.partition"):
                numbers = numbers or attribute_numbers(inner, name)
        return Task(None, frozenset(numbers))

    def _survey(self, op: Operation) -> None:
        is_derived = op.name.startswith("arith.") and not self._task_ids.isdisjoint(op.operands)
        if is_derived or isinstance(op, TaskId):
            self._task_ids.update(op.results)
        elif isinstance(op, OnBarrier) and isinstance(op, Signal | ttng.InitBarrier):
            count = op.count if isinstance(op, ttng.InitBarrier) else None
            for root in self.flow.roots(op.operands[0]):
                self.expected_arrivals[root] = self.expected_arrivals.get(root) or count
        elif isinstance(op, Access | Retires) and op.queue in ("dot", "store"):
            self.queued.append(op)

    def _steps_of(self, op: Operation) -> Iterator[Step]:
        if isinstance(op, Access):
            yield from self._accesses(op)
        elif isinstance(op, Signal):
            yield from self._synchronisation(op)
        elif is_opaque(op):
            for value in dict.fromkeys(op.operands):
                yield from self._on(op, Action.UNKNOWN, value)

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

    def _synchronisation(self, op: Signal) -> Iterator[Step]:
        subject = op.operands[0]
        if isinstance(op, nvws.ArefGetEnter) and op.results:
            subject = op.results[-1]
        elif isinstance(op, nvws.ArefGetExit) and op.token and self.flow.roots(op.token):
            subject = op.token
        yield from self._on(op, op.action, subject, op.given("slot"), _predicates(op), op.follows)

    def _accesses(self, op: Access) -> Iterator[Step]:
        queue = op.queue if op.is_async else None
        for kind, value in op.accesses:
            assert value is not None
            if kind == "write":
                yield from self._on(op, Action.WRITE, value, queue=queue)
            else:
                yield from self._on(op, Action.READ, value, None, _predicates(op), queue)
        for barrier, condition in op.signals:
            if op.queue == "mma":
                yield from self._on(
                    op, Action.ARRIVE, barrier, None, _predicates(op, condition), "mma"
                )
            else:
                yield from self._on(op, Action.COMMIT, barrier)


def _predicates(op: Participant, *others: Value | None) -> tuple[Value, ...]:
    return tuple(value for value in (op.given("pred"), *others) if value and value.type is I1)


def kernels_in(root: Operation) -> list[Operation]:
    """The functions that may hold a release, or `root` for one that is outside any."""
    found: dict[Operation, None] = {}
    for op in root.walk():
        if signals_of(op) or (isinstance(op, Access) and op.queue == "mma"):
            around = (a for a in op.ancestors() if a is root or isinstance(a, FunctionLike))
            found[next(around, root)] = None
    return list(found)

"""Checks that a consumer holds each slot for as long as it reads it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from irtool.dialects import ttng
from irtool.dialects.ttg.protocol import (
    Access,
    Action,
    Queue,
    Retires,
    Signal,
)
from irtool.ir.core import Operation, Value
from irtool.passes.consumer_release.analysis.facts import SOMEWHERE, Facts, operands_of
from irtool.passes.consumer_release.analysis.links import Link
from irtool.passes.consumer_release.analysis.ops import (
    is_opaque,
)
from irtool.passes.consumer_release.analysis.paths import Paths, Unchecked
from irtool.passes.consumer_release.analysis.producers import numbering_of, starts_with_consumer
from irtool.passes.consumer_release.analysis.repeats import Repeats, Request
from irtool.passes.consumer_release.analysis.steps import (
    EVERYONE,
    READS,
    RELEASES,
    WAITS,
    Kernel,
    Step,
)

_OLDEST = 16


class Race(NamedTuple):
    release: Operation
    read: Step
    is_in_flight: bool
    """The reader began before the release, and nothing has waited for its end."""


class _Flight(NamedTuple):
    read: Step
    age: int = 0
    """How many joined its queue after it."""
    signals: frozenset[tuple[Value, int]] = frozenset()
    """The barrier slots that are signalled once it has ended."""


class _Mark(NamedTuple):
    """One way in which a slot may stand. There is a mark without a flight beside each with one."""

    slot: int
    credit: int = 0
    """How many more releases hand the slot over. Negative if a release came before its wait."""
    release: Operation | None = None
    flight: _Flight | None = None
    wait: Step | None = None
    """The last one for this slot, while another could ask for the same phase."""


class Holding:
    """Follows one link through its consumer."""

    def __init__(self, kernel: Kernel, link: Link, writes: Sequence[Step]) -> None:
        self._kernel = kernel
        self._link = link
        self._is_aref = link.buffer is link.empty
        self._numbering = {} if self._is_aref else numbering_of(kernel, link, writes)
        self._races: dict[Race, None] = {}
        self._doubt: Unchecked | None = None
        self._reads = self._own(link.buffer, READS)
        if self._is_aref:
            # An MMA reads what it adds to.
            sums = [
                step
                for step in self._own(link.buffer, [Action.WRITE])
                if isinstance(step.op, ttng.AnyMma)
            ]
            self._reads += [step._replace(action=Action.READ) for step in sums]
        self._waits = self._own(link.full, WAITS) if link.full else []
        self._repeats = Repeats(kernel, [] if self._is_aref else self._waits)
        releases = kernel.steps_on(link.empty, RELEASES)
        self._releases = [step for step in releases if step.task == link.consumer]
        self._regains = dict.fromkeys([*self._waits, *self._takeovers()])
        self._credit = self._releases_per_turn()
        self._steps: dict[Operation, list[Step]] = defaultdict(list)

    def races(self) -> list[Race]:
        """Raises `Unchecked` unless it finds a race or rules all out."""
        kernel, link = self._kernel, self._link
        if not self._waits:
            raise Unchecked("its task never waits for the buffer to be filled")
        for step in (*self._waits, *self._releases):
            for around in step.op.ancestors():
                if around in kernel.position and is_opaque(around):
                    raise Unchecked(f"it is not known how '{around.name}' runs its regions", around)
        queues = {read.queue for read in self._reads}
        steps = [*self._reads, *self._regains, *self._releases]
        if "mma" in queues:
            steps += self._mma_barriers()
        for step in dict.fromkeys(steps):
            self._steps[step.op].append(step)
        uses = operands_of(steps)
        uses.update((end, []) for end in self._repeats.renewed_by)
        for op in kernel.queued:
            if op.queue in queues and kernel.task_of(op).meets(link.consumer):
                uses.setdefault(op, [])
        slots = range(0 if self._is_aref else kernel.flow.depth(link.empty))
        roots = dict.fromkeys(step.root for step in steps)
        Paths(kernel, uses, roots, self._after).follow(map(_Mark, slots))
        if self._races and starts_with_consumer(kernel, link):
            self._races.clear()
            marks = [_Mark(slot, self._credit) for slot in slots]
            Paths(kernel, uses, roots, self._after).follow(marks)
        if self._doubt is not None and not self._races:
            raise self._doubt
        position = kernel.position
        return sorted(self._races, key=lambda r: (position[r.read.op], r.is_in_flight))

    def _own(self, root: Value, actions: Sequence[Action]) -> list[Step]:
        steps = self._kernel.steps_on(root, actions)
        return [step for step in steps if step.task.meets(self._link.consumer)]

    def _mma_barriers(self) -> list[Step]:
        """The signals that follow MMAs, and the waits by which the task itself hears of them."""
        own = [step for step in self._kernel.steps if step.task.meets(self._link.consumer)]
        signals = [step for step in own if step.action is Action.ARRIVE and step.queue == "mma"]
        waits = [s for s in own if s.action in WAITS and any(s.root is x.root for x in signals)]
        return waits + [step for step in signals if any(step.root is wait.root for wait in waits)]

    def _takeovers(self) -> list[Step]:
        """The waits by which the code after the tasks takes a slot over from this consumer."""
        if self._link.consumer.region is None:
            return []
        position = self._kernel.position
        end = max(position[release.op] for release in self._releases)
        waits = self._kernel.steps_on(self._link.empty, [Action.BARRIER_WAIT])
        return [wait for wait in waits if wait.task == EVERYONE and position[wait.op] > end]

    def _releases_per_turn(self) -> int:
        """More than one if the barrier expects several arrivals from this one task."""
        arrives = self._kernel.steps_on(self._link.empty, [Action.ARRIVE])
        tasks = {step.task for step in arrives} - {EVERYONE}
        counts = {s.op.arrivals if isinstance(s.op, Signal) else None for s in arrives}
        expected = self._kernel.expected_arrivals.get(self._link.empty)
        if not expected or len(counts) != 1 or not (count := counts.pop()):
            return 1
        in_one_block = Counter(step.op.parent for step in self._releases)
        return max(1, min(expected // count // max(len(tasks), 1), *in_one_block.values()))

    def _after(self, op: Operation, facts: Facts, marks: frozenset[_Mark]) -> frozenset[_Mark]:
        acts = [(step, facts.slots(step)) for step in self._steps[op]]
        if isinstance(op, Access) and op.queue in ("dot", "store"):
            marks = frozenset(_aged(mark, op.queue) for mark in marks)
            if not op.is_async:
                marks = _retired(marks, op.queue, 0)
        elif isinstance(op, Retires):
            marks = _waited_for(op, marks)
        elif renewed := self._repeats.renewed_by.get(op):
            marks = frozenset(
                mark._replace(wait=None) if self._asked(mark) in renewed else mark for mark in marks
            )
        for step, slots in acts:
            if slots:
                marks = frozenset(new for slot in slots for new in self._act(step, slot, marks))
        return marks

    def _act(self, step: Step, slot: int, marks: frozenset[_Mark]) -> Iterator[_Mark]:
        link = self._link
        if slot == SOMEWHERE and (step.action not in READS or any(m.release for m in marks)):
            self._doubt = Unchecked(f"it is not known which slot '{step.op.name}' uses", step.op)
        is_own = self._is_aref or step.root is link.empty
        own_slot = slot if is_own else self._numbering.get((step.root, slot))
        if self._is_aref and step.action is Action.WAIT:
            yield from (mark for mark in marks if mark.slot != slot)
            yield _Mark(slot, 1)
            return
        for mark in marks:
            if mark.flight and mark.flight.read.queue == "mma":
                signals = mark.flight.signals
                if step.action in WAITS and (step.root, slot) in signals:
                    continue
                if step.action is Action.ARRIVE and step.queue == "mma":
                    flight = mark.flight._replace(signals=signals | {(step.root, slot)})
                    mark = mark._replace(flight=flight)
            if step.action in READS and (mark.slot == own_slot or slot == SOMEWHERE):
                yield from self._read(step, mark, is_certain=slot != SOMEWHERE)
            elif mark.slot == own_slot and step in self._regains:
                yield self._regain(step, mark)
            elif mark.slot == own_slot and step.action in RELEASES and step.root is link.empty:
                yield from self._release(step, mark)
            else:
                yield mark

    def _asked(self, mark: _Mark) -> Request | None:
        return self._repeats.requests.get(mark.wait) if mark.wait else None

    def _regain(self, wait: Step, mark: _Mark) -> _Mark:
        asked = self._asked(mark)
        if asked is not None and asked == self._repeats.requests.get(wait):
            if mark.wait != wait or mark.release is None:
                return mark
            reason = (
                "the wait for its slot has the same phase in every iteration, so it may not block"
            )
            self._doubt = Unchecked(reason, wait.op)
        credit = min(mark.credit + self._credit, self._credit)
        return mark._replace(credit=credit, release=None if credit > 0 else mark.release, wait=wait)

    def _read(self, read: Step, mark: _Mark, is_certain: bool) -> Iterator[_Mark]:
        if is_certain and mark.release is None and mark.credit == 0:
            mark = mark._replace(credit=self._credit)  # The consumer has the first turn.
        yield mark
        if mark.release is not None and is_certain:
            self._races[Race(mark.release, read, False)] = None
        if read.queue is not None and mark.flight is None:
            yield mark._replace(flight=_Flight(read))

    def _release(self, release: Step, mark: _Mark) -> Iterator[_Mark]:
        credit = max(mark.credit - 1, -self._credit)
        flight = mark.flight
        if flight is not None and flight.read.queue == release.queue:
            return
        if credit > 0:
            yield mark._replace(credit=credit)
        elif flight is None:
            yield mark._replace(credit=credit, release=release.op)
        else:
            self._races[Race(release.op, flight.read, True)] = None


def _aged(mark: _Mark, queue: Queue | None) -> _Mark:
    if mark.flight is None or mark.flight.read.queue != queue:
        return mark
    return mark._replace(flight=mark.flight._replace(age=min(mark.flight.age + 1, _OLDEST)))


def _waited_for(wait: Retires, marks: frozenset[_Mark]) -> frozenset[_Mark]:
    if wait.left_pending is not None:
        return _retired(marks, wait.queue, wait.left_pending)
    issuer = wait.operands[0].producer
    return frozenset(m for m in marks if not m.flight or m.flight.read.op is not issuer)


def _retired(marks: frozenset[_Mark], queue: Queue | None, pendings: int) -> frozenset[_Mark]:
    return frozenset(
        mark
        for mark in marks
        if mark.flight is None or mark.flight.read.queue != queue or mark.flight.age < pendings
    )

"""Barriers in shared memory.

A wait names a phase only by its parity. It is taken to end at the earliest phase that fits what
its task has seen, so that it orders no more in this run than it would in any other.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from irtool.dialects import ttng
from irtool.interp.dialects.ttg.memory import buffer_of, holds
from irtool.interp.dialects.ttg.state import module_number, program_of
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.races.tasks import Clock, Task, Tasks, merged
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data
from irtool.interp.values.memory import Buffer
from irtool.ir.core import Operation, Value


class _Event(NamedTuple):
    task: Task
    time: int
    op: Operation | None


class _Phase:
    def __init__(self, arrivals: int) -> None:
        self.arrivals = arrivals
        """How many arrivals are still to come."""
        self.bytes = 0
        self.clock: Clock = {}
        self.events: list[_Event] = []
        """What it waits for. It has ended for a task that has seen all of that."""
        self.work: list[Task] = []
        self.waits: list[_Event] = []
        """The waits for the previous phase that are not yet ordered before the end of this one."""


class Barrier:
    def __init__(self, tasks: Tasks, count: int, hazards: list[Undefined]) -> None:
        self._hazards = hazards
        self._tasks = tasks
        self._count = count
        self._phases = [_Phase(count)]

    def signal(self, arrivals: int = 0, bytes: int = 0, after: Iterable[Task | None] = ()) -> None:
        """Arrive, and expect (or if negative, deliver) bytes, once the work `after` has ended."""
        tasks, phase = self._tasks, self._phases[-1]
        if arrivals > phase.arrivals:
            raise Undefined(f"arrives {arrivals} times, but its barrier expects {phase.arrivals}")
        work = [task for task in after if task]
        phase.work += work
        phase.events += [_Event(task, task.start_time + 1, tasks.op) for task in work]
        phase.events.append(_Event(tasks.current, tasks.time, tasks.op))
        phase.clock = merged(phase.clock, tasks.release())
        phase.waits = [wait for wait in phase.waits if not tasks.has_seen(wait.task, wait.time)]
        phase.arrivals -= arrivals
        phase.bytes += bytes
        if not phase.arrivals and not phase.bytes:
            if phase.waits:
                what = "may end a phase before a wait has seen the previous one end"
                self._warn(what, phase.waits[0], "may then wait for ever")
            self._phases.append(_Phase(self._count))

    def phase_for(self, parity: int) -> int:
        """The first phase during which a wait of the current task for `parity` is over."""
        number = len(self._phases) - 1
        while number and not self._has_ended(self._phases[number - 1]):
            number -= 1
        return number + (number % 2 == parity)

    def _has_ended(self, phase: _Phase) -> bool:
        return all(self._tasks.has_seen(task, time) for task, time, _ in phase.events)

    def has_reached(self, number: int) -> bool:
        return number < len(self._phases)

    def observe(self, number: int) -> None:
        tasks, phases = self._tasks, self._phases
        if self.has_reached(number + 1):
            what = "may miss its phase, and then wait for ever"
            self._warn(what, phases[number].events[-1], "can end the next phase first")
        if number:
            tasks.acquire(phases[number - 1].clock)
            for task in phases[number - 1].work:
                tasks.join(task)
        phases[number].waits.append(_Event(tasks.current, tasks.time, tasks.op))

    def _warn(self, what: str, other: _Event, what_other: str) -> None:
        if not self._hazards and self._tasks.op and other.op:
            fault = Undefined(what).note(f"'{other.op.name}' {what_other}", other.op.origin)
            fault.blame(self._tasks.op)
            self._hazards.append(fault)


def _place(buffer: Buffer) -> object:
    return buffer.allocation, buffer.first_byte


def barrier_of(m: Machine, value: Value) -> Barrier:
    buffer = buffer_of(m, value)
    # To the race detector, a barrier is written when it is set up, and read by each use.
    buffer.read()
    if not isinstance(barrier := program_of(m).barriers.get(_place(buffer)), Barrier):
        raise Undefined("uses a barrier that is not initialized")
    return barrier


@semantics(ttng.InitBarrier, ttng.InvalBarrier)
def _set_up(m: Machine, op: ttng.InitBarrier | ttng.InvalBarrier) -> None:
    buffer = buffer_of(m, op.barrier)
    if module_number(op, "num-ctas", 1) != 1:
        raise Unsupported("needs a cluster of several programs")
    buffer.write(Data.blank(buffer.shape, buffer.dtype))
    program = program_of(m)
    program.barriers.pop(_place(buffer), None)
    if isinstance(op, ttng.InitBarrier):
        program.barriers[_place(buffer)] = Barrier(m.tasks, op.count, program.hazards)


@semantics(ttng.WaitBarrier)
def _wait(m: Machine, op: ttng.WaitBarrier) -> None:
    if holds(m, op.pred):
        barrier = barrier_of(m, op.barrier)
        number = barrier.phase_for(m.number(op.phase, "its phase") % 2)
        program_of(m).turns.block_until(lambda: barrier.has_reached(number), op)
        barrier.observe(number)


@semantics(ttng.BarrierExpect)
def _expect(m: Machine, op: ttng.BarrierExpect) -> None:
    if holds(m, op.pred):
        barrier_of(m, op.barrier).signal(1, op.size)


@semantics(ttng.ArriveBarrier)
def _arrive(m: Machine, op: ttng.ArriveBarrier) -> None:
    if holds(m, op.pred):
        barrier_of(m, op.barrier).signal(op.count)


def _threads(m: Machine, op: Operation) -> int:
    warps = program_of(m).warps.get(m.tasks.current) or module_number(op, "num-warps", 4)
    return warps * module_number(op, "threads-per-warp", 32)


@semantics(ttng.MbarrierArrive)
def _arrive_all(m: Machine, op: ttng.MbarrierArrive) -> None:
    if op.remote_program or op.size:
        raise Unsupported("arrives in another program, or expects bytes")
    if holds(m, op.pred):
        copies = [*program_of(m).queue("copy").pending] if op.tracks_copies else []
        barrier_of(m, op.barrier).signal(_threads(m, op), after=copies)


@semantics(ttng.AsyncCopyMbarrierArrive)
def _arrive_after_copies(m: Machine, op: ttng.AsyncCopyMbarrierArrive) -> None:
    arrivals = _threads(m, op) if op.no_increment else 0
    barrier_of(m, op.barrier).signal(arrivals, after=program_of(m).queue("copy").pending)

"""Work that may run at the same time, and the happens-before order between its parts.

The interpreter does one thing at a time, and asynchronous work at once. Each access to memory
belongs to the current task, and races with earlier ones that are not ordered before that task.

# Data races

The iterations of `scf.parallel`, `scf.forall` and `affine.parallel` run one after another, and so
do Triton programs and Snitch cores. It is still a race if two of them touch the same element and
at least one writes it. This also holds for the slices that an `scf.forall` inserts.

There is no race if a barrier, a fence or atomics order the two accesses, or if both write the same
value.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from irtool.ir.core import Operation

Clock = Mapping["Task | None", int]
"""Up to what time each task's work is known to be done. `None` stands for all tasks."""

_MAX_CLOCK = 512
T = TypeVar("T")


class _Join:
    """Which task first waited for some others, and when."""

    __slots__ = ("task", "time")

    def __init__(self) -> None:
        self.task: Task | None = None
        self.time = 0


class Task:
    """An iteration, a program, a core, a partition, or an asynchronous operation."""

    __slots__ = ("clock", "join", "kind", "number", "parent", "start", "start_time")

    def __init__(self, kind: str, number: object, clock: Clock, join: _Join) -> None:
        self.kind = kind
        self.number = number
        self.clock = clock
        self.join = join
        self.start: Operation | None = None
        """The op that started an asynchronous operation."""
        self.parent: Task | None = None
        self.start_time = 0

    def __str__(self) -> str:
        if self.start:
            return f"a {self.kind}"
        number = self.number
        if isinstance(number, tuple) and len(number) == 1:
            (number,) = number
        return self.kind if number is None else f"{self.kind} {number}"


class Atomic(NamedTuple):
    acquires: bool
    releases: bool


def merged(one: Clock, other: Clock) -> Clock:
    if len(one) < len(other):
        one, other = other, one
    if one is other or not (later := {k: t for k, t in other.items() if one.get(k, -1) < t}):
        return one
    clock = {**one, **later}
    if len(clock) > _MAX_CLOCK:
        # This keeps long chains of atomics linear. It can only hide a race with a distant past.
        floor = max(sorted(clock.values())[len(clock) // 2], clock.get(None, 0))
        clock = {task: time for task, time in clock.items() if time > floor} | {None: floor}
    return clock


class Tasks:
    """The tasks of one run."""

    def __init__(self) -> None:
        self.current = Task("the main task", None, {}, _Join())
        """A scheduler sets this when it switches tasks."""
        self.op: Operation | None = None
        """The running op, which the machine keeps up to date."""
        self.unjoined = 0
        """While this is 0, nothing can race, and accesses are not recorded."""
        self.atomicity: Atomic | None = None
        self.time = 1

    def has_seen(self, task: Task, time: int) -> bool:
        """Whether what `task` did at `time` happens before what the current task does next."""
        current = self.current
        clock = current.clock
        floor = clock.get(None, 0)
        while task is not current and time > floor and time > clock.get(task, 0):
            if (joiner := task.join.task) is None:
                return False
            task, time = joiner, task.join.time
        return True

    def release(self) -> Clock:
        """All that the current task has done or seen. A barrier keeps these, `merged`."""
        self.time += 1
        return {**self.current.clock, self.current: self.time - 1}

    def acquire(self, clock: Clock) -> None:
        self.current.clock = merged(self.current.clock, clock)

    def fork(self, kind: str, number: object = None) -> Task:
        """A task that comes after all that the current one has done so far."""
        self.unjoined += 1
        return Task(kind, number, self.release(), _Join())

    def join(self, task: Task) -> None:
        """Wait for a task that does nothing more. Several tasks may wait for the same one."""
        if task.join.task is None:
            self._end(task.join, task.clock)
        elif not self.has_seen(task, task.join.time):
            self.acquire({**task.clock, task: task.join.time})

    def _end(self, join: _Join, clock: Clock) -> None:
        join.task, join.time = self.current, self.time
        self.unjoined -= 1
        if self.unjoined:
            self.acquire(clock)
        else:
            self.current.clock = {None: self.time}
            self.time += 1

    @contextmanager
    def running(self, task: Task) -> Iterator[None]:
        outer, self.current = self.current, task
        try:
            yield
        finally:
            self.current = outer

    def concurrently(self, kind: str, numbers: Iterable[T]) -> Iterator[T]:
        """Each iteration of a loop over this is a task. All of them are joined at its end."""
        outer, join = self.current, _Join()
        start = end = self.release()
        self.unjoined += 1
        for number in numbers:
            task = self.current = Task(kind, number, start, join)
            yield number
            end = merged(end, task.clock)
        self.current = outer
        self._end(join, end)

    @contextmanager
    def asynchronously(self, kind: str) -> Iterator[Task]:
        """What is done within this is asynchronous work of the running op, until it is joined."""
        time, task = self.time, self.fork(kind)
        task.start, task.parent, task.start_time = self.op, self.current, time
        with self.running(task):
            yield task

    @contextmanager
    def atomically(self, *, acquires: bool = True, releases: bool = True) -> Iterator[None]:
        """Accesses within this do not race with other atomic ones, and may order their tasks."""
        outer, self.atomicity = self.atomicity, Atomic(acquires, releases)
        try:
            yield
        finally:
            self.atomicity = outer


class Queue:
    """Asynchronous operations that end in the order in which they start."""

    def __init__(self, tasks: Tasks, kind: str) -> None:
        self._tasks = tasks
        self._kind = kind
        self.pending: dict[Task, None] = {}

    @contextmanager
    def start(self) -> Iterator[Task]:
        """To make an operation also begin after the earlier ones, `wait` first within this."""
        if not self._tasks.unjoined:
            self.pending.clear()
        with self._tasks.asynchronously(self._kind) as task:
            yield task
        self.pending[task] = None

    def wait(self, last: Task | None = None) -> None:
        """Wait for `last`, or all. That ends those which the current task saw start before it."""
        tasks, current, ended = self._tasks, self._tasks.current, []
        for task in self.pending:
            if last and task.start_time > last.start_time:
                break
            if task.parent and tasks.has_seen(task.parent, task.start_time):
                tasks.join(task)
                # Tasks beside the current one may still have to wait for what they did not start.
                if task.parent in (current, current.parent) or task.parent.join.task is current:
                    ended.append(task)
        for task in ended:
            del self.pending[task]
        if last:
            tasks.join(last)

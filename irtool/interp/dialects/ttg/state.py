"""What one program of a kernel has besides its values: tasks, queues and barriers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from irtool.dialects.ttg import protocol
from irtool.interp.faults import Undefined
from irtool.interp.machine import Machine
from irtool.interp.pointers import memory_of
from irtool.interp.races.tasks import Queue, Task, Tasks
from irtool.interp.races.turns import Turns
from irtool.interp.values.data import Data
from irtool.interp.values.memory import Allocation
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Operation

_KINDS = {"copy": "copy", "dot": "dot", "store": "TMA store", "mma": "dot"}


class Groups(Queue):
    """A queue whose work is waited for in groups, by saying how many may be left."""

    def __init__(self, tasks: Tasks, kind: str) -> None:
        super().__init__(tasks, kind)
        self.last: Task | None = None
        self._ends: list[Task | None] = []

    def commit(self) -> None:
        self._ends.append(self.last)

    def wait_for_all_but(self, count: int) -> None:
        done = len(self._ends) - max(count, 0)
        if done > 0:
            if last := self._ends[done - 1]:
                self.wait(last)
            del self._ends[:done]


class ProgramState:
    def __init__(self, m: Machine) -> None:
        self.turns = Turns(m)
        self.barriers: dict[object, Any] = {}
        self.hazards: list[Undefined] = []
        """Deadlocks under other schedules. They are reported last, as a race says more."""
        self.scratch: dict[Operation, tuple[int, Data]] = {}
        """For an op's global memory: the number that it has among the arguments, and a pointer."""
        self.lane_bytes: WeakKeyDictionary[Allocation, int] = WeakKeyDictionary()
        """The length of a row, for each allocation in tensor memory."""
        self.warps: dict[Task, int] = {}
        """The number of warps of each partition that has its own."""
        self.warp_groups: dict[Task, int] = {}
        self._m = m
        self._queues: dict[tuple[Task, protocol.Queue], Groups] = {}
        self._started: list[Task] = []

    def queue(self, name: protocol.Queue) -> Groups:
        """Each partition has its own."""
        tasks = self._m.tasks
        if (tasks.current, name) not in self._queues:
            self._queues[tasks.current, name] = Groups(tasks, _KINDS[name])
        return self._queues[tasks.current, name]

    @contextmanager
    def start(self, name: protocol.Queue) -> Iterator[Task]:
        queue = self.queue(name)
        with queue.start() as task:
            yield task
        queue.last = task
        self.track(task)

    def track(self, task: Task) -> None:
        """Have `task` end with the program, if nothing waits for it."""
        self._started.append(task)

    def finish(self) -> None:
        if self.hazards:
            raise self.hazards[0]
        for task in self._started:
            if task.join.task is None:
                self._m.tasks.join(task)
        for number, _ in self.scratch.values():
            del memory_of(self._m)[number]


def program_of(m: Machine) -> ProgramState:
    if ProgramState not in m.state:
        if program_of not in m.state:
            m.state[program_of] = True
            m.at_exit.append(partial(_finish, m))
        m.state[ProgramState] = ProgramState(m)
    program: ProgramState = m.state[ProgramState]
    return program


def _finish(m: Machine) -> None:
    if ProgramState in m.state:
        m.state.pop(ProgramState).finish()


def module_number(op: Operation, name: str, default: int) -> int:
    """A number such as `ttg.num-warps`, from the module around `op`."""
    keys = (f"ttg.{name}", f"triton_gpu.{name}")
    attrs = (outer.attrs.get(key) for outer in op.ancestors() for key in keys)
    return next((attr.signed for attr in attrs if isinstance(attr, IntegerAttr)), default)

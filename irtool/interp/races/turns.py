"""Tasks that can block. Each has a thread to hold its stack, but only one runs at a time.

A task runs until it blocks, and then the next one that can go on does. So every run is the same.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextvars import copy_context
from threading import Semaphore, Thread
from typing import Any

import numpy as np

from irtool.interp.faults import LimitReached, Undefined
from irtool.interp.machine import Machine
from irtool.interp.races.tasks import Task
from irtool.ir.core import Operation


class Deadlock(Undefined):
    """Every task waits for something that only a task could bring about."""


class _Cancelled(BaseException):
    """Unwinds a task after another one has failed."""


class _Runner:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.turn = Semaphore(0)
        self.can_go_on: Callable[[], bool] = lambda: True
        self.blocked_in: Operation | None = None


class Turns:
    def __init__(self, m: Machine) -> None:
        self._m = m
        self._main = _Runner(m.tasks.current)
        self._runners = [self._main]
        """The one whose turn it is comes first."""
        self._failure: BaseException | None = None

    @property
    def has_started_others(self) -> bool:
        return len(self._runners) > 1

    def side_by_side(
        self, own: Callable[[], Any], others: Sequence[tuple[Task, Callable[[], object]]]
    ) -> Any:
        """The result of `own`, which the current task runs while the others do their work."""
        m, threads = self._m, []
        try:
            for task, work in others:
                runner = _Runner(task)
                arguments = (self._run, runner, work, dict(m.values))
                thread = Thread(target=copy_context().run, args=arguments, daemon=True)
                try:
                    thread.start()
                except RuntimeError:
                    raise LimitReached("ran out of threads") from None
                self._runners.append(runner)
                threads.append((runner, thread))
            result = own()
            self.block_until(lambda: not self.has_started_others, None)
        except BaseException:
            self._failure = self._failure or _Cancelled()
            with m.set_aside({}):
                for runner, thread in threads:
                    runner.turn.release()
                    thread.join()
            raise
        for task, _ in others:
            m.tasks.join(task)
        return result

    def block_until(self, condition: Callable[[], bool], op: Operation | None) -> None:
        if condition():
            return
        runner = self._runners[0]
        runner.can_go_on, runner.blocked_in = condition, op
        with self._m.set_aside({}):
            self._runners.append(self._runners.pop(0))
            self._pass_turn()
            runner.turn.acquire()
        if self._failure:
            raise self._failure if runner is self._main else _Cancelled

    def _run(self, runner: _Runner, work: Callable[[], object], values: dict[Any, Any]) -> None:
        runner.turn.acquire()
        if self._failure:
            return
        try:
            with np.errstate(all="ignore"), self._m.set_aside(values):
                self._m.tasks.current = runner.task
                work()
        except BaseException as failure:
            if not self._failure:
                self._fail(failure)
            return
        self._runners.remove(runner)
        self._pass_turn()

    def _pass_turn(self) -> None:
        runners = self._runners
        for place, runner in enumerate(runners):
            if runner.can_go_on():
                runners[:] = runners[place:] + runners[:place]
                runner.turn.release()
                return
        self._fail(_deadlock([(each.task, each.blocked_in) for each in runners if each.blocked_in]))

    def _fail(self, failure: BaseException) -> None:
        self._failure = failure
        self._main.turn.release()


def _deadlock(blocked: Sequence[tuple[Task, Operation]]) -> Deadlock:
    (task, op), *others = blocked[::-1]
    why = "all other tasks wait too" if others else "no other task is left to end its wait"
    fault = Deadlock(f"deadlocks: {task} waits here, and {why}")
    fault.blame(op)
    for task, op in others:
        fault.note(f"{task} waits in '{op.name}'", op.origin)
    return fault

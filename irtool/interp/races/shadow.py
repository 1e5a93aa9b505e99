"""Who last touched each element of some memory, and whether the next access races with them."""

from __future__ import annotations

from collections.abc import Callable
from math import gcd
from typing import Any, NamedTuple

import numpy as np

from irtool.interp.faults import Undefined
from irtool.interp.races.tasks import Clock, Task, Tasks, merged
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array
from irtool.ir.core import Operation

# Of many unordered accesses of one kind, the first and the last few are remembered.
_KEPT = 3


class Race(Undefined):
    """Two accesses to one element, of which one writes, and neither happens before the other."""


class _Access(NamedTuple):
    task: Task
    time: int
    op: Operation | None
    writes: bool
    is_atomic: bool


class _History(NamedTuple):
    accesses: tuple[_Access, ...]
    released: Clock
    """What an atomic access to the element can acquire."""


class Shadow:
    """`cells` has a number for each `unit` bytes. Those that were treated alike share a history."""

    def __init__(self, tasks: Tasks, size: int, unit: int = 1) -> None:
        self.unit = unit
        self.cells: Array = np.zeros(-(-size // unit), np.int32)
        self._tasks = tasks
        self._histories = [_History((), {})]

    def refine(self, unit: int) -> None:
        """Make a whole number of cells fit into `unit` bytes."""
        if unit % self.unit:
            finer = gcd(unit, self.unit)
            self.cells, self.unit = np.repeat(self.cells, self.unit // finer), finer

    def access(
        self, cells: Array, where: Any, writes: bool, unchanged: Callable[[], Array] | None = None
    ) -> None:
        """Check and record an access to `cells[where]`, where `cells` is a view of `self.cells`.

        `unchanged` tells where a write stores what is there already.
        """
        tasks, histories = self._tasks, self._histories
        if len(histories) > 2 * self.cells.size + 1024:
            histories = self._compact()
        old = cells[where]
        if not old.size:
            return
        if not old.ndim or old.min() == old.max():
            numbers = [old.item(0)]
        else:
            numbers = np.unique(old).tolist()
        atomic = tasks.atomicity
        if atomic and atomic.acquires:
            for number in numbers:
                tasks.acquire(histories[number].released)
        new = _Access(tasks.current, tasks.time, tasks.op, writes, atomic is not None)
        released = tasks.release() if atomic and atomic.releases and writes else {}
        # Histories that come out alike become one, or tiles would fall apart into elements.
        following: dict[tuple[int, ...], int] = {}
        renumbered, changed = [], None
        for number in numbers:
            history = histories[number]
            kept, rivals = self._sift(history, new)
            for rival in rivals:
                if not (unchanged and rival.writes and rival.is_atomic == new.is_atomic):
                    raise _race(new, rival)
                if changed is None:
                    changed = set(np.unique(np.where(unchanged(), -1, old)).tolist())
                if number in changed:
                    raise _race(new, rival)
            before = history.released if atomic or not writes else None
            key = (id(before or None), *map(id, kept))
            if key not in following:
                following[key] = len(histories)
                histories.append(_History((*kept, new), merged(before or {}, released)))
            renumbered.append(following[key])
        if len(following) == 1:
            cells[where] = renumbered[0]
        else:
            cells[where] = np.array(renumbered)[np.searchsorted(numbers, old)]

    def _sift(self, history: _History, new: _Access) -> tuple[list[_Access], list[_Access]]:
        """The earlier accesses that must still be kept, and those that conflict with `new`."""
        others, alike, rivals = [], [], []
        for access in history.accesses:
            is_alike = access.writes == new.writes and access.is_atomic == new.is_atomic
            conflicts = (access.writes or new.writes) and not (access.is_atomic and new.is_atomic)
            if not is_alike:
                others.append(access)
            if (is_alike or conflicts) and not self._tasks.has_seen(access.task, access.time):
                if is_alike:
                    alike.append(access)
                if conflicts:
                    rivals.append(access)
        del alike[_KEPT:-_KEPT]
        return others + alike, rivals

    def _compact(self) -> list[_History]:
        used, self.cells[...] = np.unique(self.cells, return_inverse=True)
        self._histories = [self._histories[number] for number in used]
        return self._histories


def same_bits(old: Data, new: Data) -> Array:
    """Where writing `new` over `old` changes nothing."""
    one, other = np.asarray(old.array), np.asarray(new.array, old.array.dtype)
    if not one.dtype.hasobject:
        one, other = (each.view(f"V{one.itemsize}") for each in (one, other))
    return np.where(old.mask | new.mask, old.mask & new.mask, one == other)


def _race(new: _Access, old: _Access) -> Race:
    does, did = ("writes" if access.writes else "reads" for access in (new, old))
    task = last = old.task
    while last.join.task and last.join.task.start:
        last = last.join.task
    if task.start and last.join.task is None:
        what = "a buffer" if old.writes else "a source buffer"
        race = Race(f"{does} {what} before its {task.kind} was waited for")
        return race.note(f"the {task.kind} starts here", task.start.origin)
    race = Race(
        f"has a data race: {_owner(new.task)} {does} an element that {_owner(task)} {did},"
        " and nothing orders the two"
    )
    if op := task.start or old.op:
        race.note(f"'{op.name}' {did} it here", op.origin)
    return race


def _owner(task: Task) -> str:
    return (
        f"{task} of {task.parent}" if task.parent and task.parent.number is not None else f"{task}"
    )

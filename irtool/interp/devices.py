"""Devices that run the same code side by side, and meet to exchange values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from irtool.dialects.linalg import Structured
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.races.turns import Turns
from irtool.interp.values.data import Data, require_shape
from irtool.ir.core import Operation

Combine = Callable[[list[Data]], list[Data]]
"""Takes the operand of each device of a group, and returns the result of each."""


class _Meeting:
    def __init__(self, op: Operation) -> None:
        self.op = op
        self.brought: dict[int, Data] = {}
        self.results: list[Data] = []


class Devices:
    """`ids` are their partition numbers. The current task becomes the first of them."""

    def __init__(self, m: Machine, ids: Sequence[int]) -> None:
        self.ids = ids
        self._m = m
        self._turns = Turns(m)
        self._id_of = {m.tasks.current: ids[0]}
        self._meetings: dict[object, _Meeting] = {}
        self._visits: Counter[object] = Counter()

    @property
    def current(self) -> int:
        if (id := self._id_of.get(self._m.tasks.current)) is None:
            raise Unsupported("cannot run inside a parallel loop")
        return id

    def run(self, work: Callable[[], Any]) -> Any:
        """Each device does `work`. Returns the result of the first."""
        m = self._m
        others = {m.tasks.fork("device", id): id for id in self.ids[1:]}
        self._id_of |= others
        m.state[Devices] = self
        try:
            return self._turns.side_by_side(work, [(task, work) for task in others])
        finally:
            del m.state[Devices]

    def meet(self, op: Operation, group: Sequence[int], value: Data, combine: Combine) -> Data:
        """Wait until all of `group` have come to `op`. Returns the current device's result."""
        if op.enclosing(Structured):  # The machine keeps one point of such an op for all tasks.
            raise Unsupported("cannot run in the body of a linalg op")
        own, members = self.current, frozenset(group)
        self._visits[members, own] += 1
        key = members, self._visits[members, own]
        meeting = self._meetings.setdefault(key, _Meeting(op))
        if meeting.op is not op:
            raise Undefined(f"waits for a device that waits in another op, a '{meeting.op.name}'")
        meeting.brought[own] = value
        require_shape(value.shape, next(iter(meeting.brought.values())).shape, "its operand")
        if len(meeting.brought) == len(group):
            del self._meetings[key]
            meeting.results = combine([meeting.brought[id] for id in group])
        self._turns.block_until(lambda: bool(meeting.results), op)
        return meeting.results[group.index(own)]


def devices_of(m: Machine) -> Devices:
    if Devices not in m.state:
        raise Unsupported("cannot run, because it needs other devices")
    devices: Devices = m.state[Devices]
    return devices

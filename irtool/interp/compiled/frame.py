"""What compiled code asks of the machine: steps, single ops, memory and its observer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf
from typing import Any, NamedTuple

import numpy as np

from irtool.interp.compiled.scalars import unboxed
from irtool.interp.machine import LoopObserver, Machine
from irtool.interp.program import Step
from irtool.interp.values.memory import Allocation
from irtool.interp.values.numerics import DType
from irtool.ir.core import Operation, Value

_MOST_WINDOWS = 64
_TELLINGS = 2
"""How often the observer is told of a branch. The second time shows that it repeats."""


class Site(NamedTuple):
    """An op in compiled code, with the scalars that it needs in the machine's form."""

    step: Step
    inputs: Sequence[tuple[Value, Callable[[Any], Any]]]
    outputs: Sequence[Value] = ()
    prepaid: int = 0
    """The steps of its scalar body or of its arrays, which its block has counted already."""
    has_effects: bool = False


class Window(NamedTuple):
    """An allocation as numbers of one type, and a word for each that is 0 if it is defined."""

    numbers: memoryview
    marks: memoryview
    words: memoryview


class Frame:
    """The state of one compiled loop in one run. Each op takes one unit of `fuel`."""

    def __init__(self, m: Machine, comparisons: int, branches: int) -> None:
        self.m = m
        self.observer = m.observer if isinstance(m.observer, LoopObserver) else None
        reach = inf if self.observer else 0
        self.below, self.above = [-reach] * comparisons, [reach] * comparisons
        """For each comparison, the gaps so far that were nearest to zero on either side."""
        self.untold = [_TELLINGS if self.observer else 0] * branches
        self.told: set[object] = set()
        self._rate = m.limits.compiled_ops_per_step
        self._granted = self._unpaid = 0
        self._windows: dict[object, tuple[Allocation, object, Window]] = {}

    def enter(self) -> int:
        self._close_stale()
        return self._grant()

    def _grant(self) -> int:
        self._granted = self.m.steps_to_next_check * self._rate - 1 - self._unpaid
        return self._granted

    def pay(self, fuel: int) -> None:
        steps, self._unpaid = divmod(self._granted - fuel + self._unpaid, self._rate)
        self.m.steps += steps
        self._granted = fuel

    def refuel(self, fuel: int, op: Operation, foreseen: int = 0) -> int:
        self.pay(fuel)
        with self.m.running(op):
            self.m.spend(0)
            self.m.foresee(foreseen // self._rate)
        return self._grant()

    def _box(self, site: Site, scalars: Sequence[Any]) -> None:
        values = self.m.values
        for (value, box), scalar in zip(site.inputs, scalars, strict=True):
            values[value] = box(scalar)

    def run(self, fuel: int, site: Site, *scalars: Any) -> tuple[Any, ...]:
        """Have the machine run an op. Returns the fuel, its plain results, or else its outcome."""
        m = self.m
        self.pay(fuel + site.prepaid)
        self._box(site, scalars)
        m.steps -= self._rate == 1
        outcome = m.run_steps([site.step])
        if site.has_effects:
            self._close_stale()
        if site.step.op.is_terminator:
            return self._grant(), outcome
        return self._grant(), *[unboxed(m.values[value]) for value in site.outputs]

    def tell(self, site: Site, *scalars: Any) -> None:
        """Show the observer an op that is about to run."""
        if self.observer:
            self._box(site, scalars)
            self.observer(self.m, site.step.op)

    def compared(self, number: int, op: Operation, gap: float) -> None:
        assert self.observer
        if gap:
            (self.above if gap > 0 else self.below)[number] = gap
        elif number in self.told:
            return
        else:
            self.told.add(number)
        self.observer.compared(op, gap)

    def unwind(self, height: int) -> None:
        if self.m.stack_height > height:
            self.m.unwind(height)
            self._close_stale()

    def window(self, allocation: Allocation, dtype: DType, base: int = 0) -> Window | None:
        """Direct access to memory, for an op that the machine has just run without a fault.

        Once its accesses must be tracked, the views are released, so using one raises.
        """
        if not allocation.needs_no_tracking or allocation.elements.dtype.hasobject:
            return None
        key = allocation, dtype, base
        if key not in self._windows:
            if len(self._windows) >= _MOST_WINDOWS:
                self._close(next(iter(self._windows)))
            if allocation.marks is None:
                allocation.marks = np.zeros(allocation.elements.nbytes, np.uint8)
            raw, word = allocation.elements.view(np.uint8), f"u{dtype.itemsize}"
            span = slice(base, len(raw) - (len(raw) - base) % dtype.itemsize)
            arrays = raw[span].view(dtype), allocation.marks[span].view(word), raw[span].view(word)
            self._windows[key] = allocation, allocation.marks, Window(*[a.data for a in arrays])
        return self._windows[key][2]

    def _close_stale(self) -> None:
        for key, (allocation, marks, _) in list(self._windows.items()):
            if allocation.marks is not marks or not allocation.needs_no_tracking:
                self._close(key)

    def _close(self, key: object) -> None:
        for view in self._windows.pop(key)[2]:
            view.release()

"""Tries inputs one at a time, and keeps what they have shown."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from math import prod
from typing import NamedTuple

import numpy as np

from irtool.check.compare.aliasing import Aliasing
from irtool.check.compare.search import (
    BYTES_PER_DRAW,
    LARGEST_DYNAMIC_ARRAY,
    divisors_of,
    multiple_near,
)
from irtool.check.compare.trials import Agreement, Difference, DoesNotCount, Trials
from irtool.check.coverage.code import CodeCoverage
from irtool.check.coverage.control import Control
from irtool.check.coverage.evidence import Evidence, describe_fault
from irtool.check.coverage.readings import Readings
from irtool.interp.faults import Fault, LimitReached, Undefined, Unsupported
from irtool.interp.options import CheckOptions
from irtool.interp.parameters import Inputs
from irtool.ir.core import Block

_REPAIRS = 8
_KEPT_ELEMENTS = 1 << 24


class Found(Exception):
    """Ends the search."""

    def __init__(self, difference: Difference, inputs: Inputs) -> None:
        self.difference, self.inputs = difference, inputs


class Spent(Exception):
    """Ends the work within an `allowance`."""


class Attempt(NamedTuple):
    inputs: Inputs
    readings: Readings
    steps: int
    counted: bool = False
    fault: Fault | None = None
    """What stopped it, if it did not count."""
    entered: frozenset[Block] = frozenset()
    is_new: bool = False
    """Whether it reached code, or repeated a loop, that no input had before."""
    is_exact: bool = True
    overshoot: float = 0.0
    """As in `Nondeterminism`."""


class Attempts:
    def __init__(self, name: str, trials: Trials, options: CheckOptions) -> None:
        self.trials, self.options = trials, options
        self.parameters = trials.pairing.parameters
        self.code = CodeCoverage([Control(*version) for version in trials.versions])
        self.evidence = Evidence()
        self.aliasing = Aliasing(trials, options)
        self.divisors = divisors_of(trials.versions[0].function)
        self.kept: list[Attempt] = []
        """Inputs that counted, for others to start from. Large ones are kept only if new."""
        self.refused: Attempt | None = None
        """The last input that did not count."""
        self.count = 0
        self._name = name
        self._kept_elements = 0
        self._last_input = self._last_step = self._steps_each = 0

    def run(self, inputs: Inputs, *, is_aimed: bool = False) -> Attempt:
        """Raises `Found` on a difference. That an aimed input is refused casts no doubt."""
        self.count += 1
        if self.options.progress:
            self.options.progress(f"{self._name}: input {self.count}")
        readings, start = Readings(self.code.instruments), self.trials.steps
        fault: Fault | None
        try:
            outcome = self.trials.run(inputs, readings, self._steps_each if is_aimed else None)
        except DoesNotCount as failure:
            fault = failure.fault
            if not is_aimed:
                self.evidence.refuse(str(failure), fault)
        except (Unsupported, LimitReached) as obstacle:
            # Other inputs may get around the obstacle and still show a difference.
            fault = obstacle
            self.evidence.obstacle = self.evidence.obstacle or describe_fault(obstacle)
        else:
            if isinstance(outcome, Difference):
                raise Found(outcome, inputs)
            return self._accept(Attempt(inputs, readings, self.trials.steps - start), outcome)
        self.refused = Attempt(inputs, readings, self.trials.steps - start, fault=fault)
        return self.refused

    def replay(self, inputs: Inputs) -> None:
        """Run an input that the solver chose, with all the steps that a run may take."""
        if inputs.overlaps:
            inputs = self._fitted(inputs)
            if difference := self.aliasing.replay(inputs):
                raise Found(difference, inputs)
            return
        with self.allowance(1, self.options.limits.steps, self.options.limits.steps):
            self.aim(inputs)

    def _accept(self, attempt: Attempt, outcome: Agreement) -> Attempt:
        old, new = outcome.traces
        self.aliasing.hear(attempt.inputs, outcome)
        self.evidence.accept(old.entered, outcome.compared, outcome.made, outcome.error)
        attempt = attempt._replace(
            counted=True,
            entered=frozenset(old.entered | new.entered),
            is_new=self.code.add((old.entered, new.entered), attempt.readings),
            is_exact=outcome.error is None,
            overshoot=old.overshoot,
        )
        size = sum(array.size for array in attempt.inputs.arrays)
        if attempt.is_new or self._kept_elements + size <= _KEPT_ELEMENTS:
            self._kept_elements += size
            self.kept.append(attempt)
        return attempt

    @contextmanager
    def allowance(self, inputs: int, steps: int, steps_each: int) -> Iterator[None]:
        """The block ends early once `aim` has used up the inputs or the steps."""
        self._last_input, self._last_step = self.count + inputs, self.trials.steps + steps
        self._steps_each = steps_each
        with suppress(Spent):
            yield

    @property
    def steps_left(self) -> int:
        return self._last_step - self.trials.steps

    def require_steps(self) -> None:
        if self.steps_left <= 0:
            raise Spent

    def aim(self, inputs: Inputs) -> Attempt:
        """Run `inputs`, fitted to what the arguments promise, with the memory that it needs."""
        if self.count >= self._last_input:
            raise Spent
        inputs = self._fitted(inputs)
        for _ in range(_REPAIRS):
            self.require_steps()
            attempt = self.run(inputs, is_aimed=True)
            sizes = attempt.fault.sizes if isinstance(attempt.fault, Undefined) else None
            if not sizes or sizes[1] <= sizes[0]:
                break
            is_kernel = any(parameter.is_pointer for parameter in self.parameters)
            places = [
                p for p in self.open_sizes(inputs) if inputs.arrays[p[0]].shape[p[1]] == sizes[0]
            ]
            if not places or not (grown := self.resized(inputs, places, sizes[1] << is_kernel)):
                break
            inputs = grown
            self._last_input += 1
        return attempt

    def _fitted(self, inputs: Inputs) -> Inputs:
        """`inputs`, changed to keep to `--grid` and to the `tt.divisibility` of each integer."""
        arrays = list(inputs.arrays)
        for number, divisor in self.divisors.items():
            element = self.parameters[number].element
            arrays[number] = multiple_near(int(arrays[number]), divisor, element)
        return inputs._replace(arrays=arrays, grid=self.options.grid or inputs.grid)

    def open_sizes(self, inputs: Inputs) -> list[tuple[int, int]]:
        """Each argument and axis whose size the type leaves open."""
        return [
            (number, axis)
            for number, (each, array) in enumerate(zip(self.parameters, inputs.arrays, strict=True))
            for axis in range(array.ndim)
            if each.shape is None or each.shape[axis] is None
        ]

    def resized(
        self, inputs: Inputs, places: Sequence[tuple[int, int]], size: int
    ) -> Inputs | None:
        """Elements repeat to fill the room. None if the arrays would be too large."""
        shapes = [list(array.shape) for array in inputs.arrays]
        for number, axis in places:
            shapes[number][axis] = size
        counts = [prod(max(size, 1) for size in shape) for shape in shapes]
        if size < 0 or any(counts[number] > LARGEST_DYNAMIC_ARRAY for number, _ in places):
            return None
        if sum(counts) * BYTES_PER_DRAW > self.options.limits.memory:
            return None
        pairs = zip(inputs.arrays, shapes, strict=True)
        return inputs._replace(
            arrays=[a if a.shape == tuple(shape) else np.resize(a, shape) for a, shape in pairs]
        )

"""Tries inputs that showed no difference again, with arguments that share memory.

# Overlapping arguments

A caller may pass the same memory twice. So some inputs are tried again, with memref or pointer
arguments that start at one address or a little apart. If a difference shows only then, its line
ends in "when arguments overlap", and gives the distance. `--no-alias` turns this off.

Two arguments never overlap if:

- one of them is `llvm.noalias`, was a tensor, or changed its type;
- their memory spaces differ;
- their element types differ, unless both are integers.

An overlap does not count if it breaks a `restrict` of the original, or if it makes a linalg op of
the original overwrite what another point of that op reads.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, combinations, islice
from math import lcm
from random import Random

from irtool.check.compare.trials import Agreement, Difference, DoesNotCount, Trials
from irtool.check.coverage.evidence import describe_fault
from irtool.dialects.bufferization import MaterializeInDestination, ToTensor
from irtool.dialects.function_syntax import argument_attrs
from irtool.dialects.linalg import Structured
from irtool.dialects.tt import is_pointer
from irtool.interp.arrays.nests import sees_own_writes
from irtool.interp.faults import LimitReached, Unsupported
from irtool.interp.kernels import ONE_PROGRAM
from irtool.interp.machine import Machine
from irtool.interp.options import CheckOptions
from irtool.interp.overlaps import Overlap
from irtool.interp.parameters import MEMREFS, Inputs
from irtool.interp.values.data import Data
from irtool.interp.values.memory import Buffer, row_major
from irtool.interp.values.numerics import dtype_of, is_integer
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Block, Operation
from irtool.ir.types import Type, bit_width

_NOALIAS = "llvm.noalias"
_ALIGNMENTS = ("tt.divisibility", "llvm.align")
_SAMPLES = 8
# Cheap functions may take this many steps. Others get half of what the search took.
_AMPLE_STEPS = 20_000


class Aliasing:
    """Tell `hear` of each input that counted, and then call `search`."""

    def __init__(self, trials: Trials, options: CheckOptions) -> None:
        self._trials = trials
        self._options = options
        self._random = Random(options.seed)
        before, after = (version.function for version in trials.versions)
        self._types = trials.signatures[0].inputs
        self._attrs = [argument_attrs(before, n) for n in range(len(self._types))]
        self._promised = [_NOALIAS in argument_attrs(after, n) for n in range(len(self._types))]
        # In another layout, other elements would meet.
        self._arguments = [
            number
            for number, (was, now) in enumerate(
                zip(self._types, trials.signatures[1].inputs, strict=True)
            )
            if (is_pointer(was) and is_pointer(now)) or (isinstance(was, MEMREFS) and was is now)
            if _NOALIAS not in self._attrs[number] and not options.no_alias
            if not dtype_of(self._element(number)).hasobject
        ]
        self._samples: list[Inputs] = []
        self._entered: set[Block] = set()
        self._written: set[int] = set()
        self._began: Machine | None = None
        self.obstacle: str | None = None
        """Why the verdict cannot be "equal"."""

    def hear(self, inputs: Inputs, agreement: Agreement) -> None:
        if len(self._arguments) < 2:
            return
        written = {number for trace in agreement.traces for number in trace.outcome.written}
        entered = agreement.traces[0].entered | agreement.traces[1].entered
        if written and (len(self._samples) < _SAMPLES or not entered <= self._entered):
            self._samples.append(inputs)
            self._entered |= entered
            self._written |= written

    def search(self) -> tuple[Difference, Inputs] | None:
        trials = self._trials
        pairs = [
            pair
            for pair in combinations(self._arguments, 2)
            if not self._written.isdisjoint(pair) and self._can_meet(*pair)
        ]
        if not pairs:
            return None
        for number in sorted({number for pair in pairs for number in pair}):
            if self._promised[number]:
                self.obstacle = f"argument {number} could overlap others, and is now {_NOALIAS}"
        # Each pair is tried as the same memory, and one element apart, whatever that costs.
        budget = trials.steps + max(trials.steps // 2, _AMPLE_STEPS)
        attempts = islice(self._attempts(pairs), max(2 * self._options.trials, 3 * len(pairs)))
        for attempt, inputs in enumerate(attempts):
            if trials.steps > budget and attempt >= min(3 * len(pairs), self._options.trials):
                break
            try:
                if difference := self._run(inputs):
                    return difference, inputs
            except (Unsupported, LimitReached) as fault:
                self.obstacle = f"where arguments overlap, {describe_fault(fault)}"
                break
        return None

    def replay(self, inputs: Inputs) -> Difference | None:
        """Run overlaps that the solver chose, if a caller may make them."""
        for number, anchor, distance in inputs.overlaps:
            is_allowed = {number, anchor} <= {*self._arguments} and self._can_meet(number, anchor)
            if not is_allowed or distance % self._alignment(anchor, number):
                return None
        with suppress(Unsupported, LimitReached):
            return self._run(inputs)
        return None

    def _run(self, inputs: Inputs) -> Difference | None:
        self._began = None
        try:
            outcome = self._trials.run(inputs, self._refuse_broken_promises)
        except DoesNotCount:
            return None
        return outcome if isinstance(outcome, Difference) else None

    def _element(self, number: int) -> Type:
        return self._trials.pairing.parameters[number].element

    def _can_meet(self, one: int, other: int) -> bool:
        """Floats are kept apart from other types, which would show their open bits."""
        first, second = self._element(one), self._element(other)
        spaces = [getattr(self._types[number], "memory_space", None) for number in (one, other)]
        return spaces[0] is spaces[1] and (
            first is second or (_is_bytes(first) and _is_bytes(second))
        )

    def _attempts(self, pairs: list[tuple[int, int]]) -> Iterator[Inputs]:
        samples, random = self._samples, self._random
        # The sample with the most to do comes first.
        richest = max(samples[:3], key=lambda inputs: sum(array.size for array in inputs.arrays))
        for shift in (0, 1, -1):
            yield from (self._placed(richest, [pair], shift) for pair in pairs)
        anchor = max(self._arguments, key=lambda number: sum(number in pair for pair in pairs))
        star = [(anchor, one + other - anchor) for one, other in pairs if anchor in (one, other)]
        if len(star) > 1:
            yield self._placed(richest, star, 0)
        shifts = {pair: self._shifts(richest, *pair) for pair in pairs}
        for turn in range(2 * self._options.trials):
            for pair in pairs:
                sample = samples[turn % len(samples)]
                if turn < len(samples) and sample is not richest:
                    yield self._placed(sample, [pair], 0)
                if (far := next(shifts[pair], None)) is not None:
                    yield self._placed(richest, [pair], far)
                elif len(samples) > 1 and turn < 4 * len(samples):
                    sizes = [sample.arrays[number].size for number in pair]
                    near = random.choice((1, -1, random.randint(-sizes[1], sizes[0])))
                    yield self._placed(sample, [pair], near)

    def _shifts(self, inputs: Inputs, anchor: int, other: int) -> Iterator[int]:
        """Distances in elements: rows, the ends, gaps between the program's constants, then any."""
        first, second = inputs.arrays[anchor], inputs.arrays[other]
        hints = [0, *[hint for hint in self._trials.hints if isinstance(hint, int)][:8]]
        rows = sorted({*row_major(first.shape), *row_major(second.shape)})
        gaps = sorted({abs(a - b) * row for a in hints for b in hints for row in rows})
        span = range(1 - second.size, first.size)
        likely = [sign * gap for gap in (*rows, *gaps) for sign in (1, -1)]
        some = self._random.sample(span, min(len(span), 2 * self._options.trials))
        shifts = dict.fromkeys(chain(likely[:4], (span.start, span.stop - 1), likely, some))
        return (shift for shift in shifts if shift in span and abs(shift) > 1)

    def _placed(self, inputs: Inputs, pairs: list[tuple[int, int]], shift: int) -> Inputs:
        overlaps = [
            Overlap(other, anchor, self._distance(anchor, other, shift)) for anchor, other in pairs
        ]
        # Programs whose blocks are shifted against each other would race.
        is_alone = self._options.grid is None and (shift or self._random.random() < 0.5)
        return inputs._replace(
            overlaps=tuple(overlaps), grid=ONE_PROGRAM if is_alone else inputs.grid
        )

    def _distance(self, anchor: int, other: int, shift: int) -> int:
        """`shift` elements in bytes, rounded away from zero to what both are aligned to."""
        size = max(dtype_of(self._element(number)).itemsize for number in (anchor, other))
        unit = self._alignment(anchor, other)
        return -(-abs(shift) * size // unit) * unit * (1 if shift > 0 else -1)

    def _alignment(self, *numbers: int) -> int:
        sizes = [dtype_of(self._element(number)).itemsize for number in numbers]
        stated = [self._attrs[number].get(name) for number in numbers for name in _ALIGNMENTS]
        return lcm(*sizes, *[a.value for a in stated if isinstance(a, IntegerAttr) and a.value > 0])

    def _refuse_broken_promises(self, m: Machine, op: Operation) -> None:
        """Some ops of the original mean something only if their memory is theirs alone."""
        self._began = self._began or m
        if m is not self._began or not isinstance(
            op, Structured | ToTensor | MaterializeInDestination
        ):
            return
        values = [m.values.get(operand) for operand in op.operands]
        if not any(isinstance(each, Buffer) and each.allocation.is_shared for each in values):
            return
        if not isinstance(op, Structured):
            is_broken = op.restrict
        else:
            is_broken = (
                not op.results
                and all(isinstance(each, Buffer | Data) for each in values)
                and sees_own_writes(m, op)
            )
        if is_broken:
            raise DoesNotCount(f"'{op.name}' needs memory of its own")


def _is_bytes(element: Type) -> bool:
    return is_integer(element) and bit_width(element) == 8 * dtype_of(element).itemsize

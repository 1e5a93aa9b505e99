"""Watches a run: how near each test came to going the other way, and which loops repeated."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from irtool.check.coverage.branches import conditions_of, integer_set_of
from irtool.dialects import arith
from irtool.interp.arrays.affine_maps import apply_map, evaluate
from irtool.interp.faults import Divergent, Fault
from irtool.interp.machine import LoopObserver, Machine
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import is_integer
from irtool.ir.attributes import DenseArrayAttr, IntegerAttr
from irtool.ir.core import Operation, Region
from irtool.ir.dominance import DominatorTree
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.interfaces import AffineBound, Bound, LoopLike, runs_of
from irtool.ir.types import bit_width, element_of

TRIPS = (0, 1, 2)
"""A loop has a test for each of these, for each counter: whether it takes more trips."""
_ELEMENTS_READ = 16
_ARRAYS_READ = 4


class Test(NamedTuple):
    """One comparison that an op makes. Its *gap* is the left side minus the right."""

    op: Operation
    number: int


_Gaps = Iterable[tuple[int, float]]
_Reader = Callable[[Machine, Operation], _Gaps]


class Instruments:
    """What there is to watch among some ops."""

    def __init__(self, ops: Sequence[Operation]) -> None:
        self.readers = {op: reader for op in ops if (reader := _reader_for(op))}
        self.loops: dict[Operation, Operation] = {}
        """For an op that runs once in each trip, its loop. A branch back stands for its own."""
        for op in ops:
            if isinstance(op, LoopLike):
                blocks = op.loop_regions[-1].blocks
                self.loops.update({first: op for b in blocks[:1] if (first := b.first)})
            for region in op.regions:
                self.loops.update({end: end for end in _branches_back(region)})
        self.watched = {*self.readers, *self.loops, *self.loops.values()}


class Readings(LoopObserver):
    """An observer for the runs of one input."""

    def __init__(self, instruments: Instruments) -> None:
        self.nearest: dict[Test, float] = {}
        """The gap that was nearest to zero."""
        self.signs: set[tuple[Test, int]] = set()
        self.repeated: set[Operation] = set()
        self.unequal: tuple[int, int] | None = None
        """The two sides of the last test for equal integers, if they differed."""
        self._instruments = instruments
        self._started: set[Operation] = set()
        self._arrays_read: Counter[Operation] = Counter()

    def __call__(self, m: Machine, op: Operation) -> None:
        instruments = self._instruments
        if op not in instruments.watched:
            return
        if loop := instruments.loops.get(op):
            (self.repeated if loop in self._started else self._started).add(loop)
        if isinstance(op, LoopLike):
            self._started.discard(op)
        if (reader := instruments.readers.get(op)) and self._arrays_read[op] < _ARRAYS_READ:
            # A dialect may hold values in a form of its own, such as one for each core.
            if not all(isinstance(m[value], Data) for value in conditions_of(op)):
                return
            # The op itself is about to report what is wrong with its operands.
            with suppress(Fault, Divergent):
                self._note(op, reader(m, op))
            if reader is _compared and m[op.operands[0]].shape:
                self._arrays_read[op] += 1
            elif isinstance(op, arith.CmpI) and op.predicate in ("eq", "ne"):
                a, b = (m[value].array for value in op.operands)
                self.unequal = (int(a), int(b)) if a.ndim == b.ndim == 0 and a != b else None

    def compared(self, op: Operation, gap: float) -> None:
        if op in self._instruments.readers and self._arrays_read[op] < _ARRAYS_READ:
            self._note(op, [(0, gap)])

    def repeats(self, loop: Operation) -> None:
        if loop in self._instruments.watched:
            self.repeated.add(loop)

    def _note(self, op: Operation, gaps: _Gaps) -> None:
        for number, gap in gaps:
            if abs(gap) < np.inf:
                test = Test(op, number)
                self.signs.add((test, sign(gap)))
                if abs(gap) < abs(self.nearest.get(test, np.inf)):
                    self.nearest[test] = gap


def sign(gap: float) -> int:
    return (gap > 0) - (gap < 0)


def _branches_back(region: Region) -> list[Operation]:
    if len(region.blocks) < 2:
        return []
    tree = DominatorTree(region)
    return [b.terminator for b in tree.preorder if any(tree.dominates(s, b) for s in b.successors)]


def _reader_for(op: Operation) -> _Reader | None:
    if isinstance(op, arith.CmpI | arith.CmpF):
        return _compared
    if isinstance(op, LoopLike):
        return _bounded if op.bounds else None
    if integer_set_of(op):
        return _constrained
    if (op.successors or runs_of(op) == "one of") and (cases := _cases_of(op)):
        return partial(_selected, cases)
    return None


def _cases_of(op: Operation) -> list[int]:
    """What a switch compares its one condition with."""
    conditions = conditions_of(op)
    if len(conditions) != 1 or not is_integer(element_of(conditions[0].type)):
        return []
    if bit_width(element_of(conditions[0].type)) == 1:
        return []
    if op.regions:
        arrays = [attr.values for attr in op.attrs.values() if isinstance(attr, DenseArrayAttr)]
        return [*map(int, arrays[0])] if arrays else list(range(len(op.regions)))
    lists = [attr.elements() for attr in op.attrs.values() if isinstance(attr, DenseElementsAttr)]
    return [case.signed for cases in lists for case in cases if isinstance(case, IntegerAttr)]


def _compared(m: Machine, op: Operation) -> _Gaps:
    a, b = (m[value].array for value in op.operands)
    pairs = [(a, b)]
    if a.ndim or b.ndim:
        try:
            a, b = np.broadcast_arrays(a, b)
        except ValueError:
            return ()
        places = [*range(min(a.size, _ELEMENTS_READ)), -1] if a.size else []
        pairs = list(zip(a.flat[places], b.flat[places], strict=True)) if places else []
    if not isinstance(op, arith.CmpI):
        return [(0, float(x) - float(y)) for x, y in pairs]
    if op.predicate[0] != "u":
        return [(0, int(x) - int(y)) for x, y in pairs]
    span = 1 << bit_width(element_of(op.lhs.type))
    return [(0, int(x) % span - int(y) % span) for x, y in pairs]


def _bounded(m: Machine, op: Operation) -> _Gaps:
    def values(bound: Bound) -> Sequence[int]:
        if isinstance(bound, AffineBound):
            return apply_map(bound.map, m.numbers(bound.operands))
        return [m.number(bound)]

    assert isinstance(op, LoopLike)
    gaps = []
    for lower, upper, step, _ in op.bounds:
        length = min(values(upper)) - max(values(lower))
        gaps += [int(length) - trips * m.number(step) for trips in TRIPS]
    return enumerate(gaps)


def _constrained(m: Machine, op: Operation) -> _Gaps:
    tested, inputs = integer_set_of(op), m.numbers(op.operands)
    assert tested is not None
    return enumerate([int(evaluate(side, inputs, tested.dims)) for side in tested.constraints])


def _selected(cases: Sequence[int], m: Machine, op: Operation) -> _Gaps:
    chosen = m.number(op.operands[0])
    return enumerate([chosen - case for case in cases])

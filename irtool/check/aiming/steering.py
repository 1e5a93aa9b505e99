"""Changes one number of an input at a time, until a comparison in the program changes its outcome.

Each run reports the gap between the two sides of a comparison, and the secant method finds where
that gap is zero. So sizes and scalars come from the program's own bounds, block sizes and
constants, whatever arithmetic lies in between.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import isfinite
from random import Random
from typing import Literal, NamedTuple

import numpy as np

from irtool.check.compare.attempts import Attempt, Attempts
from irtool.check.compare.kernel_search import asked_axes
from irtool.check.compare.sampling import Sampler, Style
from irtool.check.coverage.code import Omission
from irtool.check.coverage.control import Slice
from irtool.check.coverage.readings import TRIPS, Test, sign
from irtool.dialects import arith
from irtool.interp.faults import Undefined
from irtool.interp.parameters import Inputs
from irtool.interp.values.numerics import dtype_of, is_integer, round_to, wrap
from irtool.ir.core import Operation
from irtool.ir.interfaces import LoopLike
from irtool.ir.types import ComplexType, bit_width

_JUMPS = (1, 64, 4096, 1 << 17, 1 << 24)
"""The changes to try, in turn, until the gap moves. A division or a shift hides small ones."""
_SIZE_JUMPS = (1, 9, 75, 4099, 131_101)
"""These are odd, because a remainder hides whole tiles."""
_SECANT_STEPS = 8
_KNOBS_PER_TEST = 6
_ROUNDS = 12
_COSTLY_STEPS = 2000
_LARGEST_GRID = 4096
_VARIATIONS: Sequence[Style] = ("plain", "small", "edges", "positive", "wide", "hinted")


class _Knob(NamedTuple):
    """A number in an input. The "value" of an array is that of all its elements."""

    kind: Literal["value", "size", "grid"]
    places: tuple[tuple[int, int], ...]
    """Each is an argument and an axis."""


class _Point(NamedTuple):
    setting: float
    gap: float
    attempt: Attempt


class Steering:
    def __init__(self, attempts: Attempts) -> None:
        self._attempts = attempts
        self._code = attempts.code
        self._random = Random(attempts.options.seed)
        self._sampler = Sampler([attempts.options.seed, 2], attempts.trials.hints)
        self._sides = {op: side for side in (1, 0) for op in self._code.controls[side].ops}
        self._axes = asked_axes(self._code.controls[0].ops) if not attempts.options.grid else []
        self._novel: list[tuple[Attempt, Slice]] = []

    def pass_assertions(self) -> None:
        """Look for an input that passes the original's assertions, if none has so far."""
        attempts = self._attempts
        for turn in range(_ROUNDS):
            start = attempts.refused
            if attempts.evidence.count or not start or not isinstance(start.fault, Undefined):
                break
            if start.fault.op in self._sides:
                end = self._turn_all([start.fault.op], start, turn % 3)
                attempts.refused = attempts.refused if end.counted else end
        self._vary()

    def cover(self) -> None:
        """Look for inputs that reach the code, or repeat the loops, that none has so far."""
        tried: dict[Omission, int] = {}
        while pending := [each for each in self._code.omissions if tried.get(each, 0) < _ROUNDS]:
            omission = min(pending, key=lambda each: tried.get(each, 0))
            turn = tried.get(omission, 0)
            tried[omission] = turn + 1
            decider, control = omission.decider, self._code.controls[omission.side]
            starts = [each for each in self._attempts.kept if decider.parent in each.entered]
            if starts:
                deciders = [decider] if omission.unreached else control.deciders_of(decider)
                start = self._turn_all(deciders, self._choose(starts), turn)
                self._redraw(omission, start, self._slice(decider))
                self._vary()

    def visit_boundaries(self) -> None:
        """Give each test equal sides, and the nearest inputs on either side of that."""
        signs, places = self._code.signs, {op: n for n, op in enumerate(self._sides)}
        tests = sorted({test for test, _ in signs}, key=lambda t: (t.number, places[t.op]))
        for test in tests[: 4 * self._attempts.options.trials]:
            if all(signs[test, each] for each in (-1, 0, 1)):
                continue
            starts = [each for each in self._attempts.kept if test in each.readings.nearest]
            if starts and not self._slice(test.op).is_fixed:
                self._turn(test, self._choose(starts), set())
                self._vary()

    def _slice(self, op: Operation) -> Slice:
        return self._code.controls[self._sides[op]].slice(op)

    def _choose(self, starts: list[Attempt]) -> Attempt:
        """Prefer arrays that are not empty, and unequal sizes, which can be changed separately."""

        def merit(attempt: Attempt) -> tuple[bool, int]:
            arrays = attempt.inputs.arrays
            return all(a.size for a in arrays), len({size for a in arrays for size in a.shape})

        return max(self._random.choices(starts, k=6), key=merit)

    def _turn_all(self, deciders: Sequence[Operation], start: Attempt, turn: int) -> Attempt:
        """Put each test behind `deciders` on its rarer side, or in later turns on any."""
        ops = {op for decider in deciders for op in self._slice(decider).ops}
        before, used = self._code.omissions, set[_Knob]()
        for test in [test for test in start.readings.nearest if test.op in ops]:
            if isinstance(test.op, LoopLike) and test.number % len(TRIPS) != TRIPS[-1]:
                continue
            if test not in start.readings.nearest:
                continue
            wanted = self._rare_side(test, start)
            if turn and self._random.random() < 0.3:
                wanted = self._random.choice((-1, 0, 1))
            if sign(start.readings.nearest[test]) != wanted or len(ops) == 1:
                points = self._turn(test, start, used)
                start = next((p.attempt for p in points if sign(p.gap) == wanted), start)
            if self._code.omissions != before:
                break
        return start

    def _rare_side(self, test: Test, start: Attempt) -> int:
        op, signs = test.op, self._code.signs
        if isinstance(op, LoopLike):
            return 1
        here = sign(start.readings.nearest[test])
        if not isinstance(op, arith.CmpI | arith.CmpF) or op.predicate.endswith(("eq", "ne")):
            return 0 if here or signs[test, 1] or signs[test, -1] else 1
        return min((-1, 1), key=lambda side: (signs[test, side], side == here))

    def _turn(self, test: Test, start: Attempt, used: set[_Knob]) -> list[_Point]:
        """Inputs at and next to a gap of zero. Knobs in `used` set other tests, so come last."""
        knobs = sorted(self._knobs(test, start.inputs), key=used.__contains__)
        for knob in knobs[:_KNOBS_PER_TEST]:
            start = self._shrunk(test, start, knob)
        for knob in knobs[:_KNOBS_PER_TEST]:
            if not (path := self._solve(test, start, knob)):
                continue
            best = min(path, key=lambda point: abs(point.gap))
            beside = [self._beside(knob, best.setting, way) for way in (1, -1)]
            points = [best, *(self._measure(test, best.attempt, knob, x) for x in beside)]
            found = [point for point in (*points, *path) if point]
            if not best.gap or len({sign(point.gap) for point in found}) > 1:
                used.add(knob)
                return found
            start = best.attempt
        return []

    def _shrunk(self, test: Test, start: Attempt, knob: _Knob) -> Attempt:
        """A size that the test does not depend on would only make each run longer."""
        is_costly = knob.kind == "size" and start.counted and start.steps > _COSTLY_STEPS
        if is_costly and self._setting(knob, start.inputs) > 1:
            point = self._measure(test, start, knob, 1)
            if point and point.attempt.counted and point.gap == start.readings.nearest[test]:
                return point.attempt
        return start

    def _knobs(self, test: Test, inputs: Inputs) -> Iterator[_Knob]:
        sliced, parameters = self._slice(test.op), self._attempts.parameters
        numbers = [n for n in range(len(parameters)) if sliced.is_open or n in sliced.arguments]
        self._random.shuffle(numbers)
        numbers.sort(key=lambda n: (n not in sliced.arguments, not parameters[n].is_scalar))
        values = [n for n in numbers if not isinstance(parameters[n].element, ComplexType)]
        yield from (_Knob("value", ((n, 0),)) for n in values if parameters[n].is_scalar)
        if self._axes and asked_axes(sliced.ops):
            yield from (_Knob("grid", ((0, axis),)) for axis in asked_axes(sliced.ops))
        groups: dict[int, list[tuple[int, int]]] = {}
        for number, axis in self._attempts.open_sizes(inputs):
            if not parameters[number].is_pointer:
                groups.setdefault(inputs.arrays[number].shape[axis], []).append((number, axis))
        for group in groups.values():
            if own := [place for place in group if place[0] in sliced.arguments]:
                yield _Knob("size", tuple(group))
                yield from (_Knob("size", (place,)) for place in own if len(group) > 1)
        for number in values:
            if not parameters[number].is_scalar and inputs.arrays[number].size:
                yield _Knob("value", ((number, 0),))

    def _solve(self, test: Test, start: Attempt, knob: _Knob) -> list[_Point]:
        """The settings on the way to a gap of zero; none if the knob has no effect."""
        setting = self._setting(knob, start.inputs)
        first: _Point | None = _Point(setting, start.readings.nearest[test], start)
        if knob.kind == "value" and (
            start.inputs.arrays[knob.places[0][0]].ndim or abs(setting) > 1e6
        ):
            first = self._measure(test, start, knob, self._unit(knob))
        if first is None:
            return []
        last, steps_per_unit = None, 0.0
        for jump in {"value": _JUMPS, "grid": _JUMPS[:-1], "size": _SIZE_JUMPS}[knob.kind]:
            if knob.kind == "size" and jump * steps_per_unit > self._attempts.steps_left / 4:
                break
            leap = jump * self._unit(knob)
            last = self._measure(test, start, knob, first.setting + leap)
            last = last or self._measure(test, start, knob, first.setting - leap)
            if last is None or last.gap != first.gap:
                break
            steps_per_unit = (last.attempt.steps - first.attempt.steps) / jump
        if last is None or last.gap == first.gap:
            return []
        path, tried = [first, last], {first.setting, last.setting}
        for _ in range(_SECANT_STEPS):
            if not (first.gap and last.gap):
                break
            if (setting := self._root(test, knob, first, last)) in tried:
                break
            tried.add(setting)
            if (point := self._measure(test, last.attempt, knob, setting)) is None:
                break
            first, last = first if point.gap == last.gap else last, point
            path.append(point)
        return path

    def _root(self, test: Test, knob: _Knob, a: _Point, b: _Point) -> float:
        if not isinstance(b.setting, int):
            return b.setting - b.gap * (b.setting - a.setting) / (b.gap - a.gap)
        if a.setting == b.setting:
            return b.setting
        slope = (Fraction(b.gap) - Fraction(a.gap)) / int(b.setting - a.setting)
        change, unit = Fraction(b.gap) / slope, int(self._unit(knob))
        is_equality = isinstance(test.op, arith.CmpI) and test.op.predicate in ("eq", "ne")
        if is_equality and knob.kind == "value" and change.denominator > 1 == slope.denominator:
            # Only a product that wraps around can be equal, and an odd factor has an inverse.
            span = 1 << bit_width(self._attempts.parameters[knob.places[0][0]].element)
            if slope.numerator % 2:
                return b.setting - int(b.gap) * pow(slope.numerator, -1, span) % span
        return b.setting - round(change / unit) * unit

    def _unit(self, knob: _Knob) -> float:
        number = knob.places[0][0]
        if knob.kind != "value":
            return 1
        is_whole = is_integer(self._attempts.parameters[number].element)
        return self._attempts.divisors.get(number, 1) if is_whole else 1.0

    def _beside(self, knob: _Knob, setting: float, way: int) -> float:
        if isinstance(setting, int):
            return setting + way * self._unit(knob)
        dtype = dtype_of(self._attempts.parameters[knob.places[0][0]].element)
        here, there = round_to(np.array([setting, way * 1e300]), dtype)
        return float(np.nextafter(here, there))

    def _setting(self, knob: _Knob, inputs: Inputs) -> float:
        number, axis = knob.places[0]
        if knob.kind != "value":
            return int((inputs.grid if knob.kind == "grid" else inputs.arrays[number].shape)[axis])
        first = inputs.arrays[number].flat[0]
        if is_integer(self._attempts.parameters[number].element):
            return int(first)
        return float(first) if isfinite(first) else 1e300

    def _measure(self, test: Test, start: Attempt, knob: _Knob, setting: float) -> _Point | None:
        inputs: Inputs | None = start.inputs
        number, axis = knob.places[0]
        if knob.kind == "size":
            inputs = self._attempts.resized(start.inputs, knob.places, int(setting))
        elif knob.kind == "grid":
            x, y, z = (
                int(setting) if n == axis else old for n, old in enumerate(start.inputs.grid)
            )
            inputs = start.inputs._replace(grid=(x, y, z)) if 0 < setting <= _LARGEST_GRID else None
        else:
            element = self._attempts.parameters[number].element
            value = (
                wrap(int(setting), bit_width(element))
                if is_integer(element)
                else round_to(np.array(setting), dtype_of(element))
            )
            array = np.full(start.inputs.arrays[number].shape, value, dtype_of(element))
            inputs = start.inputs.with_arrays({number: array})
        if inputs is None:
            return None
        attempt = self._attempts.aim(inputs)
        if attempt.is_new:
            self._novel.append((attempt, self._slice(test.op)))
        gap = attempt.readings.nearest.get(test)
        return None if gap is None else _Point(self._setting(knob, attempt.inputs), gap, attempt)

    def _redraw(self, omission: Omission, start: Attempt, sliced: Slice) -> None:
        """Try random values, because a condition may be a flag or a bit, which has no gap."""
        for style in ("small", "plain", "wide"):
            if omission not in self._code.omissions:
                return
            numbers = [
                n
                for n in range(len(start.inputs.arrays))
                if n in sliced.arguments or (sliced.is_open and self._random.random() < 0.5)
            ]
            inputs = self._resampled(start.inputs, numbers, style)
            self._attempts.aim(inputs._replace(seed=self._random.getrandbits(31)))

    def _vary(self) -> None:
        """Run each input that reached new code again, with other data that takes the same path."""
        while self._novel:
            attempt, sliced = self._novel.pop()
            # `free` cannot change the path. `loose` may, as it adds arrays and other integers.
            free, loose = [], []
            for number, each in enumerate(self._attempts.parameters):
                if not (is_integer(each.element) or number in sliced.arguments):
                    free.append(number)
                if not (each.is_scalar and number in sliced.arguments):
                    loose.append(number)
            for turn, style in enumerate(_VARIATIONS):
                numbers = loose if turn % 2 else free
                self._attempts.aim(self._resampled(attempt.inputs, numbers, style))

    def _resampled(self, inputs: Inputs, numbers: Sequence[int], style: Style) -> Inputs:
        draw, parameters = self._sampler.array, self._attempts.parameters
        arrays = {n: draw(style, inputs.arrays[n].shape, parameters[n].element) for n in numbers}
        return inputs.with_arrays(arrays)

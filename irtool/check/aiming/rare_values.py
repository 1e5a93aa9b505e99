"""Values that random draws miss: rounding ties, and edge values and constants in combination."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import zip_longest
from math import prod

import numpy as np

from irtool.check.compare.attempts import Attempts
from irtool.check.compare.sampling import Sampler, edge_values
from irtool.interp.faults import Unsupported
from irtool.interp.values.numerics import (
    Array,
    dtype_of,
    float_info,
    from_bits,
    is_integer,
    round_to,
    wrap,
)
from irtool.ir.core import Operation
from irtool.ir.types import ComplexType, FloatType, Type, bit_width, element_of

MOST_INPUTS = 1 << 16
"""A function with at most this many possible inputs is run on all of them."""
_MOST_HINTS = 32
_NARROW_BITS = 8
_INTEGER_BITS = (7, 8, 15, 16, 31, 32, 63, 64)


def float_types_in(ops: Iterable[Operation]) -> list[Type]:
    """Each type that an op may round to."""
    found: list[Type] = []
    for type in dict.fromkeys(element_of(type) for op in ops for type in op.result_types):
        try:
            found += [type] if isinstance(type, FloatType) and dtype_of(type) else []
        except Unsupported:
            continue
    return found


@cache
def _ties(type: Type) -> Array:
    """Doubles halfway between two numbers of a float type: near 1, and at its ends."""
    info = float_info(dtype_of(type))
    step, least, top = float(info.eps), float(info.smallest_subnormal), float(info.max)
    near_one = 1 + step * np.array([0.5, 1.5, 2.5, 1 / step - 0.5])
    last = top + np.ldexp(step, int(np.log2(top) - step / 4) - 1)
    small = [least / 2, least * 1.5, least * 2.5, float(info.smallest_normal) - least / 2]
    return np.array([*near_one, *near_one[:2] * 4, *near_one[:2] / 2, *small, last])


def _with_neighbours(floats: Array, element: Type) -> Array:
    """Add the negatives and the adjacent floats. A neighbour of a tie shows double rounding."""
    numbers = round_to(np.concatenate([floats, -floats]), dtype_of(element))
    ends = round_to(np.array([1e300, -1e300]), numbers.dtype)
    return np.concatenate([numbers, *(np.nextafter(numbers, end) for end in ends)])


class RareValues:
    """Pools of values for each element type, from the plainest to the rarest."""

    def __init__(self, ops: Sequence[Operation], hints: Sequence[float], seed: int) -> None:
        self.sampler = Sampler([seed, 3], hints)
        self._floats = float_types_in(ops)
        self._hints = list(hints[:_MOST_HINTS])
        self._pools: dict[Type, list[Array]] = {}

    def pools(self, element: Type) -> list[Array]:
        """Three pools: edge values and constants, those with their neighbours, and ties."""
        if element not in self._pools:
            if isinstance(element, ComplexType):
                pools = [self.sampler.array("edges", [64], element)] * 3
            else:
                pools = (self._integers if is_integer(element) else self._reals)(element)
            self._pools[element] = pools
        return self._pools[element]

    def _integers(self, element: Type) -> list[Array]:
        width = bit_width(element)
        hints = [int(hint) for hint in self._hints if abs(hint) < np.inf]
        plain = [0, 1, -1, -(1 << width - 1), (1 << width - 1) - 1, *hints]
        near = [way * n + step for n in plain for way in (1, -1) for step in (0, 1, -1)]
        ties = [1 << bits for bits in _INTEGER_BITS if bits < width]
        for type in self._floats:
            digits = float_info(dtype_of(type)).nmant + 1
            shifts = {0, 1, max(width - digits - 2, 0), max(width - digits - 1, 0)}
            ties += [(1 << digits) + odd << shift for odd in (1, 3) for shift in sorted(shifts)]
        ties = [way * n + step for n in ties or [2] for way in (1, -1) for step in (0, 1, -1)]
        pools = plain, [*near, *map(int, edge_values(element))], ties
        return [np.unique(wrap(np.array(pool, object), width)) for pool in pools]

    def _reals(self, element: Type) -> list[Array]:
        hints = np.array([hint for hint in self._hints if abs(hint) < 1e308], float)
        info, edges = float_info(dtype_of(element)), edge_values(element)[1:]
        plain = np.concatenate([edges, round_to(hints, edges.dtype)])
        near = _with_neighbours(np.array([*hints, 0.5, 2, float(info.smallest_normal)]), element)
        whole = 2.0**info.nmant
        ties = [0.5, 1.5, 2.5, 3.5, whole / 2 + 0.5, whole - 0.5, whole + 1]
        ties += [2.0**bits - part for bits in _INTEGER_BITS[:4] for part in (0, 0.5)]
        ties += [2.0**bits for bits in _INTEGER_BITS[4:]]
        narrow = [tie for type in self._floats if type is not element for tie in _ties(type)]
        # A program may scale or shift a number by a constant before it rounds it.
        first = np.array([0.5, 2.5, *narrow[:1]])[:, None]
        factors = hints[:4]
        moved = np.concatenate([first * factors, first / factors, first - factors]).ravel()
        ties = _with_neighbours(np.array([*ties, *narrow, *narrow, *moved]), element)
        return [plain, np.concatenate([plain, near]), ties]

    def table(self, elements: Sequence[Type], rows: int) -> list[Array]:
        """A column of about `rows` values for each element. Each row combines rare values."""
        random, parts = self.sampler.random, list[list[Array]]()
        pools = [self.pools(element) for element in elements]
        for level in range(3):
            chosen = [each[level] for each in pools]
            if prod(map(len, chosen)) <= rows // 2 - sum(len(part[0]) for part in parts):
                parts.append(all_combinations(chosen))
            else:
                parts.append([random.choice(pool, rows // 6 + 1) for pool in chosen])
        count = max(rows - sum(len(part[0]) for part in parts), 0) // 2 + 1
        mixed = [
            np.concatenate([*each, self.sampler.array("wide", [len(each[1])], element)])
            for each, element in zip(pools, elements, strict=True)
        ]
        parts.append([random.choice(pool, count) for pool in mixed])
        parts.append([self._any(element, count) for element in elements])
        return [np.concatenate(column) for column in zip(*parts, strict=True)]

    def _any(self, element: Type, count: int) -> Array:
        """Random bits, and for integers many small numbers."""
        if isinstance(element, FloatType):
            bits = self.sampler.random.integers(0, 1 << bit_width(element), count, np.uint64)
            return from_bits(bits, element)
        halves = [self.sampler.array(s, [count // 2 + 1], element) for s in ("wide", "plain")]
        return self.sampler.random.permutation(np.concatenate(halves))[:count]


def all_combinations(pools: Sequence[Array]) -> list[Array]:
    places = np.unravel_index(np.arange(prod(map(len, pools))), [len(pool) for pool in pools])
    return [pool[place] for pool, place in zip(pools, places, strict=True)]


def every_input(elements: Sequence[Type]) -> list[Array] | None:
    """A column for each element, if there are at most `MOST_INPUTS` rows."""
    if not elements or any(isinstance(element, ComplexType) for element in elements):
        return None
    if 1 << sum(map(bit_width, elements)) > MOST_INPUTS:
        return None
    return all_combinations([from_bits(np.arange(1 << bit_width(e)), e) for e in elements])


def try_in_arrays(attempts: Attempts, rare: RareValues) -> None:
    """Put rare values in the data of inputs that counted. Integer scalars stay as they are."""
    parameters, random = attempts.parameters, rare.sampler.random
    data = [n for n, p in enumerate(parameters) if not (p.is_scalar and is_integer(p.element))]
    floats = [n for n in data if not is_integer(parameters[n].element)]
    starts = [each for each in attempts.kept if all(a.size for a in each.inputs.arrays)]
    if not data or not starts:
        return
    elements = [parameters[number].element for number in data]
    rows = attempts.options.trials * min(starts[0].inputs.arrays[n].size for n in data)
    if (whole := every_input(elements)) and len(whole[0]) <= 4 * rows:
        start = starts[0].inputs
        size = min(start.arrays[number].size for number in data)
        for first in range(0, len(whole[0]), size):
            pairs = zip(data, whole, strict=True)
            arrays = {n: np.resize(np.roll(c, -first), start.arrays[n].shape) for n, c in pairs}
            attempts.aim(start.with_arrays(arrays))
        return
    for turn in range(max(attempts.options.trials // 2, 3)):
        start = starts[random.integers(len(starts))].inputs
        arrays = {}
        # Integers in an array may be indices.
        for number in floats if floats and turn % 2 == 0 else data:
            pool = rare.pools(parameters[number].element)[(2, 0, 2, 1, 2)[turn % 5]]
            arrays[number] = np.asarray(random.choice(pool, start.arrays[number].shape), pool.dtype)
        attempts.aim(start.with_arrays(arrays))


def try_narrow_integers(attempts: Attempts) -> None:
    """Give the integer scalars every combination of values, if there are few."""
    scalars = {n: p.element for n, p in enumerate(attempts.parameters) if p.is_scalar}
    narrow = {n: e for n, e in scalars.items() if is_integer(e) and bit_width(e) <= _NARROW_BITS}
    columns, starts = every_input(list(narrow.values())), list(attempts.kept)
    if columns is None or len(columns[0]) > 4 * attempts.options.trials:
        return
    for row in range(len(columns[0])):
        values = {n: np.asarray(column[row]) for n, column in zip(narrow, columns, strict=True)}
        attempts.aim(starts[row % len(starts)].inputs.with_arrays(values))


def try_in_integers(attempts: Attempts, rare: RareValues) -> None:
    """Make each integer scalar negative and large in turn, and then several at once."""
    parameters, random = attempts.parameters, rare.sampler.random
    numbers = [n for n, p in enumerate(parameters) if p.is_scalar and is_integer(p.element)]
    starts = list(attempts.kept)
    if not numbers or not starts:
        return
    plans = []
    for number in numbers:
        width, unit = bit_width(parameters[number].element), attempts.divisors.get(number, 1)
        top = 1 << width - 1
        firsts = [-unit, top - 1, -7 * unit, (1 << width // 2) + 3 * unit, -top, top // 3]
        plans.append([{number: value} for value in firsts])
    changes = [change for level in zip_longest(*plans) for change in level]
    for _ in range(attempts.options.trials // 2):
        chosen = random.choice(numbers, random.integers(1, 4))
        pools = {n: rare.pools(parameters[n].element)[random.integers(3)] for n in map(int, chosen)}
        changes.append({number: int(random.choice(pool)) for number, pool in pools.items()})
    for change in changes:
        values = {
            n: np.asarray(wrap(v, bit_width(parameters[n].element))) for n, v in change.items()
        }
        attempts.aim(starts[random.integers(len(starts))].inputs.with_arrays(values))

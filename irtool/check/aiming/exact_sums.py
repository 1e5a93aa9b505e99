"""Inputs of small whole numbers, whose sums are exact in any order and so get no tolerance.

A sum stays exact only while it is small, so most arrays are sparse. Their elements are divided into
classes. For each class there is an input in which that class holds ones, and the others zeros. One
array at a time is dense, so that every product of two elements is a nonzero term in some input.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from math import ceil, prod

import numpy as np

from irtool.check.compare.attempts import Attempts
from irtool.interp.parameters import Inputs
from irtool.interp.values.numerics import Array, is_integer

_MARGIN = 1.4
"""Some classes put more terms into one sum than the first did."""
_THINNINGS = 6


class ExactSums:
    def __init__(self, attempts: Attempts, start: Inputs) -> None:
        self._attempts, self._start = attempts, start
        self._random = np.random.default_rng([attempts.options.seed, 4])
        self._floats = [n for n, p in enumerate(attempts.parameters) if not is_integer(p.element)]
        self._orders: dict[tuple[int, ...], Array] = {}

    def run(self) -> None:
        if not self._floats:
            return
        sizes = {number: self._start.arrays[number].size for number in self._floats}
        shaped = sorted((n for n in sizes if sizes[n] > 1), key=lambda n: -sizes[n])
        plans = []
        for dense in [*shaped[:1], None, *shaped[1:]]:
            sparse = [number for number in shaped if number != dense]
            classes = self._count_classes(sparse)
            plans.append([(sparse, classes, chosen) for chosen in range(1, classes)])
        # The first plan covers each term of a plain product, so it goes first if steps are scarce.
        for plan in (plans[0], *zip_longest(*plans[1:])):
            for step in filter(None, plan):
                self._attempts.aim(self._input(*step))

    def _count_classes(self, sparse: Sequence[int]) -> int:
        """How many classes keep the sums exact, or 0. Finding out runs the input of class 0."""
        most = max((self._start.arrays[number].size for number in sparse), default=1)
        classes = 1
        for _ in range(_THINNINGS):
            attempt = self._attempts.aim(self._input(sparse, classes, 0))
            if attempt.overshoot <= 1:
                return classes if attempt.counted else 0
            if classes >= most:
                break
            classes = min(ceil(classes * max(attempt.overshoot * _MARGIN, 2)), most)
        return 0

    def _input(self, sparse: Sequence[int], classes: int, chosen: int) -> Inputs:
        arrays = list(self._start.arrays)
        for number in self._floats:
            shape, dtype = arrays[number].shape, arrays[number].dtype
            if number in sparse and classes > 1:
                # Arrays of one shape share their classes, as they may be multiplied elementwise.
                if shape not in self._orders:
                    self._orders[shape] = self._random.permutation(prod(shape)).reshape(shape)
                whole = self._orders[shape] % classes == chosen
            else:
                whole = self._random.integers(1, 3, shape, np.int8)
            arrays[number] = np.asarray(whole, np.float32).astype(dtype)
        return self._start._replace(arrays=arrays)

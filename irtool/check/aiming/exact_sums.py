"""Inputs of small whole numbers, whose sums are exact in any order and so get no tolerance.

A sum stays exact only while it is small, so most arrays are sparse. Their elements are dealt into
classes, and each class has an input in which its elements are ones. One array at a time is dense,
so that each product of an element with one of another array is a term of some input.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from math import ceil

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
        self._ranks: dict[tuple[int, ...], Array] = {}

    def run(self) -> None:
        arrays = self._start.arrays
        shaped = sorted(
            (n for n in self._floats if arrays[n].size > 1), key=lambda n: -arrays[n].size
        )
        if not self._floats:
            return
        plans = []
        for dense in [*shaped[:1], None, *shaped[1:]]:
            sparse = [number for number in shaped if number != dense]
            plans.append(
                [
                    (sparse, classes, n)
                    for classes in self._classes(sparse)
                    for n in range(1, classes)
                ]
            )
        # The first plan weighs each term of a plain product, so it goes first if steps are scarce.
        for plan in (plans[0], *zip_longest(*plans[1:])):
            for step in filter(None, plan):
                self._attempts.aim(self._input(*step))

    def _classes(self, sparse: Sequence[int]) -> list[int]:
        """How many it takes to keep the sums exact, if any number does. This tries the first."""
        most = max((self._start.arrays[number].size for number in sparse), default=1)
        classes = 1
        for _ in range(_THINNINGS):
            attempt = self._attempts.aim(self._input(sparse, classes, 0))
            if attempt.overshoot <= 1:
                return [classes] * attempt.counted
            if classes >= most:
                break
            classes = min(ceil(classes * max(attempt.overshoot * _MARGIN, 2)), most)
        return []

    def _input(self, sparse: Sequence[int], classes: int, chosen: int) -> Inputs:
        arrays = list(self._start.arrays)
        for number in self._floats:
            shape, dtype = arrays[number].shape, arrays[number].dtype
            if number in sparse and classes > 1:
                # Arrays of one shape share their classes, as they may be multiplied elementwise.
                if shape not in self._ranks:
                    self._ranks[shape] = self._random.permutation(arrays[number].size).reshape(
                        shape
                    )
                whole = self._ranks[shape] % classes == chosen
            else:
                whole = self._random.integers(1, 3, shape, np.int8)
            arrays[number] = np.asarray(whole, np.float32).astype(dtype)
        return self._start._replace(arrays=arrays)

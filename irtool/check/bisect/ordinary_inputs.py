"""Tells whether a difference also shows on small finite numbers, or only on special inputs."""

from __future__ import annotations

import numpy as np

from irtool.check.modules import compare_all
from irtool.check.reports import Finding
from irtool.interp.options import CheckOptions
from irtool.interp.values.numerics import Array
from irtool.ir.core import Operation

# Integers stay below each of these in turn, since they may be indices of any range.
_BOUNDS = (1, 2, 3, 4, 8, 32)


def on_ordinary_inputs(
    before: Operation, after: Operation, difference: Finding, options: CheckOptions
) -> Finding | None:
    """A difference on ordinary inputs, or None. If none of them can run, the given difference."""
    random, has_counted = np.random.default_rng(options.seed), False
    for bound in _BOUNDS if difference.inputs else ():
        inputs = {
            name: _like(array, bound, random) if name.startswith("in") else array
            for name, array in (difference.inputs or {}).items()
        }
        (finding,) = compare_all(
            before, after, options._replace(inputs=inputs), difference.function
        )
        # Only the first bound keeps every index in range.
        if finding.verdict == "different" and (bound == 1 or "out of bounds" not in finding.detail):
            return finding
        has_counted |= finding.verdict == "equal"
    return None if has_counted else difference


def _like(array: Array, bound: int, random: np.random.Generator) -> Array:
    if array.dtype.kind in "fc":
        # Positive ones are in the domain of more functions.
        numbers = random.uniform(0.25 if bound % 4 else -2, 2, array.shape)
    else:
        numbers = random.integers(2 if array.dtype.kind == "b" else bound, size=array.shape)
    return np.asarray(numbers).astype(array.dtype)

"""Rounding in a stated direction."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from irtool.interp.values.numerics import Array, DType, as_double, round_to, round_to_odd


def rounded(a: Array, dtype: DType, mode: str | None) -> Array:
    nearest = round_to(a, dtype)
    if mode is None or mode == "to_nearest_even":
        return nearest
    exact, near = as_double(a), as_double(nearest)
    other = np.nextafter(nearest, np.where(exact > near, np.inf, -np.inf).astype(dtype))
    is_tie = np.abs(as_double(other) - exact) == np.abs(near - exact)
    return np.where(_is_wrong(mode, exact, near, is_tie), other, nearest)


def _is_wrong(mode: str | None, exact: Any, nearest: Any, is_tie: Any) -> Any:
    """Whether `mode` takes the float on the other side of `exact`."""
    if mode == "downward":
        return nearest > exact
    if mode == "upward":
        return nearest < exact
    if mode == "toward_zero":
        return abs(nearest) > abs(exact)
    return (mode == "to_nearest_away") & is_tie & (abs(nearest) < abs(exact))


def computed(function: Callable[..., Any], operands: Sequence[Array], mode: str | None) -> Array:
    """A rational `function` of floats, worked out exactly and rounded once."""
    dtype = operands[0].dtype

    def element(*numbers: float) -> float:
        exact = _exactly(function, numbers, mode)
        if isinstance(exact, float):
            return exact
        nearest = _nearest_double(exact)
        if nearest == exact:
            return nearest
        if dtype != np.float64:
            return float(round_to_odd(np.float64(nearest), 1.0 if exact > nearest else -1.0))
        other = math.nextafter(nearest, math.inf if exact > nearest else -math.inf)
        is_finite = math.isfinite(nearest) and math.isfinite(other)
        is_tie = is_finite and Fraction(nearest) + Fraction(other) == 2 * exact
        return other if _is_wrong(mode, exact, nearest, is_tie) else nearest

    doubles = np.vectorize(element, [np.float64])(*map(as_double, operands))
    return rounded(doubles, dtype, mode)


def _exactly(function: Callable[..., Any], numbers: Sequence[float], mode: str | None) -> Any:
    """A fraction; or a float, where the result is a zero, an infinity or a NaN."""
    # These stand-ins have the same signs and classes, and cannot overflow.
    units = [np.float64(math.copysign(1, x) if x and math.isfinite(x) else x) for x in numbers]
    if not math.isfinite(special := function(*units)) or not all(map(math.isfinite, numbers)):
        return float(special)
    if exact := function(*map(Fraction, numbers)):
        return exact
    if mode != "downward":
        return float(special)
    # Terms of opposite signs cancel to -0.0: what the mirror image of the plain sum gives.
    is_sum = len(numbers) == 3 or function(np.float64(1), 0.0) == 1
    if not is_sum:
        return float(special)
    mirrored = [-units[0], *units[1:-1], -units[-1]]
    return -float(function(*mirrored))


def _nearest_double(exact: Fraction) -> float:
    try:
        return float(exact)
    except OverflowError:
        return math.inf if exact > 0 else -math.inf

"""Checks that a program makes on its own values."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from irtool.interp.arrays.ranking import sign_and_steps
from irtool.interp.faults import Undefined
from irtool.interp.values.data import Data, require_shape
from irtool.interp.values.numerics import Array, as_double
from irtool.interp.values.printing import first_difference
from irtool.ir.types import ComplexType, FloatType, Type


class Agree(NamedTuple):
    distance: Callable[[Array, Array, FloatType], Array]
    """Of two finite floats."""
    least: float
    most: float
    allowance: str


def _difference(a: Array, b: Array, element: FloatType) -> Array:
    return np.abs(as_double(a) - as_double(b))


def _floats_between(a: Array, b: Array, element: FloatType) -> Array:
    (a_sign, a_steps), (b_sign, b_steps) = sign_and_steps(a, element), sign_and_steps(b, element)
    across_zero = a_steps.astype(np.uint64) + b_steps.astype(np.uint64)
    return np.where(a_sign == b_sign, np.abs(a_steps - b_steps).astype(np.uint64), across_zero)


equal = Agree(_difference, 0, 0, "")


def within(tolerance: float) -> Agree:
    return Agree(_difference, 0, tolerance, f" within {tolerance:g}")


def ulps_apart(least: int, most: int) -> Agree:
    return Agree(_floats_between, least, most, f" within {f'{least} to ' * bool(least)}{most} ulp")


def _distance(agree: Agree, a: Array, b: Array, element: Type) -> Array:
    """0 for equal values and for two NaNs; infinite for other values that are no finite floats."""
    if isinstance(element, ComplexType):
        parts = [_distance(agree, part(a), part(b), element.element) for part in (np.real, np.imag)]
        return np.maximum(*parts)
    if not isinstance(element, FloatType):
        return np.where(a == b, 0, np.inf)
    apart = np.where(np.isfinite(a) & np.isfinite(b), agree.distance(a, b, element), np.inf)
    return np.where((a == b) | np.isnan(a) & np.isnan(b), 0, apart)


def expect(agree: Agree, actual: Data, expected: Data, element: Type) -> None:
    require_shape(actual.shape, expected.shape, "the value that it checks")
    arrays = (data.defined("a value that it checks") for data in (actual, expected))
    distance = _distance(agree, next(arrays), next(arrays), element)
    if np.any(wrong := ~((agree.least <= distance) & (distance <= agree.most))):
        where, wanted, found = first_difference(expected, actual, wrong, element)
        raise Undefined(f"failed{where}: expected {wanted}{agree.allowance}, but found {found}")

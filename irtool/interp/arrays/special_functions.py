"""Functions on arrays of doubles that NumPy lacks."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from irtool.interp.values.numerics import Array, round_to_odd

_NODES_PER_UNIT = 64
_LAST_NODE = 28
_TAYLOR_TERMS = 16
_SPLITTER = 2.0**27 + 1
_SAFE_SIZE = 2.0**400


def erf(x: Array) -> Array:
    node, rise = _from_nearest_node(np.abs(x))
    return np.copysign(_at_nodes(math.erf)[node] + rise, x)


def erfc(x: Array) -> Array:
    node, rise = _from_nearest_node(np.abs(x))
    tail = _at_nodes(math.erfc)[node] - rise
    return np.where(x < 0, 2 - tail, tail)


@cache
def _at_nodes(function: Callable[[float], float]) -> Array:
    count = _LAST_NODE * _NODES_PER_UNIT + 1
    return np.array([function(node / _NODES_PER_UNIT) for node in range(count)])


def _from_nearest_node(x: Array) -> tuple[Array, Array]:
    """A node, and how much erf rises from it to `x`: a Taylor series in Hermite polynomials."""
    x = np.minimum(x, _LAST_NODE)
    node = np.rint(np.nan_to_num(x) * _NODES_PER_UNIT).astype(np.intp)
    start = node / _NODES_PER_UNIT
    step = x - start
    previous, hermite, power, total = 0.0, 1.0, step, 0.0
    for n in range(_TAYLOR_TERMS):
        total = total + hermite * power
        previous, hermite = hermite, 2 * (start * hermite - n * previous)
        power = power * -step / (n + 2)
    return node, 2 / math.sqrt(math.pi) * np.exp(-start * start) * total


def odd_sum(a: Array, b: Array) -> Array:
    """`a + b` rounded to odd, which a later rounding to fewer bits cannot tell from exact."""
    return round_to_odd(*_sum_and_error(a, b))


def _sum_and_error(a: Array, b: Array) -> tuple[Array, Array]:
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


def _halves(x: Array) -> tuple[Array, Array]:
    high = x * _SPLITTER - (x * _SPLITTER - x)
    return high, x - high


def fused_multiply_add(a: Array, b: Array, c: Array) -> Array:
    """`a * b + c`, rounded once."""
    a, b, c = np.broadcast_arrays(a, b, c)
    product, (a_high, a_low), (b_high, b_low) = a * b, _halves(a), _halves(b)
    lost = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low
    total, error = _sum_and_error(product, c)
    rest = odd_sum(error, lost)
    is_ordinary = np.isfinite(a) & np.isfinite(b) & (a != 0) & (b != 0)
    result = np.where(is_ordinary & (rest != 0), total + rest, total)
    result = np.where(is_ordinary & ~np.isfinite(c), c, result)
    sizes = np.abs([a, b, np.where(c == 0, 1.0, c)])
    is_extreme = np.any((sizes > _SAFE_SIZE) | (sizes < 1 / _SAFE_SIZE), axis=0)
    hard = is_ordinary & np.isfinite(c) & is_extreme
    result[hard] = list(map(_exact_multiply_add, a[hard], b[hard], c[hard]))
    return result


def _exact_multiply_add(a: float, b: float, c: float) -> float:
    (an, ad), (bn, bd), (cn, cd) = (x.as_integer_ratio() for x in (a, b, c))
    numerator = an * bn * cd + cn * ad * bd
    try:
        return numerator / (ad * bd * cd)
    except OverflowError:
        return math.inf if numerator > 0 else -math.inf

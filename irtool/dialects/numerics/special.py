"""Special functions of real arguments. The series are cut off at the precision of f64."""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from math import comb, factorial, inf, log, nan, pi, prod, sqrt

from irtool.dialects.numerics.reals import Real

_SHIFT = 10
"""An asymptotic series in x is used from here on; a recurrence takes smaller arguments there."""
_ORDERS = range(2, 22, 2)


@cache
def _bernoulli(n: int) -> Fraction:
    earlier = sum(comb(n + 1, k) * _bernoulli(k) for k in range(n))
    return -Fraction(earlier, n + 1) if n else Fraction(1)


def _turns(x: Real) -> Real:
    """pi times the distance from the nearest integer, which is exact where pi * x is not."""
    return (x - x.roundeven()) * pi


def _half_exp(x: Real) -> Real:
    """exp(x) / 2, computed as XLA does. For a large x it loses the same digits that JAX loses."""
    return (x + log(0.5)).exp()


def sinh(x: Real) -> Real:
    return (abs(x) < 1).select(x.sinh(), _half_exp(x) - _half_exp(-x))


def cosh(x: Real) -> Real:
    return _half_exp(x) + _half_exp(-x)


def lgamma(x: Real) -> Real:
    """Stirling's series, and the reflection formula below 0."""
    positive = (x < 0).select(1 - x, x)
    is_small, steps = positive < _SHIFT, positive
    for step in range(1, _SHIFT):
        steps = steps * (positive + step)
    z = is_small.select(positive + _SHIFT, positive)
    series = (1 / (z * z)).polynomial([float(_bernoulli(n) / (n * (n - 1))) for n in _ORDERS])
    result = (z - 0.5) * (z.log() - 1) + (log(2 * pi) - 1) / 2 + series / z
    result = result - is_small.select(steps.log(), 0)
    result = (x < 0).select(log(pi) - abs(_turns(x).sin()).log() - result, result)
    return x.is_infinite().select(inf, (x.equals(1) | x.equals(2)).select(0, result))


def digamma(x: Real) -> Real:
    positive = (x < 0).select(1 - x, x)
    z = positive + _SHIFT
    series = (1 / (z * z)).polynomial([0, *[float(_bernoulli(n) / n) for n in _ORDERS]])
    result = z.log() - 0.5 / z - series
    for step in reversed(range(_SHIFT)):
        result = result - 1 / (positive + step)
    result = (x < 0).select(result - pi / _turns(x).tan(), result)
    return ((x <= 0) & x.is_whole()).select(nan, result)


def _zeta_series(x: Real, q: Real) -> Real:
    """The Euler-Maclaurin formula, for a positive `q`."""
    z = q + _SHIFT
    tail, factor = z / (x - 1) + 0.5, x / z
    for n in _ORDERS:
        tail = tail + factor * float(_bernoulli(n) / factorial(n))
        factor = factor * (x + (n - 1)) / z * (x + n) / z
    last = z.powf(-x)
    result = last.equals(0).select(0, last * tail)
    for step in reversed(range(_SHIFT)):
        result = result + (q + step).powf(-x)
    return result


def zeta(x: Real, q: Real) -> Real:
    """Hurwitz's function. For a negative `q`, it is defined only where `x` is an integer."""
    is_even, start = (x * 0.5).is_whole(), (q < 0).select(q - q.floor(), q)
    # Up to their sign, the terms with a negative base are the difference of two more series.
    mirrored = _zeta_series(x, q.ceil() - q) - _zeta_series(x, 1 - q)
    result = _zeta_series(x, start) + (q < 0).select(is_even.select(mirrored, -mirrored), 0)
    is_pole = (q <= 0) & q.is_whole()
    result = is_pole.select(is_even.select(x.number(inf), nan), result)
    result = ((x < 1) | (q <= 0) & ~x.is_whole()).select(nan, result)
    return x.equals(1).select(inf, result)


def polygamma(n: Real, x: Real) -> Real:
    size = lgamma(n + 1).exp().roundeven() * zeta(n + 1, x)
    result = n.equals(0).select(digamma(x), (n * 0.5).is_whole().select(-size, size))
    return ((n >= 0) & n.is_whole()).select(result, nan)


def bessel_i1e(x: Real) -> Real:
    """The power series up to 20, and the asymptotic one beyond."""
    size = abs(x)
    rising = [1 / (factorial(k) * factorial(k + 1)) for k in range(40)]
    falling = [
        prod((2 * j + 1) ** 2 - 4 for j in range(k)) / (factorial(k) * 8**k) for k in range(26)
    ]
    near = (x * x * 0.25).polynomial(rising) * size * 0.5 * (-size).exp()
    far = (1 / size).polynomial(falling) / (size.sqrt() * sqrt(2 * pi))
    return (size <= 20).select(near, far).copysign(x)


def erf_inv(x: Real) -> Real:
    """Winitzki's estimate, and three steps of Halley's method."""
    size = abs(x)
    logarithm = (-size).log1p() + size.log1p()
    middle = 2 / (pi * 0.147) + logarithm * 0.5
    estimate = ((middle * middle - logarithm / 0.147).sqrt() - middle).sqrt()
    y = (size < 0.1).select(size * (sqrt(pi) / 2), estimate)
    for _ in range(3):
        error = (size < 0.5).select(y.erf() - size, (1 - size) - y.erfc())
        step = error * (y * y).exp() * (sqrt(pi) / 2)
        y = y - step / (1 + y * step)
    return size.equals(1).select(inf, y).copysign(x)

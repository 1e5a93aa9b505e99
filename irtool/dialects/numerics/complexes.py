"""Complex arithmetic and elementary functions. Branch cuts follow the signs of zeros, as in C."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, nan, pi

from irtool.dialects.numerics.reals import Condition, Real, at_least, rounded
from irtool.dialects.scalars import Scalars
from irtool.ir.core import Value
from irtool.ir.types import F64


@dataclass
class Complex:
    x: Real
    y: Real

    @classmethod
    def of(cls, b: Scalars, value: Value) -> Complex:
        return cls(Real(b, b.real(value)), Real(b, b.imag(value)))

    @property
    def value(self) -> Value:
        return self.x.b.complex(self.x.value, self.y.value)

    def __add__(self, other: Complex) -> Complex:
        return Complex(self.x + other.x, self.y + other.y)

    def __mul__(self, other: Complex) -> Complex:
        return Complex(self.x * other.x - self.y * other.y, self.x * other.y + self.y * other.x)

    def __neg__(self) -> Complex:
        return Complex(-self.x, -self.y)

    def conjugate(self) -> Complex:
        return Complex(self.x, -self.y)

    def plus(self, number: float) -> Complex:
        return Complex(self.x + number, self.y)

    def times_i(self) -> Complex:
        return Complex(-self.y, self.x)

    def over_i(self) -> Complex:
        return Complex(self.y, -self.x)

    def is_zero(self) -> Condition:
        return self.x.equals(0) & self.y.equals(0)

    def is_infinite(self) -> Condition:
        return self.x.is_infinite() | self.y.is_infinite()

    def is_finite(self) -> Condition:
        return (abs(self.x) < inf) & (abs(self.y) < inf)

    def unless(self, condition: Condition, x: Real | float, y: Real | float) -> Complex:
        return Complex(condition.select(x, self.x), condition.select(y, self.y))


def in_doubles(b: Scalars, formula: Callable[..., Complex | Real], *operands: Value) -> Value:
    """`formula`, computed in at least f64 and rounded to the precision of the operands."""
    parts = [[Real(b, at_least(b, part(z), F64)) for part in (b.real, b.imag)] for z in operands]
    result, type = formula(*[Complex(*pair) for pair in parts]), b.real(operands[0]).type
    if isinstance(result, Real):
        return rounded(b, result.value, type)
    return b.complex(rounded(b, result.x.value, type), rounded(b, result.y.value, type))


def multiply(b: Scalars, z: Value, w: Value) -> Value:
    """Each step is rounded to the precision of the operands."""
    return (Complex.of(b, z) * Complex.of(b, w)).value


def compare(b: Scalars, relation: str, z: Value, w: Value) -> Value:
    """By the real parts, and by the imaginary ones where those are equal."""
    x, y = (b.compare(relation, part(z), part(w)) for part in (b.real, b.imag))
    return b.select(b.compare("eq", b.real(z), b.real(w)), y, x)


def divide(z: Complex, w: Complex) -> Complex:
    """Smith's method, which squares no part of `w`. Infinities and zeros are treated as in C."""
    is_tall = abs(w.x) < abs(w.y)
    turned_z, turned_w = z.over_i(), w.over_i()
    top, bottom = (a.unless(is_tall, t.x, t.y) for a, t in [(z, turned_z), (w, turned_w)])
    ratio = bottom.y / bottom.x
    scale = bottom.x + bottom.y * ratio
    quotient = Complex((top.x + top.y * ratio) / scale, (top.y - top.x * ratio) / scale)
    is_nan = quotient.x.is_nan() & quotient.y.is_nan()
    huge, tiny = _direction(z) * w.conjugate(), z * _direction(w).conjugate()
    quotient = quotient.unless(is_nan & z.is_infinite() & w.is_finite(), inf * huge.x, inf * huge.y)
    quotient = quotient.unless(is_nan & z.is_finite() & w.is_infinite(), 0 * tiny.x, 0 * tiny.y)
    return quotient.unless(w.is_zero(), z.x / w.x, z.y / w.x)


def _direction(z: Complex) -> Complex:
    """Each infinite part becomes 1 and each other part 0, with the sign that it has."""
    return Complex(*[p.is_infinite().select(p.number(1), 0).copysign(p) for p in (z.x, z.y)])


def _sides(z: Complex) -> tuple[Real, Real]:
    x, y = abs(z.x), abs(z.y)
    return x.maximumf(y), x.minimumf(y)


def absolute(z: Complex) -> Real:
    long, short = _sides(z)
    ratio = short / long
    size = long.equals(0).select(0, long * ratio.fma(ratio, 1).sqrt())
    return z.is_infinite().select(inf, size)


def angle(z: Complex) -> Real:
    return z.y.atan2(z.x)


def sign(z: Complex) -> Complex:
    size = absolute(z)
    return Complex(z.x / size, z.y / size).unless(z.is_zero(), z.x, z.y)


def _scaled(size: Real, factor: Real) -> Real:
    """Their product, which is zero where `factor` is, even if `size` has overflowed."""
    return (factor.equals(0) & size.is_infinite()).select(factor, size * factor)


def _polar(size: Real, phase: Real) -> Complex:
    return Complex(size * phase.cos(), _scaled(size, phase.sin()))


def exp(z: Complex) -> Complex:
    return _polar(z.x.exp(), z.y)


def expm1(z: Complex) -> Complex:
    half = (z.y * 0.5).sin()
    return Complex(z.x.expm1() * z.y.cos() - 2 * half * half, exp(z).y)


def log(z: Complex) -> Complex:
    long, short = _sides(z)
    near_one = (long - 1).fma(long + 1, short * short).log1p() * 0.5
    return Complex(((long > 0.5) & (long < 2)).select(near_one, absolute(z).log()), angle(z))


def log1p(z: Complex) -> Complex:
    far = log(z.plus(1))
    near = z.y.fma(z.y, z.x.fma(z.x, 2 * z.x)).log1p() * 0.5
    return Complex((_sides(z)[0] < 0.5).select(near, far.x), far.y)


def sqrt(z: Complex) -> Complex:
    long = (abs(z.x) * 0.5 + absolute(z) * 0.5).sqrt()
    short = abs(z.y) / (2 * long)
    root = Complex(long, short.copysign(z.y)).unless(z.x < 0, short, long.copysign(z.y))
    return root.unless(z.is_zero(), 0, z.y).unless(z.y.is_infinite(), inf, z.y)


def rsqrt(z: Complex) -> Complex:
    root, size = sqrt(z), absolute(z)
    inverse = Complex(root.x / size, -root.y / size)
    return inverse.unless(z.is_zero(), inf, nan).unless(size.is_infinite(), 0, 0)


def cbrt(z: Complex) -> Complex:
    return _polar(absolute(z).cbrt(), angle(z) / 3)


def power(z: Complex, w: Complex) -> Complex:
    size, phase = absolute(z), angle(z)
    result = _polar(size.powf(w.x) * (-w.y * phase).exp(), w.x * phase + w.y * log(z).x)
    return result.unless(z.is_zero() & (w.x > 0), 0, 0).unless(w.is_zero(), 1, 0)


def logistic(z: Complex) -> Complex:
    return _reciprocal(exp(-z).plus(1))


def _reciprocal(z: Complex) -> Complex:
    return divide(Complex(z.x.number(1), z.x.number(0)), z)


def sinh(z: Complex) -> Complex:
    return Complex(z.x.sinh() * z.y.cos(), _scaled(z.x.cosh(), z.y.sin()))


def cosh(z: Complex) -> Complex:
    return Complex(z.x.cosh() * z.y.cos(), _scaled(z.x.sinh(), z.y.sin()))


def tanh(z: Complex) -> Complex:
    sinh_x, cos_y = z.x.sinh(), z.y.cos()
    scale, turn = sinh_x.fma(sinh_x, cos_y * cos_y), z.y.sin() * cos_y
    result = Complex(sinh_x * z.x.cosh() / scale, turn / scale)
    # Further out the real part rounds to 1, and the squares would overflow.
    return result.unless(abs(z.x) > 20, z.x.tanh(), 4 * turn * (-2 * abs(z.x)).exp())


def sin(z: Complex) -> Complex:
    return sinh(z.times_i()).over_i()


def cos(z: Complex) -> Complex:
    return cosh(z.times_i())


def tan(z: Complex) -> Complex:
    return tanh(z.times_i()).over_i()


def atan2(z: Complex, w: Complex) -> Complex:
    return log(divide(w + z.times_i(), sqrt(z * z + w * w))).over_i()


def asin(z: Complex) -> Complex:
    """This and the next two are Kahan's products of square roots, in which nothing cancels."""
    below, above = sqrt((-z).plus(1)), sqrt(z.plus(1))
    return Complex(z.x.atan2((below * above).x), (below.conjugate() * above).y.asinh())


def acos(z: Complex) -> Complex:
    below, above = sqrt((-z).plus(1)), sqrt(z.plus(1))
    return Complex(2 * below.x.atan2(above.x), (above.conjugate() * below).y.asinh())


def acosh(z: Complex) -> Complex:
    below, above = sqrt(z.plus(-1)), sqrt(z.plus(1))
    return Complex((below.conjugate() * above).x.asinh(), 2 * below.y.atan2(above.x))


def asinh(z: Complex) -> Complex:
    return asin(z.times_i()).over_i()


def atanh(z: Complex) -> Complex:
    x, y = abs(z.x), z.y
    real = (4 * x / y.fma(y, (1 - x) * (1 - x))).log1p() * 0.25
    result = Complex(real.copysign(z.x), (2 * y).atan2((1 - x) * (1 + x) - y * y) * 0.5)
    # Further out the squares would overflow.
    return result.unless(absolute(z) > 1e150, _reciprocal(z).x, y.number(pi / 2).copysign(y))


def atan(z: Complex) -> Complex:
    return atanh(z.times_i()).over_i()

"""Arithmetic on what is known of fixed-width integers, which wrap around."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from math import gcd
from typing import NamedTuple

from irtool.analysis.integers.linear import Atom, Form, Interval, Linear, divisor_of, interval_of
from irtool.ir.types import INDEX, Type, bit_width

_MAX_TERMS = 8


def index_range() -> Interval:
    return Interval.signed(bit_width(INDEX))


def size_range() -> Interval:
    return Interval(0, index_range().high)


class Known(NamedTuple):
    """An integer lies in `interval`, read as signed, and equals `form` modulo 2 ** width.

    The form keeps what intervals lose: that `(n + 3) floordiv 4 * 4 - n` is at most 3.
    """

    interval: Interval
    form: Form


class _Quotient(Atom):
    """`by` times this is `multiple`, modulo 2 ** `width`."""

    __slots__ = ("by", "multiple", "width")

    def __init__(self, interval: Interval, by: int, multiple: Form, width: int) -> None:
        super().__init__(interval)
        self.by, self.multiple, self.width = by, multiple, width


def exactly(value: int) -> Known:
    return Known(Interval(value, value), value)


def somewhere_in(interval: Interval, divisor: int = 1) -> Known:
    """Some multiple of `divisor` in `interval`."""
    if divisor > 1:
        low, high = interval
        interval = interval.meet(Interval(low + -low % divisor, high - high % divisor))
    if interval.point is not None:
        return exactly(interval.point)
    return Known(interval, Linear({Atom(interval, divisor or 1): 1}))


class Integers:
    """The operations of one width."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.all = Interval.signed(width)

    def unknown(self) -> Known:
        return somewhere_in(self.all)

    def divisor(self, a: Known) -> int:
        """`a` is a multiple of this. Only the powers of two survive a wrap-around."""
        divisor = divisor_of(a.form)
        return divisor if interval_of(a.form).within(self.all) else gcd(divisor, 1 << self.width)

    def either(self, a: Known, b: Known, interval: Interval) -> Known:
        """One of the two, which is known to lie in `interval`."""
        return somewhere_in(interval, gcd(self.divisor(a), self.divisor(b)))

    def wrap(self, interval: Interval, form: Form | None = None) -> Known:
        """The result of an operation, from what it would be with unlimited bits."""
        if isinstance(form, int):
            return exactly((form - self.all.low) % (1 << self.width) + self.all.low)
        if not interval.within(self.all):
            interval = self.all
        if form is None or len(form.terms) > _MAX_TERMS or self._is_unwieldy(form):
            return somewhere_in(interval)
        # Two numbers of one width that agree modulo 2 ** width are equal.
        if (reach := interval_of(form)).within(self.all):
            interval = interval.meet(reach)
        return Known(interval, form) if interval.point is None else exactly(interval.low)

    def _is_unwieldy(self, form: Linear) -> bool:
        return any(n.bit_length() > self.width for n in (form.constant, *form.terms.values()))

    def add(self, a: Known, b: Known) -> Known:
        (p, q), (r, s) = a.interval, b.interval
        return self.wrap(Interval(p + r, q + s), a.form + b.form)

    def subtract(self, a: Known, b: Known) -> Known:
        (p, q), (r, s) = a.interval, b.interval
        return self.wrap(Interval(p - s, q - r), a.form - b.form)

    def multiply(self, a: Known, b: Known) -> Known:
        form: Form | None = None
        if isinstance(b.form, int):
            form = a.form * b.form
        elif isinstance(a.form, int):
            form = b.form * a.form
        if isinstance(form, Linear):
            form = form.substitute(self._undo_division)
        return self.wrap(Interval.around(*[x * y for x in a.interval for y in b.interval]), form)

    def _undo_division(self, atom: Atom, factor: int) -> Form | None:
        if isinstance(atom, _Quotient) and atom.width >= self.width and factor % atom.by == 0:
            return atom.multiple * (factor // atom.by)
        return None

    def floor_divide(self, a: Known, b: Known) -> Known:
        return self._divide(a, b, lambda x, y: x // y, Interval(0, b.interval.high - 1))

    def ceil_divide(self, a: Known, b: Known) -> Known:
        return self._divide(a, b, lambda x, y: -(-x // y), Interval(1 - b.interval.high, 0))

    def divide(self, a: Known, b: Known) -> Known:
        """Rounding toward zero."""
        return self._divide(a, b, lambda x, y: x // y if x > 0 else -(-x // y), _left_over(a, b))

    def _divide(
        self, a: Known, b: Known, quotient: Callable[[int, int], int], rest: Interval
    ) -> Known:
        if b.interval.low <= 0:
            return self.unknown()
        interval = Interval.around(*[quotient(x, y) for x in a.interval for y in b.interval])
        if interval.point is not None or not isinstance(b.form, int):
            return somewhere_in(interval)
        atom = _Quotient(interval, b.form, a.form - somewhere_in(rest).form, self.width)
        return Known(interval, Linear({atom: 1}))

    def remainder(self, a: Known, b: Known) -> Known:
        """With the sign of `a`."""
        return self._reduce(a, b, _left_over(a, b))

    def modulo(self, a: Known, b: Known) -> Known:
        """Never negative."""
        return self._reduce(a, b, Interval(0, b.interval.high - 1))

    def _reduce(self, a: Known, b: Known, rest: Interval) -> Known:
        if b.interval.low <= 0:
            return self.unknown()
        return a if a.interval.within(Interval(0, b.interval.low - 1)) else somewhere_in(rest)

    def minimum(self, a: Known, b: Known) -> Known:
        if a.interval.high <= b.interval.low or b.interval.high <= a.interval.low:
            return a if a.interval.high <= b.interval.low else b
        return self.either(a, b, Interval(*map(min, a.interval, b.interval)))

    def maximum(self, a: Known, b: Known) -> Known:
        if a.interval.high <= b.interval.low or b.interval.high <= a.interval.low:
            return b if a.interval.high <= b.interval.low else a
        return self.either(a, b, Interval(*map(max, a.interval, b.interval)))

    def unsigned_minimum(self, a: Known, b: Known) -> Known:
        limits = [high for (low, high), _ in (a, b) if low >= 0]
        return somewhere_in(Interval(0, min(limits))) if limits else self.unknown()

    def bitwise_and(self, a: Known, b: Known) -> Known:
        for value, mask in ((a, b.form), (b, a.form)):
            if isinstance(mask, int) and mask < 0 and (-mask).bit_count() == 1:
                return self.subtract(value, somewhere_in(Interval(0, ~mask)))
        return self.unsigned_minimum(a, b)  # clearing bits makes neither greater

    def bitwise_or(self, a: Known, b: Known) -> Known:
        """Also holds for an exclusive or."""
        if min(a.interval.low, b.interval.low) < 0:
            return self.unknown()
        bits = max(a.interval.high, b.interval.high).bit_length()
        return somewhere_in(Interval(0, (1 << bits) - 1))

    def shift_left(self, a: Known, b: Known) -> Known:
        return self._shift(self.multiply, a, b)

    def shift_right(self, a: Known, b: Known) -> Known:
        return self._shift(self.floor_divide, a, b)

    def _shift(self, scale: Callable[[Known, Known], Known], a: Known, b: Known) -> Known:
        if isinstance(b.form, int) and 0 <= b.form < self.width:
            return scale(a, exactly(1 << b.form))
        return self.unknown()

    def resize(self, a: Known, source: Integers, *, signed: bool) -> Known:
        """`a`, an integer of `source`, cut or extended to this width."""
        if self.width <= source.width:
            return self.wrap(*a)
        if not signed and a.interval.low < 0:
            return self.wrap(Interval(0, (1 << source.width) - 1))
        return self.wrap(a.interval, a.form if interval_of(a.form).within(source.all) else None)


_of_width = cache(Integers)


def integers_of(type: Type) -> Integers:
    return _of_width(bit_width(type))


def _left_over(a: Known, b: Known) -> Interval:
    most = b.interval.high - 1
    return Interval(max(min(a.interval.low, 0), -most), min(max(a.interval.high, 0), most))

"""Binary floating-point formats, and exact conversion to and from their bits."""

from __future__ import annotations

import math
import struct
from typing import Literal

# Which encodings are not numbers: "ieee" has infinities and NaNs; "all-ones" and "minus-zero" have
# no infinity and name their one NaN; "finite" has neither.
Specials = Literal["ieee", "all-ones", "minus-zero", "finite"]


class FloatFormat:
    """A sign bit, an exponent and a fraction. This base class serves most formats."""

    def __init__(
        self,
        exponent_bits: int,
        fraction_bits: int,
        specials: Specials = "ieee",
        *,
        bias: int | None = None,
        struct_code: str = "",
    ) -> None:
        self.fraction_bits = fraction_bits
        self.precision = fraction_bits + 1
        self.width = 1 + exponent_bits + fraction_bits
        self.specials = specials
        self.bias = (1 << exponent_bits - 1) - 1 if bias is None else bias
        self.struct_code = struct_code
        self.sign_bit = 1 << self.width - 1
        # Magnitudes (bits without the sign) up to this one are finite.
        reserved = {"ieee": 1 << fraction_bits, "all-ones": 1}.get(specials, 0)
        self.largest = self.sign_bit - 1 - reserved

    def is_nan(self, bits: int) -> bool:
        if self.specials == "minus-zero":
            return bits == self.sign_bit
        return bits & self.sign_bit - 1 > self.largest + (self.specials == "ieee")

    def split(self, bits: int) -> tuple[bool, int, int] | None:
        """(negative, m, e) for a value of ±m * 2**e; None for an infinity or a NaN."""
        magnitude = bits & self.sign_bit - 1
        if magnitude > self.largest or self.is_nan(bits):
            return None
        steps = max((magnitude >> self.fraction_bits) - 1, 0)
        significand = magnitude - (steps << self.fraction_bits)
        return bits >= self.sign_bit, significand, steps + 1 - self.bias - self.fraction_bits

    def decode(self, bits: int) -> float:
        """The value as a Python float: exact, except for f80 and f128."""
        if self.struct_code:
            raw = bits.to_bytes(self.width // 8, "little")
            return float(struct.unpack("<" + self.struct_code, raw)[0])
        sign = -1.0 if bits >= self.sign_bit else 1.0
        parts = self.split(bits)
        if parts is None:
            return math.nan if self.is_nan(bits) else sign * math.inf
        _, significand, exponent = parts
        try:
            return sign * ((significand << max(exponent, 0)) / (1 << max(-exponent, 0)))
        except OverflowError:
            return sign * math.inf

    def encode(self, value: float) -> int:
        """The bits nearest to `value` (a float, or an int of any size), ties to even."""
        if isinstance(value, int):
            return self.round(value < 0, abs(value), 1)
        if self.struct_code:
            try:
                return int.from_bytes(struct.pack("<" + self.struct_code, value), "little")
            except OverflowError:
                pass
        negative = math.copysign(1.0, value) < 0
        if math.isnan(value):
            return self._with_sign(negative, self._nan())
        if math.isinf(value):
            return self._with_sign(negative, self._overflow())
        return self.round(negative, *abs(value).as_integer_ratio())

    def round(self, negative: bool, numerator: int, denominator: int) -> int:
        """The bits nearest to ±numerator / denominator, ties to even."""
        if not numerator:
            return self._with_sign(negative, 0)
        exponent = max(_floor_log2(numerator, denominator), 1 - self.bias)
        significand = _nearest(numerator, denominator, self.fraction_bits - exponent)
        # A significand that rounded up to the next power of two carries into the exponent.
        magnitude = (exponent + self.bias - 1 << self.fraction_bits) + significand
        if magnitude > self.largest:
            magnitude = self._overflow()
        return self._with_sign(negative, magnitude)

    def _with_sign(self, negative: bool, magnitude: int) -> int:
        if not magnitude and self.specials == "minus-zero":
            return 0
        return magnitude | self.sign_bit if negative else magnitude

    def _overflow(self) -> int:
        return self.largest + (self.specials != "finite")

    def _nan(self) -> int:
        if self.specials == "ieee":
            return self._overflow() | 1 << self.fraction_bits - 1
        return 0 if self.specials == "finite" else self._overflow()


class _Extended(FloatFormat):
    """x87's 80 bits: an IEEE layout that also stores the leading bit of the significand."""

    def __init__(self) -> None:
        super().__init__(15, 63)
        self._implicit = FloatFormat(15, 63)
        self.width = 80
        self.sign_bit = 1 << 79

    def _without_leading_bit(self, bits: int) -> int:
        if not bits >> 64 & 0x7FFF:
            return bits >> 79 << 78 | bits & (1 << 64) - 1
        if not bits >> 63 & 1:
            return self._nan()
        return bits >> 64 << 63 | bits & (1 << 63) - 1

    def is_nan(self, bits: int) -> bool:
        return self._implicit.is_nan(self._without_leading_bit(bits))

    def split(self, bits: int) -> tuple[bool, int, int] | None:
        return self._implicit.split(self._without_leading_bit(bits))

    def _with_sign(self, negative: bool, magnitude: int) -> int:
        exponent = magnitude >> 63
        return negative << 79 | exponent << 64 | bool(exponent) << 63 | magnitude & (1 << 63) - 1


class _PowerOfTwo(FloatFormat):
    """Eight exponent bits and nothing else: no sign, no zero, and one NaN."""

    def __init__(self) -> None:
        super().__init__(8, 0, "all-ones")
        self.width = 8

    def split(self, bits: int) -> tuple[bool, int, int] | None:
        return None if self.is_nan(bits) else (False, 1, bits - self.bias)

    def round(self, negative: bool, numerator: int, denominator: int) -> int:
        if not numerator:
            return 0
        exponent = _floor_log2(numerator, denominator)
        biased = exponent + self.bias + _nearest(numerator, denominator, -exponent) - 1
        return self._with_sign(negative, min(max(biased, 0), self._nan()))

    def _with_sign(self, negative: bool, magnitude: int) -> int:
        return self._nan() if negative else magnitude


class _Unsigned(FloatFormat):
    """No sign bit and no infinity. A number below zero becomes the one NaN."""

    def __init__(self, exponent_bits: int, fraction_bits: int) -> None:
        super().__init__(exponent_bits, fraction_bits, "all-ones")
        self.width -= 1

    def _with_sign(self, negative: bool, magnitude: int) -> int:
        return self._nan() if negative and magnitude else magnitude


def _floor_log2(numerator: int, denominator: int) -> int:
    guess = numerator.bit_length() - denominator.bit_length()
    return guess - (numerator << max(-guess, 0) < denominator << max(guess, 0))


def _nearest(numerator: int, denominator: int, shift: int) -> int:
    """The integer nearest to numerator / denominator * 2**shift, ties to even."""
    denominator <<= max(-shift, 0)
    quotient, rest = divmod(numerator << max(shift, 0), denominator)
    return quotient + (2 * rest + (quotient & 1) > denominator)


FORMATS: dict[str, FloatFormat] = {
    "f4E2M1FN": FloatFormat(2, 1, "finite"),
    "f6E2M3FN": FloatFormat(2, 3, "finite"),
    "f6E3M2FN": FloatFormat(3, 2, "finite"),
    "f8E3M4": FloatFormat(3, 4),
    "f8E4M3": FloatFormat(4, 3),
    "f8E4M3FN": FloatFormat(4, 3, "all-ones"),
    "f8E4M3FNUZ": FloatFormat(4, 3, "minus-zero", bias=8),
    "f8E4M3B11FNUZ": FloatFormat(4, 3, "minus-zero", bias=11),
    "f8E5M2": FloatFormat(5, 2),
    "f8E5M2FNUZ": FloatFormat(5, 2, "minus-zero", bias=16),
    "f8E5M3FNU": _Unsigned(5, 3),
    "f8E8M0FNU": _PowerOfTwo(),
    "bf16": FloatFormat(8, 7),
    "f16": FloatFormat(5, 10, struct_code="e"),
    "tf32": FloatFormat(8, 10),
    "f32": FloatFormat(8, 23, struct_code="f"),
    "f64": FloatFormat(11, 52, struct_code="d"),
    "f80": _Extended(),
    "f128": FloatFormat(15, 112),
}

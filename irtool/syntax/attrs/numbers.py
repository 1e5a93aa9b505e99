"""Integer and float literals, read and written as MLIR does."""

from __future__ import annotations

import re
from functools import lru_cache

from irtool.ir.floats import FloatFormat
from irtool.ir.types import INDEX, FloatType, IntegerType, Type, bit_width

_NUMBER = re.compile(r"(-?)\s*(?:0x([\da-fA-F]+)|(\d+)|(\d+\.\d*(?:[eE][-+]?\d+)?))", re.ASCII)
# Python refuses to convert more than a few thousand decimal digits at once.
_DIGITS_AT_ONCE = 600


def _from_decimal(digits: str) -> int:
    if len(digits) <= _DIGITS_AT_ONCE:
        return int(digits)
    half = len(digits) // 2
    scale: int = 10**half
    return _from_decimal(digits[:-half]) * scale + _from_decimal(digits[-half:])


def to_decimal(value: int) -> str:
    if value.bit_length() <= 3 * _DIGITS_AT_ONCE:
        return str(value)
    half = value.bit_length() * 3 // 20
    high, low = divmod(abs(value), 10**half)
    return "-" * (value < 0) + to_decimal(high) + to_decimal(low).zfill(half)


def read_natural(literal: str, bits: int) -> int | None:
    """The value of decimal or `0x` digits, or None if it needs more than `bits` bits."""
    if literal.startswith("0x"):
        value = int(literal, 16)
    elif len(digits := literal.lstrip("0")) <= bits // 3 + 1:
        value = _from_decimal(digits or "0")
    else:
        return None
    return value if value.bit_length() <= bits else None


def integer_range(type: Type) -> range:
    """The values that a literal of this type may spell; a signless one may use either reading."""
    width = bit_width(type)
    sign = type.sign if isinstance(type, IntegerType) else "s"
    half = 1 << width >> 1
    return range(0 if sign == "u" else -half, half if sign == "s" and width else 1 << width)


def read_bits(literal: str, type: Type) -> int:
    """The unsigned bits of a number or a boolean. Raises ValueError if it does not fit `type`."""
    shown = literal if len(literal) < 40 else literal[:40] + "..."
    if literal in ("true", "false"):
        if not isinstance(type, IntegerType) or type.width != 1:
            raise ValueError(f"'{literal}' is an i1, not a value of type {type}")
        return int(literal == "true")
    match = _NUMBER.fullmatch(literal)
    if match is None:
        raise ValueError(f"expected a number, but found '{shown}'")
    minus, hexadecimal, decimal, fraction = match.groups()
    if isinstance(type, FloatType):
        if fraction:
            return _read_float(float(minus + fraction), type)
        if decimal:
            raise ValueError(f"a value of type {type} needs a decimal point: write '{shown}.0'")
        if minus:
            raise ValueError("a float in hexadecimal gives its bits, so it takes no minus sign")
    elif fraction or not (type is INDEX or isinstance(type, IntegerType)):
        raise ValueError(f"'{shown}' is not a value of type {type}")
    width = bit_width(type)
    value = read_natural(decimal or "0x" + hexadecimal, width)
    if value is not None and isinstance(type, FloatType):
        return value
    if minus and value == 0:
        raise ValueError("an integer zero takes no minus sign")
    if value is None or (value := -value if minus else value) not in integer_range(type):
        raise ValueError(f"'{shown}' is out of range for {type}")
    return value & (1 << width) - 1


def _read_float(value: float, type: FloatType) -> int:
    """MLIR reads every float as an f64 first and then rounds again, so this does too."""
    if value < 0 and type.format.sign_bit >> type.width:
        raise ValueError(f"{type} has no negative values")
    return type.format.encode(value)


@lru_cache(maxsize=4096)
def spell_float(bits: int, format: FloatFormat) -> str:
    """Six digits if they read back the same, else all that matter, else the bits in hexadecimal."""
    parts = format.split(bits)
    # Decimals are read through an f64, so they cannot spell every f80 or f128. mlir-opt prints
    # them anyway, and so changes the value.
    if parts is None or (format.width > 64 and format.encode(format.decode(bits)) != bits):
        return f"0x{bits:X}"
    negative, significand, exponent = parts
    sign = "-" * negative
    if not significand:
        return sign + "0.000000e+00"
    digits, power = _decimal_digits(significand, exponent, 6)
    if format.round(negative, int(digits) * 10 ** max(power, 0), 10 ** max(-power, 0)) == bits:
        return f"{sign}{digits[0]}.{digits[1:]:0<6}e{power + len(digits) - 1:+03}"
    precision = 2 + format.precision * 59 // 196
    digits, power = _decimal_digits(significand, exponent, precision)
    whole = power + len(digits)
    if power > 3 or whole > precision or whole < -2:
        return f"{sign}{digits[0]}.{digits[1:] or '0'}E{whole - 1:+}"
    if power >= 0:
        return f"0x{bits:X}"
    if whole > 0:
        return f"{sign}{digits[:whole]}.{digits[whole:]}"
    return f"{sign}0.{'0' * -whole}{digits}"


def _decimal_digits(significand: int, exponent: int, precision: int) -> tuple[str, int]:
    """significand * 2**exponent as digits * 10**power, with at most `precision` digits.

    LLVM first cuts off the digits that an estimate calls spare, and only then rounds half up, so
    the last digit is not always the nearest one. The steps are kept, to print what it prints.
    """
    zeros = (significand & -significand).bit_length() - 1
    significand >>= zeros
    exponent += zeros
    power = min(exponent, 0)
    number = (significand << max(exponent, 0)) * 5**-power
    spare = max(number.bit_length() - (precision * 196 + 58) // 59, 0) * 59 // 196
    digits = str(number // 10**spare)
    power += spare
    if len(digits) > precision:
        power += len(digits) - precision
        digits = str(int(digits[:precision]) + (digits[precision] >= "5"))
    trimmed = digits.rstrip("0")
    return trimmed, power + len(digits) - len(trimmed)

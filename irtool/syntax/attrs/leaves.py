"""The values of single tokens."""

from __future__ import annotations

from binascii import a2b_hex
from contextlib import suppress

from lark import Token

from irtool.syntax.attrs.numbers import read_natural
from irtool.syntax.attrs.parser import error_at
from irtool.syntax.strings import unquote


def name_of(token: Token) -> str:
    """What a string, a bare name or a symbol says."""
    text = token.value.removeprefix("@")
    try:
        return unquote(text) if text.startswith('"') else str(text)
    except ValueError as error:
        raise error_at(token, str(error)) from None


def natural_of(token: Token, bits: int) -> int:
    value = read_natural(token.value, bits)
    if value is None:
        raise error_at(token, f"this number is too large: the limit here is 2^{bits} - 1")
    return value


def hex_of(token: Token) -> tuple[str, bytes]:
    """The digits of a `"0x..."` string, and the bytes that they stand for."""
    if token.startswith('"0x'):
        digits = token.value[3:-1]
        with suppress(ValueError):
            return digits, a2b_hex(digits)
    raise error_at(token, 'expected "0x" and then pairs of hexadecimal digits')

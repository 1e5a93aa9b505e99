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


def hex_of(token: Token) -> bytes:
    """The bytes that a `"0x..."` string stands for."""
    if token.startswith('"0x'):
        with suppress(ValueError):
            return a2b_hex(token.value[3:-1])
    raise error_at(token, 'expected "0x" and then pairs of hexadecimal digits')


def is_upper_case(hex_text: str, start: int = 0) -> bool:
    # Six searches for one letter are many times as fast as one for any of six.
    return all(hex_text.find(letter, start) < 0 for letter in "abcdef")

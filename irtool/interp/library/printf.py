"""C's `printf`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from irtool.interp.descriptors import POINTER
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.library.c import string_at
from irtool.interp.library.table import library
from irtool.interp.machine import Machine
from irtool.interp.printed import print_number, print_text
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array, unsigned, wrap
from irtool.ir.types import I32

_CONVERSION = re.compile(r"(%[^a-zA-Z%]*(?:hh|h|ll|l|z|j|t)?.?)", re.DOTALL)
_KNOWN = re.compile(r"(%[-+ 0]*\d{0,3}(\.\d{0,3})?)(hh|h|ll|l|z|j|t|)([diuxXocsfFeEgG])")
_WIDTHS = {"hh": 8, "h": 16, "": 32}


@library("printf", [POINTER], I32, variadic=True)
@library("printf", [POINTER], variadic=True)
def _printf(m: Machine, format: Data, *arguments: Data) -> Data:
    given, count = iter(arguments), 0
    for number, piece in enumerate(_CONVERSION.split(string_at(m, format))):
        if number % 2 and piece != "%%":
            text = _convert(m, piece, given)
        else:
            print_text(m, text := "%" if number % 2 else piece)
        count += len(text.encode(errors="surrogateescape"))
    return Data(np.int32(count))


def _convert(m: Machine, piece: str, given: Iterator[Data]) -> str:
    match = _KNOWN.fullmatch(piece)
    # Python pads an integer that has a precision in another way.
    if not match or (match[2] and match[4] in "diuxXo") or (match[3] and match[4] in "cs"):
        raise Unsupported(f"prints with {piece!r}, which the interpreter does not know")
    head, _, length, letter = match.groups()
    data, width = next(given, None), 64 if letter == "s" else _WIDTHS.get(length, 64)
    wanted = np.float64 if letter in "fFeEgG" else np.int64 if width == 64 else np.int32
    if not isinstance(data, Data) or data.shape or data.array.dtype != wanted:
        raise Undefined(f"needs an argument of {np.dtype(wanted)} for {piece!r}")
    if letter in "cs":
        byte = bytes([int(data.defined("a character")) % 256])
        text = string_at(m, data) if letter == "s" else byte.decode(errors="surrogateescape")
        print_text(m, text := f"{head}s" % text)
        return text
    spell = partial(_spell, head, letter, width)
    print_number(m, data, spell)
    return spell(data.array)


def _spell(head: str, letter: str, width: int, number: Array) -> str:
    if letter in "di":
        return f"{head}d" % int(wrap(number, width))
    if letter in "uxXo":
        return (re.sub("[+ ]", "", head) + letter) % int(unsigned(wrap(number, width), width))
    return (head + letter) % float(number)

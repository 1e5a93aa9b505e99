"""IR in colour, for a terminal."""

from __future__ import annotations

import re

from irtool.cli.excerpts import printable
from irtool.syntax.scanner import COMMENT, STRING, SUFFIX_ID, VALUE

# The terminal's own palette suits both dark and light themes. rich takes a hundred times as long.
_COLOURS = {
    "comment": "2",
    "string": "32",
    "value": "36",
    "symbol": "1;33",
    "type": "35",
    "op": "1;34",
    "number": "33",
}
_TOKEN = re.compile(
    rf"(?P<comment>{COMMENT})|(?P<string>{STRING})|(?P<value>{VALUE}|\^{SUFFIX_ID})"
    rf"|(?P<symbol>@(?:{STRING}|[\w$.]+))"
    rf"|(?P<type>[#!]{SUFFIX_ID}|(?:tensor|memref|vector|complex|tuple)(?:<[\d?*x]*+)(?:\w+>)?"
    r"|(?:[su]?i\d+|[bt]?f\d\w*|index)\b)"
    r"|(?P<op>[A-Za-z_][\w$]*+\.[\w$.]++|(?:module|return|call)\b)"
    r"|(?P<number>-?\d(?:[eE][-+]|[\w.])*+)|[A-Za-z_][\w$.]*+",
    re.ASCII,
)


def highlighted(text: str) -> str:
    """Control characters become visible, so that the input cannot steer the terminal."""
    return _TOKEN.sub(_painted, "\n".join(map(printable, text.split("\n"))))


def _painted(token: re.Match[str]) -> str:
    return f"\x1b[{_COLOURS[token.lastgroup]}m{token[0]}\x1b[0m" if token.lastgroup else token[0]

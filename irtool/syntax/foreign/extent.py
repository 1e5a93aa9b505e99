"""Finds where a foreign op ends, and which of its braces are regions.

MLIR has no statement terminator, and only the op's own dialect knows its syntax. A wrong guess
between two foreign ops is harmless, as both are printed as they came; a known op that is taken
for foreign text leaves its results undefined, so the input is refused.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from irtool.ir import registry
from irtool.syntax.cursor import PASTED
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.scanner import STRING

_SHORT_NAMES = frozenset(
    ["return", "call", "call_indirect", "constant", "module", "unrealized_conversion_cast", "yield"]
)
_ARROWS = frozenset(["->", "<-", "<->", "=>", "==>", "<=>"])
_OPERATORS = frozenset(["==", "!=", "<=", ">=", "<", "+", "-", "*", "/", "|", "&"])
_CONTINUES = _ARROWS | _OPERATORS | {",", ":", "::", "="}
# What follows the first word of `{key => value}`, and never an op's name without its dialect.
_AFTER_A_KEY = _CONTINUES - {"<"} | {">"}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_WORD = re.compile(r"[A-Za-z_][\w$.]*")
_SCALAR_TYPE = re.compile(r"[su]?i\d+|[bt]?f\d\w*|index|none")
_ENDS_A_BLOCK = re.compile(r"(?:.*\.)?(?:return|yield|terminator)")
_WHOLE_STRING = re.compile(STRING)


class Extent(NamedTuple):
    end: int
    """The position after the op's text, which leaves out a trailing `loc(...)`."""
    regions: list[int]
    """The position of each region's `{`."""


def find_extent(p: OpParser, start: int, block_end: int) -> Extent:
    """The extent of the foreign op whose name is at `start`."""
    tokens = p.tokens
    regions = []
    openers: list[int] = []
    location = None
    position = start + 1
    while position < block_end and (openers or not _starts_op(p, position, start)):
        token = tokens[position]
        if not openers and not (location == position - 1 and token == "("):
            is_location = token == "loc" and tokens[position + 1] == "("
            location = position if is_location and tokens[position - 1] not in _CONTINUES else None
        if token == "{" and _opens_region(p, position):
            regions.append(position)
            position = p.outline.regions[position].close
        elif token in _CLOSERS:
            openers.append(position)
        elif token in _CLOSERS.values():
            if not openers or _CLOSERS[tokens[openers.pop()]] != token:
                raise p.error(f"this '{token}' closes nothing", position)
        elif token[0] == '"' and not _WHOLE_STRING.fullmatch(token):
            raise p.error("this string is never closed", position)
        elif len(token) == 1 and not (token.isascii() and token.isprintable()):
            message = PASTED.get(token, f"the character {token!a} has no meaning here")
            raise p.error(message, position)
        position += 1
    if openers:
        raise p.error(f"this '{tokens[openers[-1]]}' is never closed", openers[-1])
    if tokens[start + 1] in (",", "="):
        raise p.error(f"'{tokens[start + 1]}' cannot follow the name of an op", start + 1)
    if tokens[position - 1] in _CONTINUES:
        raise p.error(f"expected more of this op after '{tokens[position - 1]}'", position - 1)
    return Extent(position if location is None else location, regions)


def ends_op(p: OpParser, start: int, block_end: int) -> bool:
    """Whether the op whose name is at `start` could end at the position in hand."""
    if p.pos == block_end or p.peek() == "loc" or _starts_op(p, p.pos, start):
        return True
    # After a keyword these could belong to a foreign op, but this op's format is known to end.
    name = p.peek()
    return "." in name and (_is_generic_name(p.tokens, p.pos) or bool(registry.lookup_op(name)))


def _word(token: str) -> str:
    """The word that a token is or starts with, if any."""
    match = _WORD.match(token)
    return match[0] if match else ""


def _is_generic_name(tokens: list[str], position: int) -> bool:
    return tokens[position][:1] == '"' and tokens[position + 1] == "("


def after_results(tokens: list[str], position: int) -> int | None:
    """The position after `%a, %b:2 =`, if that is what comes."""
    while tokens[position][:1] == "%":
        position += 3 if tokens[position + 1] == ":" and tokens[position + 2].isdigit() else 1
        if tokens[position] != ",":
            return position + 1 if tokens[position] == "=" else None
        position += 1
    return None


def _starts_op(p: OpParser, position: int, current: int) -> bool:
    tokens, starts_line = p.tokens, p.document.starts_line
    previous, following = tokens[position - 1], tokens[position + 1]
    if previous in _CONTINUES:
        return False
    if (name_position := after_results(tokens, position)) is not None:
        name = _word(tokens[name_position])
        if "." in name or name in _SHORT_NAMES or _is_generic_name(tokens, name_position):
            return True
        return bool(name) and starts_line(position)
    name = _word(tokens[position])
    is_dotted = "." in name
    is_short = name in _SHORT_NAMES and following != "("
    if not (((is_dotted or is_short) and following != "=") or _is_generic_name(tokens, position)):
        return False
    if starts_line(position):
        return True
    if is_short and not _is_short_op(name, following):
        return False
    if position - 1 == current:
        return name == "return" or (is_dotted and registry.is_complete(name))
    is_keyword = _WORD.fullmatch(previous) and not _SCALAR_TYPE.fullmatch(previous)
    if is_keyword or previous[0] == '"':
        return False
    return not (is_dotted and following == "(") or registry.lookup_op(name) is not None


def _is_short_op(name: str, following: str) -> bool:
    """In mid line most short names are keywords, as in `fir.global @g constant : i32`."""
    return (name == "return" and following not in _CONTINUES) or (name + following[:1] == "call@")


def _opens_region(p: OpParser, position: int) -> bool:
    tokens = p.tokens
    first, second = tokens[position + 1 : position + 3]
    if tokens[position - 1] == "attributes":
        return False
    if first == "}":
        # Either reading means the same, but only a region can take the arguments before it.
        return tokens[position - 1] not in _CONTINUES
    if first[0] == "^" or _is_generic_name(tokens, position + 1):
        return True
    if (name_position := after_results(tokens, position + 1)) is not None:
        return bool(_word(tokens[name_position])) or _is_generic_name(tokens, name_position)
    if not _word(first) or (second in _AFTER_A_KEY and "." not in first):
        return False
    if second == "}":
        return bool(_ENDS_A_BLOCK.fullmatch(first)) or p.document.starts_line(position + 1)
    return second not in ("=", ",")

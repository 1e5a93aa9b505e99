"""The text of a dialect's types and attributes: `#dialect.name<...>` or `#dialect<...>`."""

from __future__ import annotations

import re
from collections.abc import Callable

from irtool.ir.attributes import Attribute, OpaqueAttr
from irtool.ir.types import OpaqueType, Type
from irtool.syntax.strings import unquote

_STRING = r'"(?:[^"\\]|\\.)*+"'
# Each of these skips strings, so that what they hold is left alone.
_COMMENTS = rf"{_STRING}|//.*+(\n)?"
_ALIASES = rf"{_STRING}|([#!][\w$-]++)(?![.<])"
_BLANKS = rf"({_STRING})|(?<=[\w$.#!@%])(\s+)(?=[\w$.])|(?<=[-/])(\s+)(?=[>/])|\s+|(,)"
_SHORT_FORM = r"[A-Za-z][\w.]*(?:<.*>)?"
# A longer alias is not copied into the text that names it: chains of them grow exponentially.
_LONGEST_INLINED = 2000
HOLE = "\0"
NO_NUL = "a NUL byte cannot be carried through; in a string, write \\00"


def is_alias(name: str) -> bool:
    return "." not in name and "<" not in name


def dialect_of(text: str) -> str:
    return text[1:].partition("<")[0].partition(".")[0]


def name_and_body(token: str) -> tuple[str, int, int]:
    """`a.b` for `#a.b<c>` or `#a<b c>`, and the start and end of what follows the name."""
    match = re.match(r".([^.<]*)(?:\.|(<)\s*)([\w$.-]*)", token)
    assert match is not None
    return f"{match[1]}.{match[3]}", match.end(), len(token) - bool(match[2])


def preferred_form(text: str) -> str:
    """`#a.b<c>` where that form can hold the contents, else `#a<...>`; MLIR prints them so."""
    prefix = text[0] + dialect_of(text)
    rest = text[len(prefix) :]
    contents = rest[1:] if rest.startswith(".") else rest[1:-1]
    if re.fullmatch(_SHORT_FORM, contents, re.ASCII | re.DOTALL) and _ends_once(contents):
        return f"{prefix}.{contents}"
    return f"{prefix}<{contents}>"


def _ends_once(contents: str) -> bool:
    """False for `a<b> c<d>`, whose short form would end at the first `>`."""
    depth = 0
    for match in re.finditer(rf"{_STRING}|->|[<>]=|([<>])", contents):
        if match[1]:
            depth += 1 if match[1] == "<" else -1
            if not depth:
                return match.end() == len(contents)
    return True


def without_comments(text: str) -> str:
    """A `//` with no line break after it is no comment: the body's `>` is on that line."""
    if "//" not in text:
        return text
    return re.sub(_COMMENTS, lambda match: " " if match[1] else match[0], text)


def replace_aliases(text: str, replace: Callable[[str], str]) -> str:
    """Apply `replace` to each `#name` or `!name` that may be an alias."""
    if "#" not in text[1:] and "!" not in text[1:]:
        return text
    return re.sub(_ALIASES, lambda match: replace(match[1]) if match[1] else match[0], text)


def canonical(
    text: str, aliases: dict[str, Type | Attribute], is_small: Callable[[str], bool]
) -> tuple[str, list[Type | Attribute]]:
    """Text that is the same for all spellings with the same tokens, and what fills its holes.

    Raises ValueError on a bad string.
    """
    references: list[Type | Attribute] = []

    def resolve(name: str) -> str:
        if name not in aliases:
            return name
        value = aliases[name]
        has_holes = isinstance(value, (OpaqueAttr, OpaqueType)) and value.references
        if not has_holes and is_small(name):
            spelled = str(value)
            # Two distinct attributes, or two resources, may well be spelled alike.
            if len(spelled) <= _LONGEST_INLINED and not has_identity(spelled):
                return spelled
        references.append(value)
        return HOLE

    def respace(match: re.Match[str]) -> str:
        string, between_words, between_marks, comma = match.groups()
        if string:
            unquote(string)
        return string or (", " if comma else " " if between_words or between_marks else "")

    return re.sub(_BLANKS, respace, replace_aliases(without_comments(text), resolve)), references


def spaced(text: str) -> str:
    """Canonical text with `{key = value}` as its dialect would print it."""
    return text if '"' in text else re.sub(r"((?:\{|, )\w+)=(?!=)", r"\1 = ", text)


def has_identity(text: str) -> bool:
    return "distinct" in text or "dense_resource" in text

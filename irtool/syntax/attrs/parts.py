"""Finds the types and attributes inside one, even where it is only known as text."""

from __future__ import annotations

import re
from collections.abc import Iterator

from irtool.ir.attributes import Attribute, OpaqueAttr
from irtool.ir.interning import Interned
from irtool.ir.types import OpaqueType, Type
from irtool.syntax.attrs.parser import TextError, parse_prefix
from irtool.syntax.attrs.reader import AttributeReader

_NAME = re.compile(r'"(?:[^"\\]|\\.)*+"|([#!][\w$-]++[.<])')


def parts_of(whole: Type | Attribute | str) -> Iterator[Type | Attribute]:
    """`whole` and all within it, each once, outer ones and earlier ones first.

    In text, such as a foreign op's, it finds what starts with `!dialect` or `#dialect`.
    """
    seen: set[Interned] = set()
    pending: list[object] = [tuple(_values_in(whole, 0)) if isinstance(whole, str) else whole]
    while pending:
        part = pending.pop()
        if isinstance(part, tuple):
            pending += reversed(part)
        elif isinstance(part, Type | Attribute) and part not in seen:
            seen.add(part)
            yield part
            pending.append(tuple(getattr(part, field) for field in part.__match_args__))
            if isinstance(part, OpaqueType | OpaqueAttr):
                pending.append(tuple(_values_in(str(part) if part.references else part.text, 1)))


def _values_in(text: str, position: int) -> Iterator[Type | Attribute]:
    reader = AttributeReader()
    while match := _NAME.search(text, position):
        position = match.end()
        if match[1]:
            start, read = (
                ("type", reader.type) if match[1][0] == "!" else ("attribute", reader.attribute)
            )
            try:
                _, end = parse_prefix(text, start, match.start())
                yield read(text[match.start() : end])
            except TextError:
                continue  # Only its dialect knows what that text is.
            position = end

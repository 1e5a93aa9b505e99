"""Parses a file's skeleton with grammar/structure.lark: its sections, regions and blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from lark import Lark
from lark.exceptions import UnexpectedToken

from irtool.ir.diagnostics import IRError
from irtool.syntax.grammars import load_grammar
from irtool.syntax.scanner import Document

_TYPE_START = r"[(!]|(?:[su]?i\d+|b?f\d+|index)$|\w+<"


class _Landmark:
    """A token for Lark, which takes several times as long to make one of its own."""

    __slots__ = ("position", "type")

    def __init__(self, type: str, position: int) -> None:
        self.type = type
        self.position = position


class RegionOutline:
    """The positions of a region's braces and labels."""

    __slots__ = ("close", "inner", "labels", "open")

    def __init__(self, open: int, labels: list[int], close: int, inner: list[RegionOutline]):
        self.open = open
        self.labels = labels
        self.close = close
        self.inner = inner


class Outline:
    """`sections` has the position of each alias definition and resource section.

    `regions` goes by the position of the `{`, and has any loose braces, whatever they turn out
    to mean: `{}` can be a region or a dictionary.
    """

    def __init__(self, document: Document) -> None:
        feed: Any = _parser().parse_interactive("").parser_state.feed_token
        try:
            for token in _landmarks(document):
                feed(token)
            top = feed(_Landmark("$END", document.end), is_end=True)
        except UnexpectedToken as error:
            raise _explain(document, error.token) from None
        self.sections: list[int]
        self.sections, pending = top
        self.regions: dict[int, RegionOutline] = {}
        while pending:
            region = pending.pop()
            self.regions[region.open] = region
            pending += region.inner


def _landmarks(document: Document) -> Iterator[_Landmark]:
    """The tokens that shape a file."""
    tokens = document.tokens
    depth = 0
    for match in re.finditer(r"[{}^#!](?:(?<![#!])|(?==))", document.initials):
        position = match.start()
        token = tokens[position]
        if token == "{":
            depth += 1
            yield _Landmark("OPEN", position)
        elif token == "}":
            depth -= 1
            yield _Landmark("CLOSE", position)
        elif token[0] == "^":
            if tokens[position - 1] == "{" or _is_label(document, position):
                yield _Landmark("LABEL", position)
        elif token[0] == "{":
            if token.startswith("{-#"):
                yield _Landmark("RESOURCES", position)
        # In `memref.global @g : !type = ...` the alias is used, not defined.
        elif depth == 0 and tokens[position + 1] == "=" and tokens[position - 1] != ":":
            yield _Landmark("ALIAS", position)


def _is_label(document: Document, position: int) -> bool:
    """Whether a `^name` after an op starts a block, rather than names a successor."""
    tokens = document.tokens
    colon = position + 1
    depth = 0
    while tokens[colon] == "(" or (depth and tokens[colon][:1] not in "^"):
        depth += (tokens[colon] == "(") - (tokens[colon] == ")")
        colon += 1
    # `unwind ^bb1 : () -> ()` goes on with a type, and a block never does.
    return tokens[colon] == ":" and not re.match(_TYPE_START, tokens[colon + 1])


class _OutlineBuilder:
    """Lark calls these as it reduces each rule. A section or block is (position, regions)."""

    def start(self, children: list[Any]) -> tuple[list[int], list[RegionOutline]]:
        positions: list[int] = []
        regions: list[RegionOutline] = []
        for child in children:
            if isinstance(child, RegionOutline):
                regions.append(child)
            else:
                positions.append(child[0])
                regions += child[1]
        return positions, regions

    def section(self, children: list[Any]) -> tuple[int, list[RegionOutline]]:
        return children[0].position, children[1:]

    block = section

    def region(self, children: list[Any]) -> RegionOutline:
        labels, inner = self.start(children[1:-1])
        return RegionOutline(children[0].position, labels, children[-1].position, inner)


@cache
def _parser() -> Lark:
    return load_grammar("structure", lexer="basic", transformer=_OutlineBuilder())


def _explain(document: Document, token: Any) -> IRError:
    messages = {
        "CLOSE": "this '}' closes nothing",
        "LABEL": "a block label must be inside a region",
        "RESOURCES": "'{-#' must be outside all regions; is a '}' missing before it?",
    }
    if token.type in messages:
        return IRError(messages[token.type], (document, token.position))
    unclosed = []
    for position, text in enumerate(document.tokens):
        if text == "{":
            unclosed.append(position)
        elif text == "}":
            unclosed.pop()
        elif text[:1] == '"' and (len(text) == 1 or text[-1] != '"'):
            return IRError("this string is never closed", (document, position))
    return IRError("this '{' is never closed", (document, unclosed[-1]))

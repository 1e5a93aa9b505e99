"""Parses a file's skeleton with grammar/structure.lark: its sections, regions and blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token
from lark.exceptions import UnexpectedToken

from irtool.ir.diagnostics import IRError
from irtool.syntax.grammars import load_grammar
from irtool.syntax.scanner import Document

_TYPE_START = re.compile(r"[(!]|(?:[su]?i\d+|b?f\d+|index)$|\w+<")


class RegionOutline(NamedTuple):
    """The positions of a region's braces and labels."""

    open: int
    labels: list[int]
    close: int
    inner: list[RegionOutline]


class Outline:
    """`sections` has the position of each alias definition and resource section.

    `regions` goes by the position of the `{`, and has any loose braces, whatever they turn out
    to mean: `{}` can be a region or a dictionary.
    """

    def __init__(self, document: Document) -> None:
        feed = _parser().parse_interactive("").parser_state.feed_token
        try:
            for token in _landmarks(document):
                feed(token)
            top: Any = feed(Token("$END", ""), is_end=True)
        except UnexpectedToken as error:
            raise _explain(document, error.token) from None
        self.sections: list[int]
        self.sections, pending = top
        self.regions: dict[int, RegionOutline] = {}
        while pending:
            region = pending.pop()
            self.regions[region.open] = region
            pending += region.inner


def _landmarks(document: Document) -> Iterator[Token]:
    """The tokens that shape a file. Each one's value is its position."""
    tokens = document.tokens
    depth = 0
    for position in [i for i, token in enumerate(tokens) if token and token[0] in "{}^#!"]:
        token = tokens[position]
        if token == "{":
            depth += 1
            yield Token("OPEN", position)
        elif token == "}":
            depth -= 1
            yield Token("CLOSE", position)
        elif token[0] == "^":
            if _is_label(document, position):
                yield Token("LABEL", position)
        elif token[0] == "{":
            if token.startswith("{-#"):
                yield Token("RESOURCES", position)
        # In `memref.global @g : !type = ...` the alias is used, not defined.
        elif depth == 0 and tokens[position + 1] == "=" and tokens[position - 1] != ":":
            yield Token("ALIAS", position)


def _is_label(document: Document, position: int) -> bool:
    """Whether the `^name` here starts a block, rather than names a successor."""
    tokens = document.tokens
    if tokens[position - 1] == "{":
        return True
    colon = position + 1
    depth = 0
    while tokens[colon] == "(" or (depth and tokens[colon][:1] not in "^"):
        depth += (tokens[colon] == "(") - (tokens[colon] == ")")
        colon += 1
    # `unwind ^bb1 : () -> ()` goes on with a type, and a block never does.
    return tokens[colon] == ":" and not _TYPE_START.match(tokens[colon + 1])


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
        return children[0].value, children[1:]

    block = section

    def region(self, children: list[Any]) -> RegionOutline:
        labels, inner = self.start(children[1:-1])
        return RegionOutline(children[0].value, labels, children[-1].value, inner)


@cache
def _parser() -> Lark:
    return load_grammar("structure", lexer="basic", transformer=_OutlineBuilder())


def _explain(document: Document, token: Token) -> IRError:
    messages = {
        "CLOSE": "this '}' closes nothing",
        "LABEL": "a block label must be inside a region",
        "RESOURCES": "'{-#' must be outside all regions; is a '}' missing before it?",
    }
    if token.type in messages:
        return IRError(messages[token.type], (document, token.value))
    unclosed = []
    for position, text in enumerate(document.tokens):
        if text == "{":
            unclosed.append(position)
        elif text == "}":
            unclosed.pop()
        elif text[:1] == '"' and (len(text) == 1 or text[-1] != '"'):
            return IRError("this string is never closed", (document, position))
    return IRError("this '{' is never closed", (document, unclosed[-1]))

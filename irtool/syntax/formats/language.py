"""What the formats of ops, types and attributes share: grammar/format.lark, and spacing."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from lark import Lark

from irtool.syntax.grammars import load_grammar


@cache
def _parser() -> Lark:
    return load_grammar("format", lexer="basic")


@cache
def parse_format(syntax: str) -> Sequence[Any]:
    """The tree of each element."""
    # MLIR's formats spell `=>` as two literals, but it is scanned as one token.
    if "`=`" in syntax:
        syntax = re.sub(r"`(=|<(?=`[\s`]*=))`\s*(?:``\s*)?`([=>])`", r"`\1\2`", syntax)
    return _parser().parse(syntax).children


class Spacing:
    """Says what blank goes before each element in turn, by the rules of MLIR's formats."""

    def __init__(self) -> None:
        self.may_space = True
        self.after_punctuation = False

    def literal(self, text: str) -> str:
        hugging = ">)}]," if self.after_punctuation else "<>(){}[],"
        space = " " if self.may_space and (len(text) > 1 or text not in hugging) else ""
        self.may_space = text not in ("<", "(", "{", "[")
        self.after_punctuation = not (text[0].isalpha() or text[0] == "_")
        return space

    def whitespace(self, text: str) -> None:
        self.may_space, self.after_punctuation = False, text != " "

    def value(self) -> str:
        space = " " if self.may_space or not self.after_punctuation else ""
        self.may_space, self.after_punctuation = True, False
        return space

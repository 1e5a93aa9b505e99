"""Text to a syntax tree, by grammar/attributes.lark.

Lark's contextual lexer compiles a regular expression per parser state, which would double the
start-up time. This one joins the grammar's terminals into a single expression instead.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from lark import Token, UnexpectedToken

from irtool.syntax.grammars import load_grammar

MAX_DEPTH = 256
TOO_DEEP = f"types and attributes nest more than {MAX_DEPTH} deep here"
TYPE_START = re.compile(
    r"[(!]|(?:[su]?i\d+|[bt]?f\d\w*|index|none|token|tensor|memref|vector|complex|tuple)(?![\w$.])"
)
ATTRIBUTE_START = re.compile(
    r'[-\d"#@\[{]|(?:true|false|unit|dense|dense_resource|sparse|array|affine_map|affine_set'
    r"|strided|distinct|loc)(?![\w$.])"
)

_CONTEXTUAL = ("DIMENSIONS", "SCALAR", "SCALARS", "PAIRS", "ROWS")
_RUN_OPENER = {"PAIRS": "(", "ROWS": "["}
_SHOWN = 40
_NESTING = dict.fromkeys("([{<", 1) | dict.fromkeys(")]}>", -1)
_CLOSER = dict(zip("([{<", ")]}>", strict=True))
_BODY_PUNCTUATION = re.compile(r'->|[<>]=?|[][(){}"\0]')


class TextError(Exception):
    """A fault at `offset` in the text that was being read."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.message = message
        self.offset = offset


class Node:
    """A rule of the grammar, and what it matched: nodes, tokens, and None for absent parts."""

    __slots__ = ("children", "data")

    def __init__(self, data: str, children: list[Any]) -> None:
        self.data = data
        self.children = children


def error_at(where: Node | Token, message: str) -> TextError:
    pending: list[Node | Token | None] = [where]
    while pending:
        item = pending.pop()
        if isinstance(item, Token):
            return TextError(message, item.start_pos or 0)
        if item is not None:
            pending += reversed(item.children)
    return TextError(message)


class Parsed:
    """A tree, how deep its brackets go, and each `#name` or `!name` with the depth it is at."""

    __slots__ = ("depth", "end", "names", "tree")

    def __init__(self, tree: Node, depth: int, names: list[tuple[Token, int]], end: int) -> None:
        self.end = end
        self.tree = tree
        self.depth = depth
        self.names = names


class _Parser:
    def __init__(self) -> None:
        self.lark = load_grammar(
            "attributes",
            start=["type", "attribute", "subscripts", "metadata"],
            lexer="basic",
            tree_class=Node,
        )
        terminals = sorted(self.lark.terminals, key=lambda terminal: -terminal.priority)
        self.literals = {t.pattern.value: t.name for t in terminals if t.pattern.type == "str"}
        self.patterns = {t.name: t.pattern.value for t in terminals if t.pattern.type == "re"}
        self.contextual: dict[str, re.Pattern[str]] = {}
        self.skip_blanks = re.compile(f"(?:{self.patterns['BLANK']})*+", re.ASCII).match
        self.match_string = re.compile(self.patterns["STRING"]).match
        marks = sorted((mark for mark in self.literals if not mark[0].isalpha()), key=len)
        groups = [
            f"(?P<{name}>{pattern})"
            for name, pattern in self.patterns.items()
            if name not in (*_CONTEXTUAL, "BLANK", "STRING")
        ]
        # Longer marks (`->`, `#-}`) go before the patterns, and single characters after them.
        options = [*(re.escape(mark) for mark in marks if len(mark) > 1), *groups, "."]
        self.match_token = re.compile("|".join(options), re.ASCII | re.DOTALL).match

    def parse(self, text: str, start: str, position: int, is_prefix: bool = False) -> Parsed:
        parser = self.lark.parse_interactive("", start)
        depth = deepest = 0
        names: list[tuple[Token, int]] = []
        state = parser.parser_state
        actions = state.parse_conf.states
        try:
            while True:
                if text[position : position + 1] in " \n\t\r/":
                    blanks = self.skip_blanks(text, position)
                    position = blanks.end() if blanks else position
                    if position == len(text):
                        tree: Any = parser.feed_token(Token("$END", "", position))
                        return Parsed(tree, deepest, names, position)
                kind, end = self.scan(text, position, actions[state.position])
                value = text[position:end]
                # A Token copies its text, which may be a huge string: only `value` is whole.
                token = Token(kind, value[:_SHOWN] if kind == "STRING" else value, position)
                token.value = value
                parser.feed_token(token)
                if kind in ("HASH_NAME", "BANG_NAME"):
                    names.append((token, depth))
                elif end - position == 1:
                    depth += _NESTING.get(value, 0)
                    if depth > deepest:
                        deepest = depth
                        if depth > MAX_DEPTH:
                            raise TextError(TOO_DEEP, position)
                position = end
        except UnexpectedToken as error:
            if is_prefix and not depth:
                if state.position == state.parse_conf.end_state:
                    return Parsed(state.value_stack[-1], deepest, names, position)
                with suppress(UnexpectedToken):
                    tree = parser.feed_token(Token("$END", "", position))
                    return Parsed(tree, deepest, names, position)
            found = f"'{error.token[:_SHOWN]}'" if error.token else "nothing more"
            wanted = self.describe(error.expected)
            raise TextError(f"expected {wanted}, but found {found}", position) from None

    def scan(self, text: str, position: int, expected: Container[str]) -> tuple[str, int]:
        """The kind and the end of the token that starts at `position`."""
        if text[position] == '"':
            return "STRING", self.string_end(text, position)
        for kind in _CONTEXTUAL:
            if kind in expected and text.startswith(_RUN_OPENER.get(kind, ""), position):
                if kind not in self.contextual:
                    self.contextual[kind] = re.compile(self.patterns[kind], re.ASCII)
                if match := self.contextual[kind].match(text, position):
                    return kind, match.end()
        match = self.match_token(text, position)
        assert match is not None
        kind, end = match.lastgroup or self.literals.get(match[0], ""), match.end()
        if kind == "NAME":
            if (keyword := self.literals.get(match[0], "")) in expected:
                kind = keyword
        elif kind in ("HASH_NAME", "BANG_NAME") and text.startswith("<", end):
            end = self.body_end(text, end)
        return kind, end

    def string_end(self, text: str, start: int) -> int:
        # A constant of many megabytes has no escapes, and `find` is ten times as fast as `re`.
        end = text.find('"', start + 1)
        if end - start > 1000 and all(text.find(c, start, end) < 0 for c in "\\\n\v\f"):
            return end + 1
        if match := self.match_string(text, start):
            return match.end()
        raise TextError("this string does not end on its line", start)

    def body_end(self, text: str, start: int) -> int:
        """The end of a dialect's `<...>`, which holds any text with paired brackets."""
        closers: list[str] = []
        position = start
        while match := _BODY_PUNCTUATION.search(text, position):
            mark, position = match[0], match.end()
            if mark == '"':
                position = self.string_end(text, match.start())
            elif mark == "->" or (mark in ("<=", ">=") and closers[-1:] == [")"]):
                continue
            elif mark[0] in _CLOSER:
                closers.append(_CLOSER[mark[0]])
                if len(closers) > MAX_DEPTH:
                    raise TextError(TOO_DEEP, match.start())
            elif mark[0] != (closer := closers.pop()):
                raise TextError(f"expected '{closer}', but found {mark[0]!r}", match.start())
            elif not closers:
                return match.start() + 1
        raise TextError("this '<' is never closed", start)

    def describe(self, expected: Iterable[str]) -> str:
        kinds = set(expected)
        for keyword, phrase in _PHRASES.items():
            if keyword in kinds:
                return phrase
        spellings = {name: f"'{literal}'" for literal, name in self.literals.items()}
        spellings |= {"$END": "nothing more", "COMPARISON": "a comparison", "INTEGER": "an integer"}
        words = {spellings.get(kind, "a " + kind.lower().replace("_", " ")) for kind in kinds}
        return " or ".join(sorted(words))


# Where the parser can take one of these terminals, it can take a whole class of things.
_PHRASES = {
    "DENSE": "an attribute",
    "DIMENSIONS": "a size followed by 'x', or an element type",
    "TENSOR": "a type",
    "CALLSITE": "a location",
    "VALUE": "an affine expression",
    "FLOORDIV": "an affine operator or the end of the expression",
    "SCALAR": "an element",
    "SCALARS": "an element",
}

_parser = cache(_Parser)


def parse(text: str, start: str, offset: int = 0) -> Parsed:
    return _parser().parse(text, start, offset)


def parse_prefix(text: str, start: str, offset: int) -> tuple[Node, int]:
    """What starts at `offset`, and where the text after it does."""
    parsed = _parser().parse(text, start, offset, is_prefix=True)
    return parsed.tree, parsed.end

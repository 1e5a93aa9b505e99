"""A position in a document's tokens, and the reading of everything there but values and ops."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeVar

from irtool.ir.attributes import Attribute, DictAttr, TypeAttr
from irtool.ir.diagnostics import IRError
from irtool.ir.types import FunctionType, Type
from irtool.syntax.attrs.parser import ATTRIBUTE_START, TYPE_START, TextError
from irtool.syntax.scanner import END, Document
from irtool.syntax.strings import unquote

T = TypeVar("T")

MAX_NESTING = 256
CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
PASTED = {
    "\xa0": "this is a no-break space, as from a web page; replace each with a plain space",
    "\u201c": "this is a curly quote, as from a word processor; replace each with a plain one",
    "\x1b": "this is a terminal's colour code; save the text without colours",
}

_TAKES_TYPE = re.compile(r'[-\d"]|(?:dense|dense_resource|sparse)\b|#[\w$-]+[.<]')
_LONG_CONSTANT = 4096
_KEYWORD = r"[A-Za-z_][\w$.]*"
_INTEGER = re.compile(r"-?(?:\d{1,20}|0x[0-9a-fA-F]{1,20})")


class Cursor:
    """Each reading method moves past what it read, or raises an IRError at the token in hand."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.tokens = document.tokens
        self.pos = 0
        self.reader = document.attributes
        self.evidence = self.reader.evidence
        self._known_types: dict[str, Type] = {}
        self._type_depth = 0

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.pos + ahead]

    def accept(self, token: str) -> bool:
        if self.tokens[self.pos] == token:
            self.pos += 1
            return True
        return False

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            if self.tokens[self.pos] != token:
                raise self.expected(f"'{token}'")
            self.pos += 1

    def error(self, message: str, at: int | None = None) -> IRError:
        return IRError(message, (self.document, self.pos if at is None else at))

    def expected(self, what: str) -> IRError:
        token = self.peek()
        if token == END:
            return self.error(f"expected {what}, but the input ends")
        if token in PASTED:
            return self.error(PASTED[token])
        shown = token.partition("\n")[0][:40]
        return self.error(f"expected {what}, found '{shown}{'' if shown == token else '...'}'")

    def separated(self, read: Callable[[], T]) -> list[T]:
        """One or more items, with commas between."""
        items = [read()]
        while self.tokens[self.pos] == ",":
            self.pos += 1
            items.append(read())
        return items

    def listed(self, brackets: str, read: Callable[[], T]) -> list[T]:
        """Any number of items in `brackets`, such as "()", with commas between."""
        self.expect(brackets[0])
        if self.accept(brackets[1]):
            return []
        items = self.separated(read)
        if not self.accept(brackets[1]):
            raise self.expected(f"',' or '{brackets[1]}'")
        return items

    def keyword(self, choices: Collection[str] = ()) -> str:
        """A bare word; with `choices`, one of those, which may also be quoted."""
        word = self.peek()
        if choices and word[:1] == '"' == word[-1:]:
            word = word[1:-1]
        if not (word in choices if choices else re.fullmatch(_KEYWORD, word)):
            raise self.expected(f"one of {', '.join(choices)}" if choices else "a keyword")
        self.pos += 1
        return word

    def integer(self) -> int:
        """A signed integer of 64 bits."""
        sign = -1 if self.accept("-") else 1
        token = self.peek()
        if not _INTEGER.fullmatch(token):
            raise self.expected("an integer")
        value = sign * int(token, 16 if "x" in token else 10)
        if not -(1 << 63) <= value < 1 << 63:
            raise self.error("this integer does not fit in 64 bits")
        self.pos += 1
        return value

    def string(self) -> str:
        if self.peek()[:1] != '"':
            raise self.expected("a string")
        return self._unquote(self.peek())

    def symbol(self) -> str:
        """The name in `@name` or `@"name"`."""
        token = self.peek()
        if token[:1] != "@" or token == "@":
            raise self.expected("a symbol such as @name")
        if token[1] == '"':
            return self._unquote(token[1:])
        self.pos += 1
        return token[1:]

    def _unquote(self, token: str) -> str:
        if len(token) < 2 or token[-1] != '"':
            raise self.error("this string is never closed")
        try:
            text = unquote(token)
        except ValueError as error:
            raise self.error(str(error)) from None
        self.pos += 1
        return text

    def skip_brackets(self) -> None:
        """Move past the bracket in hand and all up to its partner."""
        openers = [self.pos]
        while openers:
            self.pos += 1
            token, opener = self.peek(), self.tokens[openers[-1]]
            if token == CLOSERS[opener]:
                openers.pop()
            elif token in CLOSERS and (token != "<" or self.peek(1) != "="):
                openers.append(self.pos)
                if len(openers) > 2 * MAX_NESTING:
                    raise self.too_deep()
            elif token in (END, ")", "]", "}"):
                raise self.error(f"this '{opener}' is never closed", openers[-1])
        self.pos += 1

    def too_deep(self) -> IRError:
        return self.error(f"nesting is deeper than the limit of {MAX_NESTING}")

    def _skip_word(self) -> None:
        """Move past a token, and a `<...>` that came apart from it."""
        self.pos += 1
        if self.tokens[self.pos] == "<":
            self.skip_brackets()

    def read_span(self, read: Callable[..., T], start: int, end: int, *args: Any) -> T:
        """Hand the text of tokens `start` to `end - 1` to a method of the attribute reader."""
        span = self.tokens[start:end]
        if "<" not in span:
            try:
                return read(" ".join(span), *args)
            except TextError:
                pass  # Read it again as written, to learn the true column.
        try:
            return read(self.document.text_between(start, end), *args)
        except TextError as error:
            offset = self.document.offset(start) + error.offset
            raise IRError(error.message, (self.document.characters, offset)) from None

    def at_type(self) -> bool:
        return TYPE_START.match(self.tokens[self.pos]) is not None

    def type(self) -> Type:
        start = self.pos
        token = self.tokens[start]
        known = self._known_types.get(token)
        if known is not None:
            self.pos = start + 1
            return known
        if token == "(":
            self._type_depth += 1
            try:
                if self._type_depth > MAX_NESTING:
                    raise self.too_deep()
                return FunctionType(*self.signature())
            finally:
                self._type_depth -= 1
        if not self.at_type():
            raise self.expected("a type")
        self._skip_word()
        type = self.read_span(self.reader.type, start, self.pos)
        if self.pos == start + 1 and (token[0] != "!" or token[-1] == ">"):
            self._known_types[token] = type
        return type

    def abbreviated_type(self, name: str) -> Type:
        """A type that may be written as just `<...>`, without the `name` that follows its `!`."""
        start = self.pos
        if (body := self.angled()) is None:
            return self.type()
        try:
            return self.reader.type(f"!{name}<{body}>")
        except TextError as error:
            raise self.error(error.message, start) from None

    def types(self) -> list[Type]:
        """One or more types, with commas between."""
        return self.separated(self.type)

    def colon_type(self) -> Type:
        self.expect(":")
        return self.type()

    def result_types(self) -> list[Type]:
        """What follows an arrow: one type, or a list in parentheses."""
        return self.listed("()", self.type) if self.tokens[self.pos] == "(" else [self.type()]

    def arrow_types(self) -> list[Type]:
        """An optional `-> types`."""
        return self.result_types() if self.accept("->") else []

    def signature(self) -> tuple[Sequence[Type], Sequence[Type]]:
        """The inputs and results of a function type."""
        if self.tokens[self.pos] == "(":
            inputs = self.listed("()", self.type)
            self.expect("->")
            return inputs, self.result_types()
        start = self.pos
        aliased = self.type()
        if not isinstance(aliased, FunctionType):
            self.pos = start
            raise self.expected("a function type")
        return aliased.inputs, aliased.results

    def at_attribute(self) -> bool:
        return ATTRIBUTE_START.match(self.peek()) is not None or self.at_type()

    def attribute(self, literal_type: Type | None = None, *, typed: bool = True) -> Attribute:
        """An attribute. It takes a following `: type`, unless that is known or `typed` is false."""
        start = self.pos
        if self.peek() == "(":
            return TypeAttr(self.type())
        if typed and literal_type is None and (constant := self._long_hex_constant()):
            return constant
        self.skip_attribute(typed and literal_type is None)
        return self.read_span(self.reader.attribute, start, self.pos, literal_type)

    def _long_hex_constant(self) -> Attribute | None:
        start, token = self.pos, self.tokens[self.pos]
        if len(token) < _LONG_CONSTANT or self.peek(1) != ":":
            return None
        self.pos += 1
        constant = self.reader.hex_constant(token, self.colon_type())
        if constant is None:
            self.pos = start
        return constant

    def skip_attribute(self, typed: bool = True) -> None:
        token = self.peek()
        if not self.at_attribute():
            raise self.expected("an attribute")
        if token == "(":
            self.type()
        elif token in CLOSERS:
            self.skip_brackets()
        elif token == "-":
            self.pos += 2
        elif token in ("loc", "distinct") and self.peek(1) in CLOSERS:
            self.pos += 1
            self.skip_brackets()
            if token == "distinct":
                self._skip_angled()
        elif token[0] == "@":
            self.pos += 1
            while self.accept("::"):
                self.symbol()
        else:
            self._skip_word()
        if typed and self.peek() == ":" and _TAKES_TYPE.match(token):
            self.colon_type()

    def _skip_angled(self) -> None:
        if self.peek() == "<":
            self.skip_brackets()
        elif self.peek()[:1] == "<":
            self.pos += 1

    def angled(self, keyword: str = "") -> str | None:
        """The text inside an optional `keyword<...>`."""
        start, token = self.pos, self.peek()
        if not token.startswith(keyword):
            return None
        if token.startswith("<", len(keyword)) and token[-1] == ">":
            self.pos += 1
            return token[len(keyword) + 1 : -1]
        if keyword and token == keyword:
            self.pos += 1
        opener = self.pos
        if self.peek() != "<":
            self.pos = start
            return None
        self.skip_brackets()
        return self.document.text_between(opener, self.pos)[1:-1]

    def at_dict(self) -> bool:
        token = self.tokens[self.pos]
        return token[:1] == "{" and not token.startswith("{-#")

    def attr_dict(self) -> Mapping[str, Attribute]:
        """An optional `{key = value, ...}`."""
        if not self.at_dict():
            return {}
        attr = self.attribute()
        assert isinstance(attr, DictAttr)
        return attr.entries

    def properties(self) -> Attribute:
        """The attribute in `<{...}>`."""
        start = self.pos
        if self.accept("<"):
            properties = self.attribute()
            self.expect(">")
            return properties
        self.pos += 1
        # A blank in place of the `<` keeps the columns of errors right.
        return self.read_span(lambda text: self.reader.attribute(" " + text[1:-1]), start, self.pos)

    def keyword_attr_dict(self) -> Mapping[str, Attribute]:
        """An optional `attributes {key = value, ...}`."""
        if not self.accept("attributes"):
            return {}
        if not self.at_dict():
            raise self.expected("'{'")
        return self.attr_dict()

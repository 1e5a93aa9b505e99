"""Reads and writes the pieces of a declared type or attribute. Custom syntax is given these."""

from __future__ import annotations

import builtins
import re
from collections.abc import Callable, Collection, Iterable
from typing import Protocol, TypeVar

from irtool.ir.attributes import Attribute
from irtool.ir.declared import DECLARED, Declared
from irtool.ir.types import F64, DialectType, Shape, Type
from irtool.syntax.attrs.numbers import read_bits, read_natural, spell_float
from irtool.syntax.attrs.parser import ATTRIBUTE_START, TYPE_START, Node, TextError, parse_prefix
from irtool.syntax.strings import quote, unquote

T = TypeVar("T")
D = TypeVar("D", bound=Declared)

_BLANKS = re.compile(r"(?:\s+|//.*\n)*+")
_TOKEN = re.compile(
    r'[A-Za-z_][\w$.]*|-?(?:0x[\da-fA-F]+|\d+(?:\.\d*(?:[eE][-+]?\d+)?)?)|"(?:[^"\\\n]|\\.)*+"|.|',
    re.ASCII | re.DOTALL,
)
_SIZE = re.compile(r"\d+|\?", re.ASCII)


class Context(Protocol):
    def build_type(self, node: Node) -> Type: ...
    def build_attribute(self, node: Node) -> Attribute: ...
    def read_declared(self, declaration: type[D], p: BodyReader) -> D: ...


class BodyReader:
    """The `p` of a type's or an attribute's `parse_x` method.

    `keyword`, `float`, `string`, `type` and `attribute` each read such a piece, and `expect`
    insists on the given texts. Each moves past what it read, or raises an error at the text in
    hand. `error` makes an exception to raise.
    """

    def __init__(self, text: str, position: int, context: Context) -> None:
        self.text = text
        self.position = position
        self.context = context
        self.default_dialect = ""

    def peek(self) -> str:
        """The next word, number, string or mark; empty at the end."""
        blanks = _BLANKS.match(self.text, self.position)
        self.position = blanks.end() if blanks else self.position
        token = _TOKEN.match(self.text, self.position)
        return token[0] if token else ""

    def accept(self, literal: str) -> bool:
        """Move past a keyword or punctuation, if it comes next."""
        token = self.peek()
        is_word = literal[0].isalnum() or literal[0] == "_"
        found = token == literal if is_word else self.text.startswith(literal, self.position)
        self.position += len(literal) * found
        return found

    def expect(self, *literals: str) -> None:
        for literal in literals:
            if not self.accept(literal):
                raise self.expected(f"'{literal}'")

    def error(self, message: str) -> TextError:
        return TextError(message, self.position)

    def expected(self, what: str) -> TextError:
        token = self.peek()[:40]
        return self.error(f"expected {what}, but found {repr(token) if token else 'nothing more'}")

    def separated(self, read: Callable[[], T]) -> list[T]:
        """One or more items, with commas between."""
        items = [read()]
        while self.accept(","):
            items.append(read())
        return items

    def listed(self, brackets: str, read: Callable[[], T]) -> list[T]:
        """Any number of items in `brackets`, such as "[]", with commas between."""
        self.expect(brackets[0])
        items = [] if self.peek() == brackets[1] else self.separated(read)
        self.expect(brackets[1])
        return items

    def at_keyword(self) -> bool:
        return self.peek()[:1].isidentifier()

    def keyword(self, choices: Collection[str] = ()) -> str:
        word = self.peek()
        if not (word in choices if choices else self.at_keyword()):
            raise self.expected(f"one of {', '.join(choices)}" if choices else "a keyword")
        self.position += len(word)
        return word

    def at_number(self) -> bool:
        digits = self.peek().removeprefix("-")
        return digits[:1].isdigit() and digits.isascii()

    def integer(self) -> int:
        """A signed integer of 64 bits."""
        token = self.peek()
        if not self.at_number() or "." in token:
            raise self.expected("an integer")
        value = read_natural(token.removeprefix("-"), 64)
        if value is None or value >= (1 << 63) + (token[0] == "-"):
            raise self.error("this integer does not fit in 64 bits")
        self.position += len(token)
        return -value if token[0] == "-" else value

    def float(self) -> float:
        token = self.peek()
        if not self.at_number():
            raise self.expected("a float")
        return F64.format.decode(self._convert(token, lambda text: read_bits(text, F64)))

    def string(self) -> str:
        token = self.peek()
        if token[:1] != '"' or len(token) < 2:
            raise self.expected("a string")
        return self._convert(token, unquote)

    def _convert(self, token: str, convert: Callable[[str], T]) -> T:
        try:
            value = convert(token)
        except ValueError as error:
            raise self.error(str(error)) from None
        self.position += len(token)
        return value

    def shape(self, before_element: bool = True) -> Shape:
        """`4x?x` before an element type, or else `4x?`."""
        sizes: list[int | None] = []
        while self.peek() and (match := _SIZE.match(self.text, self.position)):
            size = None if match[0] == "?" else read_natural(match[0], 63)
            if size is None and match[0] != "?":
                raise self.error("a size must be less than 2^63")
            sizes.append(size)
            self.position = match.end()
            if self.peek()[:1] != "x":
                if before_element:
                    raise self.expected("'x'")
                return tuple(sizes)
            self.position += 1
        if sizes and not before_element:
            raise self.expected("a size")
        return tuple(sizes)

    def at_type(self) -> bool:
        return bool(TYPE_START.match(self.peek()) or self._unprefixed_type())

    def _unprefixed_type(self) -> builtins.type[Declared] | None:
        if not (self.default_dialect and self.at_keyword()):
            return None
        return DECLARED["!"].get(f"{self.default_dialect}.{self.peek()}")

    def type(self) -> Type:
        if declaration := self._unprefixed_type():
            self.keyword()
            declared = self.context.read_declared(declaration, self)
            assert isinstance(declared, Type)
            return declared
        return self.context.build_type(self._tree("type"))

    def at_attribute(self) -> bool:
        return self.at_type() or bool(ATTRIBUTE_START.match(self.peek()))

    def attribute(self) -> Attribute:
        return self.context.build_attribute(self._tree("attribute"))

    def _tree(self, start: str) -> Node:
        tree, self.position = parse_prefix(self.text, start, self.position)
        return tree


class BodyPrinter:
    """The `p` of a type's or an attribute's `print_x` method.

    `type`, `types`, `attribute`, `string`, `float` and `shape` each return the text of such a
    piece. The text of a type or an attribute may be an alias.
    """

    def __init__(
        self,
        refer: Callable[[Type | Attribute], str],
        body_of: Callable[[Declared], str],
        default_dialect: str,
    ) -> None:
        self._refer = refer
        self.body_of = body_of
        self._prefix = default_dialect + "."

    def type(self, type: Type) -> str:
        if isinstance(type, DialectType) and type.name.startswith(self._prefix):
            return type.name.removeprefix(self._prefix) + self.body_of(type)
        return self._refer(type)

    def types(self, types: Iterable[Type]) -> str:
        return ", ".join(map(self.type, types))

    def attribute(self, attr: Attribute | Type) -> str:
        return self._refer(attr)

    def string(self, text: str) -> str:
        return quote(text)

    def float(self, value: float) -> str:
        return spell_float(F64.format.encode(value), F64.format)

    def shape(self, shape: Shape, before_element: bool = True) -> str:
        sizes = ["?" if size is None else str(size) for size in shape]
        return "x".join([*sizes, ""] if before_element else sizes)

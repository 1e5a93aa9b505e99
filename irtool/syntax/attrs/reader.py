"""Reads the types, attributes and locations of one chunk of input."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from irtool.ir.attributes import Attribute
from irtool.ir.locations import Location
from irtool.ir.types import DEFAULT_INDEX_WIDTH, Type, indices_of_width
from irtool.syntax.attrs.affine.reader import Subscripts, read_subscripts
from irtool.syntax.attrs.builder import Builder
from irtool.syntax.attrs.elements.reader import read_plain_hex
from irtool.syntax.attrs.leaves import is_upper_case
from irtool.syntax.attrs.opaque import is_alias
from irtool.syntax.attrs.parser import MAX_DEPTH, TOO_DEEP, Node, TextError, parse

__all__ = ["AttributeReader", "TextError"]

T = TypeVar("T")

# The aliases in one entity may expand to this length, plus a multiple of the text written.
_EXPANSION_ALLOWANCE = 1 << 22
_EXPANSION_FACTOR = 16
_SMALL_ALIAS = 10_000


class _Extent(NamedTuple):
    """How large a text would be with its aliases expanded."""

    depth: int
    length: int


class AttributeReader:
    """Each method takes the whole text of one entity, and raises TextError if it is bad."""

    def __init__(self) -> None:
        self._extents: dict[str, _Extent] = {}
        self._builder = Builder(lambda name: self._extents[name].length < _SMALL_ALIAS)
        self.aliases = self._builder.aliases
        self.resources = self._builder.resources
        self.spellings = self._builder.spellings
        self.evidence = self._builder.evidence
        self.distinct = self._builder.distinct
        self.hex_texts: dict[Attribute, str] = {}
        """Constants whose text in the input is just what would be printed."""
        self._longest_expansion = _EXPANSION_ALLOWANCE
        self._types: dict[str, Type] = {}
        self._attributes: dict[str | tuple[str, Type], Attribute] = {}
        self._subscripts: dict[str, Subscripts] = {}

    def type(self, text: str) -> Type:
        found = self._types.get(text)
        if found is None:
            found = self._types[text] = self._read(text, "type", self._builder.build_type)[0]
        return found

    def attribute(self, text: str, default_type: Type | None = None) -> Attribute:
        """With `default_type`, a literal has that type and is written without one."""
        key = text if default_type is None else (text, default_type)
        found = self._attributes.get(key)
        if found is None:
            build = self._builder.build_attribute
            found, _ = self._read(text, "attribute", lambda tree: build(tree, default_type))
            self._attributes[key] = found
        return found

    def hex_constant(self, token: str, type: Type) -> Attribute | None:
        """A short cut for `dense<"0x...">` that copies no text; None where it does not apply."""
        constant = read_plain_hex(token, type)
        if constant is not None and is_upper_case(token, len("dense")):
            self.hex_texts[constant] = token
        return constant

    def location(self, text: str) -> Location:
        """Reads `loc(...)`."""
        found = self.aliases.get(text[4:-1]) if text.startswith("loc(#") else None
        if not isinstance(found, Location) or not text.endswith(")"):
            found = self.attribute(text)
        if not isinstance(found, Location):
            raise TextError("expected a location: loc(...)")
        return found

    def affine_exprs(self, text: str) -> Subscripts:
        """`%i + 1, symbol(%n)` as expressions, their dimensions' names, and their symbols'."""
        if text not in self._subscripts:
            self._subscripts[text] = self._read(text, "subscripts", read_subscripts)[0]
        return self._subscripts[text]

    def define_alias(self, name: str, text: str) -> None:
        """`name` includes its `#` or `!`."""
        if not is_alias(name):
            raise TextError(f"'{name}' cannot be an alias: names with a '.' belong to dialects")
        if name in self.aliases:
            raise TextError(f"the alias '{name}' is already defined")
        value: Type | Attribute
        if name.startswith("!"):
            value, extent = self._read(text, "type", self._builder.build_type)
        else:
            value, extent = self._read(text, "attribute", self._builder.build_attribute)
        if isinstance(value, Location):
            # Inside another location, it stands without its own `loc(...)`.
            extent = _Extent(extent.depth - 1, extent.length)
        self.aliases[name] = value
        self._extents[name] = extent
        self._longest_expansion += _EXPANSION_FACTOR * len(text)

    def large_aliases(self) -> dict[str, int]:
        """The expanded length of each that is long, and is written out wherever it is used."""
        return {
            name: extent.length
            for name, extent in self._extents.items()
            if extent.length >= _SMALL_ALIAS and not isinstance(self.aliases[name], Location)
        }

    def read_resources(self, text: str, offset: int = 0) -> None:
        """Reads the `{-# ... #-}` trailer that is all of `text` from `offset` on."""
        self.resources.read(parse(text, "metadata", offset).tree)

    def _read(self, text: str, start: str, build: Callable[[Node], T]) -> tuple[T, _Extent]:
        parsed = parse(text, start)
        extent = _Extent(parsed.depth, len(text))
        for token, depth in parsed.names:
            extent = self._with_alias(extent, token.value, depth, text, token.start_pos or 0)
        inner = self._builder.inner_aliases
        inner.clear()
        try:
            # Text that a pass reads may be for another module than the one that it works on.
            with indices_of_width(DEFAULT_INDEX_WIDTH):
                value = build(parsed.tree)
        except RecursionError:
            raise TextError("this is nested too deeply to read") from None
        for name, depth in inner:
            extent = self._with_alias(extent, name, parsed.depth + depth, text, 0)
        return value, extent

    def _with_alias(self, extent: _Extent, name: str, depth: int, text: str, at: int) -> _Extent:
        """`extent` after one more use of `name` in `text`, under `depth` brackets."""
        if (used := self._extents.get(name)) is None:
            return extent
        extent = _Extent(max(extent.depth, depth + used.depth), extent.length + used.length)
        expansion = extent.length - len(text)
        if extent.depth > MAX_DEPTH:
            raise TextError(TOO_DEEP, at)
        if expansion > self._longest_expansion + _EXPANSION_FACTOR * len(text):
            raise TextError(f"the aliases here expand to over {expansion} characters", at)
        return extent

"""Syntax trees to types, attributes and locations."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from lark import Token

from irtool.ir import registry
from irtool.ir.attributes import (
    UNIT,
    AffineMapAttr,
    ArrayAttr,
    Attribute,
    DictAttr,
    DistinctAttr,
    FloatAttr,
    IntegerAttr,
    IntegerSetAttr,
    OpaqueAttr,
    StridedLayoutAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from irtool.ir.declared import DECLARED, Declared
from irtool.ir.elements import DenseResourceAttr
from irtool.ir.locations import (
    UNKNOWN_LOC,
    CallSiteLoc,
    DialectLoc,
    FileLoc,
    Location,
    NameLoc,
    fuse,
)
from irtool.ir.types import (
    F64,
    I1,
    I64,
    NONE,
    FloatType,
    OpaqueType,
    RankedType,
    ShapedType,
    Type,
)
from irtool.syntax.attrs import opaque
from irtool.syntax.attrs.affine.reader import read_map, read_set
from irtool.syntax.attrs.elements.reader import read_array, read_dense, read_sparse
from irtool.syntax.attrs.leaves import name_of, natural_of
from irtool.syntax.attrs.numbers import read_bits
from irtool.syntax.attrs.parser import Node, TextError, error_at
from irtool.syntax.attrs.resources import Resources
from irtool.syntax.attrs.type_reader import TYPE_RULES
from irtool.syntax.strings import is_bare_name
from irtool.syntax.versions import Evidence

if TYPE_CHECKING:
    from irtool.syntax.attrs.bodies import BodyReader

D = TypeVar("D", bound=Declared)

_LINE_BITS = 32


class _OtherSpelling(TextError):
    """Text that may be right in another version of its dialect. What holds it stays opaque too."""


class Builder:
    """Holds what a chunk's text can refer to, and the spelling that it gave each opaque value."""

    def __init__(self, is_small_alias: Callable[[str], bool]) -> None:
        self.aliases: dict[str, Type | Attribute] = {}
        self.resources = Resources()
        self.evidence = Evidence()
        self.spellings: dict[Type | Attribute, str] = {}
        self.distinct: dict[int, DistinctAttr] = {}
        self.inner_aliases: list[tuple[str, int]] = []
        """Each alias that a declared value has used, with the number of those around it."""
        self._depth = 0
        self._is_small_alias = is_small_alias

    def build_type(self, node: Node) -> Type:
        if node.data != "extended_type":
            return TYPE_RULES[node.data](self, node)
        (token,) = node.children
        if opaque.is_alias(token):
            value = self._alias(token)
            assert isinstance(value, Type)
            return value
        if isinstance(declared := self._declared(token), Type):
            return declared
        spelling = opaque.preferred_form(token.value)
        self._refuse_if_complete(token, "type")
        text, references = self._canonical(spelling, token)
        result = OpaqueType(text, references)
        self.spellings.setdefault(result, spelling)
        return result

    def build_attribute(self, node: Node, default_type: Type | None = None) -> Attribute:
        if typed_rule := _TYPED_RULES.get(node.data):
            written = node.children[-1]
            if written and default_type:
                raise error_at(written, "the type is known here, so it is not written")
            return typed_rule(self, node, self.build_type(written) if written else default_type)
        if rule := _RULES.get(node.data):
            return rule(self, node)
        return TypeAttr(self.build_type(node))

    def _alias(self, token: Token) -> Type | Attribute:
        if token.value not in self.aliases:
            raise error_at(token, f"the alias '{token}' is not defined")
        if self._depth:
            self.inner_aliases.append((token.value, self._depth))
        return self.aliases[token.value]

    def _declared(self, token: Token, has_type: bool = False) -> Declared | None:
        """What a dialect's declaration makes of this text; None if it stays opaque."""
        name, start, end = opaque.name_and_body(token.value)
        declaration = DECLARED[token[0]].get(name)
        if declaration is None or (has_type and declaration.lenient):
            return None
        from irtool.syntax.attrs.bodies import BodyReader

        p = BodyReader(token.value[:end], start, self)
        try:
            return self.read_declared(declaration, p, is_whole=True)
        except TextError as error:
            if declaration.lenient or isinstance(error, _OtherSpelling):
                return None
            raise TextError(error.message, (token.start_pos or 0) + error.offset) from None

    def read_declared(self, declaration: type[D], p: BodyReader, is_whole: bool = False) -> D:
        """Reads what follows the name."""
        from irtool.syntax.attrs.formats import format_of

        element, start, outer_dialect = format_of(declaration), p.position, p.default_dialect
        fields: dict[str, Any] = {}
        self._depth += 1
        p.default_dialect = declaration.default_dialect
        try:
            element.read(p, fields)
            if is_whole and not declaration.syntax and p.accept("<"):
                p.expect(">")  # As in MLIR, `#a.b<>` is `#a.b`.
            if is_whole and p.peek():
                raise p.expected(f"the end of {declaration.sigil}{declaration.name}")
            value = declaration(**fields)
            value.verify()
            return value
        except TextError as error:
            raise (_OtherSpelling(error.message) if declaration.lenient else error) from None
        except ValueError as error:
            name, message = declaration.sigil + declaration.name, str(error)
            message = message if message.startswith(name) else f"{name} {message}"
            raise TextError(message, 0 if is_whole else start) from None
        finally:
            self._depth -= 1
            p.default_dialect = outer_dialect

    def _refuse_if_complete(self, token: Token, what: str) -> None:
        name = opaque.dialect_of(token)
        if not is_bare_name(name):
            raise error_at(token, f"'{name}' cannot be the name of a dialect")
        dialect = registry.dialects.get(name)
        if name == "builtin" or (dialect and dialect.complete):
            raise error_at(token, f"the {name} dialect has no {what} '{token[:80]}'")

    def _canonical(self, spelling: str, token: Token) -> tuple[str, list[Type | Attribute]]:
        if "\0" in spelling:
            raise error_at(token, opaque.NO_NUL)
        try:
            return opaque.canonical(spelling, self.aliases, self._is_small_alias)
        except ValueError as error:
            raise error_at(token, str(error)) from None

    def _extended(self, node: Node, type: Type | None) -> Attribute:
        token, written = node.children
        if opaque.is_alias(token):
            if written:
                raise error_at(written, "an alias takes no type")
            value = self._alias(token)
            assert isinstance(value, Attribute)
            return value
        if isinstance(declared := self._declared(token, bool(written)), Attribute):
            return declared
        spelling = opaque.preferred_form(token.value)
        self._refuse_if_complete(token, "attribute")
        text, references = self._canonical(spelling, token)
        result = OpaqueAttr(text, type or NONE, references)
        self.spellings.setdefault(result, spelling)
        return result

    def _number(self, node: Node, type: Type | None) -> Attribute:
        minus, digits, _ = node.children
        type = type or (F64 if digits.type == "FLOAT" else I64)
        try:
            bits = read_bits("-" + digits if minus else digits.value, type)
        except ValueError as error:
            raise error_at(node, str(error)) from None
        return FloatAttr(bits, type) if isinstance(type, FloatType) else IntegerAttr(bits, type)

    def _string(self, node: Node, type: Type | None) -> Attribute:
        return StringAttr(name_of(node.children[0]), type or NONE)

    def _dense(self, node: Node, type: Type | None) -> Attribute:
        return read_dense(node.children[0], _static(node, type), self.evidence)

    def _sparse(self, node: Node, type: Type | None) -> Attribute:
        return read_sparse(node.children[0], node.children[1], _static(node, type), self.evidence)

    def _dense_resource(self, node: Node, type: Type | None) -> Attribute:
        if not isinstance(type, ShapedType):
            raise error_at(node, "a dense_resource needs ': ' and a shaped type after it")
        return DenseResourceAttr(self.resources.named(name_of(node.children[0])), type)

    def _dense_array(self, node: Node) -> Attribute:
        return read_array(node, self.build_type(node.children[0]))

    def _array(self, node: Node) -> Attribute:
        return ArrayAttr([self.build_attribute(item) for item in node.children])

    def _dictionary(self, node: Node) -> Attribute:
        entries: dict[str, Attribute] = {}
        for entry in node.children:
            key, value = entry.children
            name = name_of(key)
            if not name:
                raise error_at(key, "an attribute's name cannot be empty")
            if name in entries:
                raise error_at(key, f"the key '{name}' appears twice in this dictionary")
            entries[name] = self.build_attribute(value) if value else UNIT
        return DictAttr(entries)

    def _symbol_reference(self, node: Node) -> Attribute:
        root, *nested = map(name_of, node.children)
        return SymbolRefAttr(root, nested)

    def _distinct(self, node: Node) -> Attribute:
        number, written = node.children
        value = self.build_attribute(written) if written else UNIT
        result = self.distinct.setdefault(natural_of(number, 64), DistinctAttr(value))
        if result.value is not value:
            raise error_at(node, f"distinct[{number}] was first given as {result.value}")
        return result

    def _strided(self, node: Node) -> Attribute:
        strides, offset = node.children
        return StridedLayoutAttr(map(_stride, strides.children), _stride(offset) if offset else 0)

    def _location(self, node: Node) -> Location:
        location = self.build_attribute(node)
        assert isinstance(location, Location)
        return location

    def _location_alias(self, node: Node) -> Attribute:
        (token,) = node.children
        if opaque.is_alias(token) and isinstance(value := self._alias(token), Location):
            return value
        if "<" in token:
            attribute = self.build_attribute(Node("extended_attribute", [token, None]))
            if isinstance(attribute, OpaqueAttr):
                return DialectLoc(attribute)
        raise error_at(token, f"'{token[:80]}' is not a location")

    def _name_location(self, node: Node) -> Attribute:
        name, child = node.children
        return NameLoc(name_of(name), self._location(child) if child else UNKNOWN_LOC)

    def _file_location(self, node: Node) -> Attribute:
        file, line, column, end = node.children
        numbers = [line, column, *(end.children if end else ())]
        line, column, *ends = (token and natural_of(token, _LINE_BITS) for token in numbers)
        return FileLoc(name_of(file), line, column or 0, *ends)

    def _call_site(self, node: Node) -> Attribute:
        return CallSiteLoc(*map(self._location, node.children))

    def _fused_location(self, node: Node) -> Attribute:
        written, *parts = node.children
        metadata = self.build_attribute(written) if written else None
        return fuse(map(self._location, parts), metadata)


def _static(node: Node, type: Type | None) -> RankedType:
    if type is None:
        raise error_at(node, "these elements need ': ' and their type after them")
    if not isinstance(type, RankedType) or not type.is_static:
        raise error_at(node.children[-1] or node, f"elements need a static shape, unlike {type}")
    return type


def _stride(node: Node) -> int | None:
    if not node.children:
        return None
    minus, digits = node.children
    return natural_of(digits, 63) * (-1 if minus else 1)


# The last child of these rules is an optional `: type`.
_TYPED_RULES: dict[str, Callable[[Builder, Node, Type | None], Attribute]] = {
    "number": Builder._number,
    "string": Builder._string,
    "extended_attribute": Builder._extended,
    "dense": Builder._dense,
    "sparse": Builder._sparse,
    "dense_resource": Builder._dense_resource,
}
_RULES: dict[str, Callable[[Builder, Node], Attribute]] = {
    "unit": lambda *_: UNIT,
    "true": lambda *_: IntegerAttr(1, I1),
    "false": lambda *_: IntegerAttr(0, I1),
    "symbol_reference": Builder._symbol_reference,
    "array": Builder._array,
    "dictionary": Builder._dictionary,
    "distinct": Builder._distinct,
    "strided": Builder._strided,
    "dense_array": Builder._dense_array,
    "affine_map": lambda self, node: AffineMapAttr(read_map(node)),
    "affine_set": lambda self, node: IntegerSetAttr(read_set(node)),
    "unknown_location": lambda *_: UNKNOWN_LOC,
    "location_alias": Builder._location_alias,
    "name_location": Builder._name_location,
    "file_location": Builder._file_location,
    "call_site": Builder._call_site,
    "fused_location": Builder._fused_location,
}

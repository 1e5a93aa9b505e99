"""Prints the types, attributes and locations of one module, and the aliases and blobs they need."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from irtool.ir.affine import AffineExpr, AffineMap, IntegerSet
from irtool.ir.attributes import (
    UNIT,
    Attribute,
    DistinctAttr,
    EnumAttr,
    OpaqueAttr,
)
from irtool.ir.declared import Declared
from irtool.ir.elements import DenseElementsAttr, DenseStringsAttr, Resource
from irtool.ir.interning import Interned, install_renderer
from irtool.ir.locations import Location
from irtool.ir.types import NONE, OpaqueType, Type
from irtool.syntax.attrs import opaque
from irtool.syntax.attrs.affine.printer import spell_expr, spell_map, spell_set
from irtool.syntax.attrs.aliases import GeneratedAliases, Placeholders, Printed, alias_stem
from irtool.syntax.attrs.builtin_printer import BuiltinPrinter, Form, Opaque, Value
from irtool.syntax.attrs.elements.printer import spell_dense
from irtool.syntax.attrs.reader import AttributeReader
from irtool.syntax.attrs.resources import Resources
from irtool.syntax.strings import bare_or_quoted
from irtool.syntax.versions import NEW_TYPES, OLDEST, Unspellable

# Without the input's spellings, opaque values that name each other have to be written out in full.
_LONGEST_REFERENCE = 1 << 20
_LONGEST_IN_BODY = 4096


class AttributePrinter:
    """The order of calls decides the aliases' numbers. Results are final only after `finish`."""

    def __init__(
        self,
        reader: AttributeReader | None = None,
        *,
        local_scope: bool = False,
        elide_elements_above: int | None = None,
        elide_resources_above: int | None = None,
        version: int = OLDEST,
        refuses_new_types: bool = False,
    ) -> None:
        self._file = _File(reader, local_scope)
        self._file.version = version
        self._file.refuses_new_types = refuses_new_types
        self._file.elide_elements_above = elide_elements_above
        self._file.elide_resources_above = elide_resources_above
        self._texts: dict[Value, str] = {}
        self._bare_texts: dict[Value, str] = {}
        self._entries: dict[tuple[str, Attribute], str] = {}
        self._locations: dict[Location, str] = {}

    def type(self, type: Type) -> str:
        text = self._texts.get(type)
        if text is None:
            text = self._texts[type] = self._file.claim(type, "typed").reference
        return text

    def attribute(self, attr: Attribute, elide_type: bool = False) -> str:
        texts = self._bare_texts if elide_type else self._texts
        text = texts.get(attr)
        if text is None:
            form: Form = "bare" if elide_type and not isinstance(attr, Location) else "typed"
            text = texts[attr] = self._file.claim(attr, form).reference
        return text

    def dict_entry(self, name: str, attr: Attribute) -> str:
        text = self._entries.get((name, attr))
        if text is None:
            value = "" if attr is UNIT else f" = {self.attribute(attr)}"
            text = self._entries[name, attr] = bare_or_quoted(name) + value
        return text

    def location(self, location: Location, deferrable: bool = True) -> str:
        """An op's `loc(#loc3)`, or with `deferrable=False` a block argument's, written out."""
        if not deferrable:
            return f"loc({self._file.claim(location, 'bare').text})"
        text = self._locations.get(location)
        if text is None:
            printed = self._file.claim(location, "bare", deferrable=True)
            text = self._locations[location] = f"loc({printed.reference})"
        return text

    def affine_expr(
        self, expr: AffineExpr, dim_names: Sequence[str], symbol_names: Sequence[str]
    ) -> str:
        """The names are written as given, so a symbol's should include its `symbol(...)`."""
        return spell_expr(expr, dim_names, symbol_names)

    def unvisited(self, attr: Attribute) -> str:
        """Uses the aliases that exist for other reasons, but asks for none."""
        return self._file.printed(attr, "typed").reference

    def alias(self, name: str) -> str:
        """Keep the definition of an alias of the input, under that name."""
        return self._file.keep(name)

    def keep_opaque_aliases(self) -> None:
        """Print unknown dialects' types and attributes by the aliases that the input gave them."""
        self._file.has_foreign_text = True

    def keep_resources(self) -> None:
        self._file.keeps_all_resources = True

    def finish(self, body: str) -> list[str]:
        """The file, in pieces: alias definitions, `body`, deferred locations and resources."""
        return self._file.finish(body)


class _File(BuiltinPrinter):
    """Spells each value once, with placeholders for what depends on the rest of the file."""

    def __init__(self, reader: AttributeReader | None, local_scope: bool) -> None:
        self.refuses_new_types = False
        self.has_foreign_text = False
        self.keeps_all_resources = False
        self.elide_resources_above: int | None = None
        self.placeholders = Placeholders()
        self._local_scope = local_scope
        self._input_aliases = reader.aliases if reader else {}
        self._input_distinct = reader.distinct if reader else {}
        self._hex_texts = reader.hex_texts if reader else {}
        self._spellings = reader.spellings if reader else {}
        self._resources = reader.resources if reader else Resources()
        self._opaque_names: dict[Value, str] = {
            value: name
            for name, value in reversed(self._input_aliases.items())
            if isinstance(value, OpaqueType | OpaqueAttr | Declared)
            and not isinstance(value, EnumAttr)
        }
        self._printed: dict[tuple[Value, Form], Printed] = {}
        self._parts: list[Printed] = []
        self._generated = GeneratedAliases()
        # Every `#name` that text we cannot read mentions, alias or not, with its placeholder.
        self._mentioned: dict[str, str] = {}
        self._unspelled: list[str] = []
        self._aliased_opaques: list[str] = []
        self._names: dict[Value, str] = {}
        self._undefined: dict[str, Value] = {}
        self._definitions: list[str] = []
        self._keeps_distinct_numbers = False
        self._distinct_numbers: dict[DistinctAttr, int] = {}
        self._next_distinct_number = 0
        self._used_resources: dict[Resource, None] = {}

    def printed(self, value: Value, form: Form) -> Printed:
        found = self._printed.get((value, form))
        if found is None:
            outer, self._parts = self._parts, []
            text = self.spell(value, form)
            if self.refuses_new_types and isinstance(value, Type) and text in NEW_TYPES:
                raise Unspellable(f"the type {text}")
            stem = None if self._local_scope else alias_stem(value)
            found = self._printed[value, form] = Printed(value, text, self._parts, stem)
            self._parts = outer
            # An alias includes the attribute's type, so it cannot stand in where that is left out.
            loses_type = form == "bare" and isinstance(value, OpaqueAttr) and value.type is not NONE
            input_name = None if loses_type else self._opaque_names.get(value)
            if input_name:
                self._aliased_opaques.append(input_name)
            if stem or input_name:
                found.reference = self.placeholders.add(lambda: self._name_or_text(value, text))
        return found

    def claim(self, value: Value, form: Form, deferrable: bool = False) -> Printed:
        printed = self.printed(value, form)
        self._generated.claim(printed, deferrable)
        return printed

    def refer(self, value: Value, form: Form = "typed") -> str:
        printed = self.printed(value, form)
        if printed.depth:
            self._parts.append(printed)
        return printed.reference

    def opaque_text(self, value: Opaque) -> str:
        spelling = self._spellings.get(value)
        if spelling is None:
            text, *rest = opaque.spaced(value.text).split(opaque.HOLE)
            for reference, after in zip(value.references, rest, strict=True):
                inner = self.refer(reference)
                text += ("..." if len(inner) > _LONGEST_REFERENCE else inner) + after
            return text
        self._keeps_distinct_numbers |= "distinct" in spelling
        self.keeps_all_resources |= "resource" in spelling
        return opaque.replace_aliases(spelling, self.keep)

    def declared_text(self, value: Declared) -> str:
        dialect, _, name = value.name.partition(".")
        return opaque.preferred_form(f"{value.sigil}{dialect}<{name}{self._body(value)}>")

    def _body(self, value: Declared) -> str:
        self.has_foreign_text |= value.keeps_aliases and not self._local_scope
        from irtool.syntax.attrs.bodies import BodyPrinter
        from irtool.syntax.attrs.formats import format_of

        p = BodyPrinter(self.refer, self._body, value.default_dialect)
        return format_of(type(value)).print(p, value)

    def distinct_number(self, value: DistinctAttr) -> str:
        def number() -> str:
            if value not in self._distinct_numbers:
                self._distinct_numbers[value] = self._next_distinct_number
                self._next_distinct_number += 1
            return str(self._distinct_numbers[value])

        return self.placeholders.add(number)

    def resource_name(self, resource: Resource) -> str:
        def name() -> str:
            self._used_resources[resource] = None
            return bare_or_quoted(resource.name)

        return self.placeholders.add(name)

    def dense(self, attr: DenseElementsAttr | DenseStringsAttr) -> str:
        text = self._hex_texts.get(attr) or f"dense<{spell_dense(attr, self.version)}>"
        # A big constant stays out of the body, whose text is copied at each level of nesting.
        return self.placeholders.add(lambda: text) if len(text) > _LONGEST_IN_BODY else text

    def keep(self, name: str) -> str:
        if name not in self._mentioned:
            self._mentioned[name] = self.placeholders.add(lambda: self._define(name))
            if name in self._input_aliases:
                self.has_foreign_text = True
                self._unspelled.append(name)
        return self._mentioned[name]

    def finish(self, body: str) -> list[str]:
        kept = self._spell_kept_aliases()
        if self.has_foreign_text or self._keeps_distinct_numbers:
            # Text that is copied through may name a distinct attribute by its number.
            self._distinct_numbers = {attr: n for n, attr in self._input_distinct.items()}
            self._next_distinct_number = max(self._input_distinct, default=-1) + 1
        self._names = {value: name for name, value in reversed(kept.items())}
        generated = self._generated.name(self._names, set(self._mentioned))
        self._names |= generated
        early = dict(kept)
        late: dict[str, Value] = {}
        for value, name in generated.items():
            (late if self._generated.is_deferred(value) else early)[name] = value
        pieces = [
            *self._define_all(early),
            *self.placeholders.pieces(body),
            *self._define_all(late),
        ]
        if self.keeps_all_resources:
            self._used_resources |= dict.fromkeys(self._resources.blobs.values())
        # mlir-opt prints nothing around an op in local scope, not even its blobs.
        if self.keeps_all_resources or not self._local_scope:
            pieces += self._resources.trailer(self._used_resources, self.elide_resources_above)
        return _join_small(pieces)

    def _spell_kept_aliases(self) -> dict[str, Value]:
        """The input's aliases that stay, in its order. Spelling one may mention more of them."""
        while self.has_foreign_text and (self._unspelled or self._aliased_opaques):
            while self._aliased_opaques:
                self.keep(self._aliased_opaques.pop())
            batch, self._unspelled = self._unspelled, []
            for name in batch:
                for part in self.printed(self._input_aliases[name], "typed").parts:
                    self._generated.claim(part)
        return {n: value for n, value in self._input_aliases.items() if n in self._mentioned}

    def _name_or_text(self, value: Value, text: str) -> str:
        name = self._names.get(value)
        return self._define(name) if name else self.placeholders.expand(text)

    def _define_all(self, aliases: dict[str, Value]) -> list[str]:
        self._undefined, self._definitions = dict(aliases), []
        for name in aliases:
            self._define(name)
        return self._definitions

    def _define(self, name: str) -> str:
        """Write the definition of `name` if it is still due, after those that it refers to."""
        if value := self._undefined.pop(name, None):
            text = self.placeholders.expand(self.printed(value, "typed").text)
            self._definitions.append(f"{name} = {text}\n")
        return name


def _join_small(pieces: list[str]) -> list[str]:
    joined: list[str] = []
    for is_bulky, run in groupby(pieces, lambda piece: len(piece) > _LONGEST_IN_BODY):
        group = list(run)
        joined += group if is_bulky else ["".join(group)]
    return joined


def _render(value: Interned) -> str:
    if isinstance(value, AffineExpr):
        return spell_expr(value)
    if isinstance(value, AffineMap):
        return spell_map(value)
    if isinstance(value, IntegerSet):
        return spell_set(value)
    assert isinstance(value, (Type, Attribute))
    file = _File(None, local_scope=True)
    return file.placeholders.expand(file.printed(value, "typed").text)


install_renderer(_render)

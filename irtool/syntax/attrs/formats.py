"""Compiles the `syntax` of a declared type or attribute (grammar/format.lark).

# The syntax of a type or an attribute

- `` `word` `` is a keyword or punctuation, and `$field` a field, spelled as its annotation says.
  A tuple has commas and no brackets of its own. A shape right before a field ends in `x`.
- `(... $field^ ...)?` is left out when the field has its default. A `bool` there has no text: it
  tells whether the group is there. `(...) : (...)?` has a second group for the other case.
- `struct($a, $b)` or `struct(params)` is `a = ..., b = ...`, read in any order and without the
  fields that have their default. A tuple there is in `[]`.
- `qualified($field)` writes a declared type or attribute with its name, and not just its `<...>`.
- `custom<x>($a, $b)` calls the class's `parse_x(p: BodyReader)`, which returns the field (or a
  tuple, if there are several), and the instance's `print_x(p: BodyPrinter)`, which returns text.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, get_type_hints

from lark import Token

from irtool.ir.declared import REQUIRED, Declared
from irtool.syntax.attrs.bodies import BodyPrinter, BodyReader
from irtool.syntax.attrs.parameters import Spelling, spelling_of
from irtool.syntax.formats.language import Spacing, parse_format

Fields = dict[str, Any]


class Element(NamedTuple):
    read: Callable[[BodyReader, Fields], object]
    print: Callable[[BodyPrinter, Any], str]
    comes_next: Callable[[BodyReader], bool] = lambda p: True
    literal: str | None = None


_NOTHING = Element(lambda p, fields: None, lambda p, value: "")
_compiled: dict[type[Declared], Element] = {}


def format_of(declaration: type[Declared]) -> Element:
    if declaration not in _compiled:
        _compiled[declaration] = _compile(declaration)
    return _compiled[declaration]


def _compile(declaration: type[Declared]) -> Element:
    compiler = _Compiler(declaration)
    element = compiler.chain(parse_format(declaration.syntax))
    if missing := [name for name in declaration.parameters if name not in compiler.spelled]:
        raise TypeError(f"the syntax of '{declaration.name}' leaves out ${missing[0]}")
    return element


def _chain(elements: Sequence[Element]) -> Element:
    def read(p: BodyReader, fields: Fields) -> None:
        for element in elements:
            element.read(p, fields)

    def comes_next(p: BodyReader) -> bool:
        first, *rest = [each for each in elements if each.literal != ""] or [_NOTHING]
        if first.literal != "," or not rest:
            return first.comes_next(p)
        # Several groups may start with a comma, so what follows it decides.
        start = p.position
        found = p.accept(",") and rest[0].comes_next(p)
        p.position = start
        return found

    return Element(
        read, lambda p, value: "".join([each.print(p, value) for each in elements]), comes_next
    )


class _Compiler:
    """Has a method for each rule of the grammar that a type or attribute may use."""

    def __init__(self, declaration: type[Declared]) -> None:
        self._declaration = declaration
        self._annotations = get_type_hints(declaration)
        self._spacing = Spacing()
        self._before_field = False
        self.spelled: set[str] = set()

    def chain(self, trees: Sequence[Any]) -> Element:
        elements = []
        for tree, following in zip(trees, [*trees[1:], None], strict=False):
            self._before_field = following is not None and following.data in ("field", "qualified")
            if not hasattr(self, tree.data):
                raise self._fault(f"cannot use {tree.data}, which is for ops")
            elements.append(getattr(self, tree.data)(*tree.children))
        return _chain(elements)

    def _fault(self, message: str) -> TypeError:
        return TypeError(f"the syntax of '{self._declaration.name}' {message}")

    def _spell(self, token: str) -> str:
        name = token.removeprefix("$")
        if name not in self._declaration.parameters:
            raise self._fault(f"has ${name}, but there is no such field")
        self.spelled.add(name)
        return name

    def literal(self, token: Token) -> Element:
        text = token[1:-1].replace("\\n", "\n")
        if not text.strip():
            self._spacing.whitespace(text)
            return _NOTHING._replace(print=lambda p, value: text, literal="")
        printed = self._spacing.literal(text) + text

        def comes_next(p: BodyReader) -> bool:
            start, found = p.position, p.accept(text)
            p.position = start
            return found

        return Element(lambda p, fields: p.expect(text), lambda p, value: printed, comes_next, text)

    def field(self, token: Token, qualified: bool = False) -> Element:
        name, space = self._spell(token), self._spacing.value()
        spelling = spelling_of(
            self._annotations[name],
            bracketed=False,
            qualified=qualified,
            before_field=self._before_field,
        )
        if self._before_field and spelling.runs_on:
            self._spacing.whitespace("")
        return Element(
            lambda p, fields: fields.update({name: spelling.read(p)}),
            lambda p, value: space + spelling.print(p, getattr(value, name)),
            spelling.comes_next,
        )

    def qualified(self, tree: Any) -> Element:
        return self.field(tree.children[0], qualified=True)

    def custom(self, word: Token, *trees: Any) -> Element:
        names, space = [self._spell(tree.children[0]) for tree in trees], self._spacing.value()
        parse, print = (getattr(self._declaration, f"{way}_{word}") for way in ("parse", "print"))

        def read(p: BodyReader, fields: Fields) -> None:
            found = parse(p)
            fields.update(zip(names, [found] if len(names) == 1 else found or (), strict=True))

        return Element(read, lambda p, value: space + print(value, p))

    def struct(self, *tokens: Token) -> Element:
        parameters, space = self._declaration.parameters, self._spacing.value()
        members: dict[str, tuple[str, Spelling]] = {
            parameters[name].key: (name, spelling_of(self._annotations[name]))
            for name in map(self._spell, parameters if tokens[0].type == "PARAMS" else tokens)
        }

        def read(p: BodyReader, fields: Fields) -> None:
            left, end = dict(members), p.position
            while left and (len(left) == len(members) or p.accept(",")) and p.at_keyword():
                name, spelling = left.pop(p.keyword(left))
                p.expect("=")
                fields[name] = spelling.read(p)
                end = p.position
            p.position = end
            for key, (name, _) in left.items():
                if parameters[name].default is REQUIRED:
                    raise p.expected(f"'{key} = ...'")

        def print(p: BodyPrinter, value: Any) -> str:
            return space + ", ".join(
                f"{key} = {spelling.print(p, getattr(value, name))}"
                for key, (name, spelling) in members.items()
                if not value.has_default(name)
            )

        return Element(read, print, lambda p: p.peek() in members)

    def anchor(self, tree: Any) -> Element:
        name = tree.children[0].removeprefix("$") if tree.data == "field" else None
        if name is None or self._annotations.get(name) is not bool:
            return self.chain([tree])
        default = self._declaration.parameters[self._spell(name)].default
        return _NOTHING._replace(read=lambda p, fields: fields.update({name: not default}))

    def optional(self, *groups: Any) -> Element:
        marked = [[each for each in group.children if each.data == "anchor"] for group in groups]
        if sum(map(len, marked)) != 1:
            raise self._fault("needs one ^ in each optional group")
        anchor = next(filter(None, marked))[0]
        names = [self._spell(token) for token in anchor.scan_values(lambda t: t.type == "FIELD")]
        if any(self._declaration.parameters[name].default is REQUIRED for name in names):
            raise self._fault(f"marks ${names[0]} with ^, so that field needs a default")
        first, second, *_ = [self.chain(group.children) for group in groups] + [_NOTHING]
        if_set, if_default = (first, second) if marked[0] else (second, first)
        return Element(
            lambda p, fields: (first if first.comes_next(p) else second).read(p, fields),
            lambda p, v: (if_default if all(map(v.has_default, names)) else if_set).print(p, v),
        )

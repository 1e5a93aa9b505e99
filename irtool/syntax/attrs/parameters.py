"""How a field of a declared type or attribute is spelled, which follows from its annotation."""

from __future__ import annotations

from collections.abc import Callable
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

from irtool.ir.attributes import Attribute
from irtool.ir.declared import Declared
from irtool.ir.types import Shape, Type
from irtool.syntax.attrs.bodies import BodyPrinter, BodyReader
from irtool.syntax.attrs.parser import TextError


class Spelling(NamedTuple):
    comes_next: Callable[[BodyReader], bool]
    read: Callable[[BodyReader], Any]
    print: Callable[[BodyPrinter, Any], str]
    holds: type | tuple[type, ...]
    """The Python class of its values, which tells the members of a union apart."""
    runs_on: bool = False
    """No blank comes between it and a field that follows."""


_BOOLEANS = ("false", "true")
_SCALARS = {
    int: Spelling(BodyReader.at_number, BodyReader.integer, lambda _, n: str(int(n)), int),
    float: Spelling(BodyReader.at_number, BodyReader.float, BodyPrinter.float, float),
    str: Spelling(lambda p: p.peek()[:1] == '"', BodyReader.string, BodyPrinter.string, str),
    bool: Spelling(
        lambda p: p.peek() in _BOOLEANS,
        lambda p: p.keyword(_BOOLEANS) == "true",
        lambda _, value: _BOOLEANS[value],
        bool,
    ),
}


def spelling_of(
    annotation: Any, *, bracketed: bool = True, qualified: bool = False, before_field: bool = False
) -> Spelling:
    origin, members = get_origin(annotation), get_args(annotation)
    if annotation == Shape:
        return Spelling(
            lambda p: p.at_number() or p.peek() == "?",
            lambda p: p.shape(before_field),
            lambda p, shape: p.shape(shape, before_field),
            tuple,
            runs_on=True,
        )
    if origin is Literal:
        return Spelling(
            lambda p: p.peek() in members, lambda p: p.keyword(members), lambda _, word: word, str
        )
    if origin is tuple and members[1:] == (...,):
        return _list(spelling_of(members[0], qualified=qualified), bracketed)
    if origin in (Union, UnionType):
        given = [member for member in members if member is not NoneType]
        if len(given) == 1:
            return spelling_of(
                given[0], bracketed=bracketed, qualified=qualified, before_field=before_field
            )
        return _union(given)
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if _is_class_of(annotation, Type | Attribute):
        full = _nested((annotation,))
        if qualified:
            return full._replace(print=BodyPrinter.attribute)  # which never drops a prefix
        if issubclass(annotation, Declared) and hasattr(annotation, "name"):
            return _stripped(annotation, full) if annotation.syntax.startswith("`<`") else full
        return full
    raise TypeError(f"a field of type {annotation} needs custom<...>")


def _list(item: Spelling, bracketed: bool) -> Spelling:
    def print_bare(p: BodyPrinter, items: tuple[Any, ...]) -> str:
        return ", ".join([item.print(p, each) for each in items])

    def read_bare(p: BodyReader) -> list[Any]:
        items: list[Any] = []
        end = p.position
        # A comma that no item follows belongs to the rest of the format.
        while (not items or p.accept(",")) and item.comes_next(p):
            items.append(item.read(p))
            end = p.position
        p.position = end
        return items

    if not bracketed:
        return Spelling(item.comes_next, read_bare, print_bare, tuple)
    return Spelling(
        lambda p: p.peek() == "[",
        lambda p: p.listed("[]", lambda: item.read(p)),
        lambda p, items: f"[{print_bare(p, items)}]",
        tuple,
    )


def _union(annotations: list[Any]) -> Spelling:
    """The first token tells which member comes, so the types count as one, as attributes do."""
    members = [
        spelling_of(each) for each in annotations if not _is_class_of(each, Type | Attribute)
    ]
    for base in (Type, Attribute):
        if classes := tuple([each for each in annotations if _is_class_of(each, base)]):
            members.append(_nested(classes))

    def read(p: BodyReader) -> Any:
        return next((each for each in members if each.comes_next(p)), members[0]).read(p)

    def print(p: BodyPrinter, value: Any) -> str:
        return next(each for each in members if isinstance(value, each.holds)).print(p, value)

    return Spelling(lambda p: any(each.comes_next(p) for each in members), read, print, object)


def _is_class_of(annotation: Any, base: type | UnionType) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, base)


def _nested(wanted: tuple[type, ...]) -> Spelling:
    is_type = issubclass(wanted[0], Type)

    def read(p: BodyReader) -> Any:
        p.peek()
        start = p.position
        value = p.type() if is_type else p.attribute()
        if not isinstance(value, wanted):
            names = " or ".join(each.__name__ for each in wanted)
            raise TextError(f"expected a {names}, but found {value}", start)
        return value

    if is_type:
        return Spelling(BodyReader.at_type, read, BodyPrinter.type, wanted)
    return Spelling(BodyReader.at_attribute, read, BodyPrinter.attribute, wanted)


def _stripped(declaration: type[Declared], full: Spelling) -> Spelling:
    """Where the declaration is known, MLIR writes only the `<...>`."""
    return Spelling(
        lambda p: p.peek() == "<" or full.comes_next(p),
        lambda p: p.context.read_declared(declaration, p) if p.peek() == "<" else full.read(p),
        lambda p, value: p.body_of(value) if type(value) is declaration else full.print(p, value),
        declaration,
    )

"""Kinds of attribute that an op may declare, and the Python value that each reads as."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, Literal, TypeVar, cast, get_args, get_origin

from irtool.ir.affine import AffineMap
from irtool.ir.attributes import (
    UNIT,
    AffineMapAttr,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DialectAttr,
    EnumAttr,
    Enumeration,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from irtool.ir.constraints import constraint_of
from irtool.ir.types import F64, I1, I32, I64, IntegerType, Type

P = TypeVar("P")
T = TypeVar("T", bound=Type)
A = TypeVar("A", bound=Attribute)

# How `$field` spells it: `1 : i32`, `@name`, `"text"`, `[1, 2]`, `slt`.
Spelling = Literal["attribute", "symbol", "string", "integers", "keyword"]


class Kind(Generic[P]):
    """`summary` completes "must be ..."; `decode` and `encode` go to and from a `P`."""

    def __init__(
        self,
        summary: str,
        accepts: Callable[[Attribute], bool],
        decode: Callable[[Any], P],
        encode: Callable[[P], Attribute],
        *,
        spelling: Spelling = "attribute",
        literal_type: Type | None = None,
        keywords: Sequence[str] = (),
    ) -> None:
        self.summary = summary
        self.accepts = accepts
        self.decode = decode
        self.encode = encode
        self.spelling = spelling
        self.literal_type = literal_type
        """The type that the custom syntax leaves off a number."""
        self.keywords = keywords
        self.enumeration: Enumeration | None = None
        self.declared_name: str | None = None
        """The name that its attributes have, which an op's syntax need not write."""


def attribute_of(summary: str, kind: type[A], where: Callable[[A], bool] | None = None) -> Kind[A]:
    """An attribute of one class, read as itself."""
    return Kind(
        summary,
        lambda attr: isinstance(attr, kind) and (where is None or where(attr)),
        lambda attr: attr,
        lambda attr: attr,
    )


def _type_name(type: Type) -> str:
    # Kinds are made at import, which can be before the printer behind str() is loaded.
    return f"{type.sign}i{type.width}" if isinstance(type, IntegerType) else "index"


def integer(type: Type = I64, minimum: int | None = None) -> Kind[int]:
    """An integer attribute of this type, which is read as an `int`."""

    def accepts(attr: Attribute) -> bool:
        if not isinstance(attr, IntegerAttr) or attr.type is not type:
            return False
        return minimum is None or attr.value >= minimum

    summary = f"an integer of type {_type_name(type)}" + (
        "" if minimum is None else f", at least {minimum}"
    )
    return Kind(
        summary, accepts, lambda a: a.value, lambda v: IntegerAttr(v, type), literal_type=type
    )


def integers(element: Type) -> Kind[Sequence[int]]:
    """An array of `element`, such as `array<i64: 1, 2>`, which is read as a tuple.

    Custom syntax spells it `[1, 2]`.
    """
    return Kind(
        f"an array<{_type_name(element)}>",
        lambda attr: isinstance(attr, DenseArrayAttr) and attr.element is element,
        lambda attr: attr.values,
        lambda values: DenseArrayAttr(values, element),
        spelling="integers",
    )


def array_of(item: Kind[P]) -> Kind[Sequence[P]]:
    return Kind(
        f"an array, each item {item.summary}",
        lambda attr: isinstance(attr, ArrayAttr) and all(map(item.accepts, attr.items)),
        lambda attr: tuple(map(item.decode, attr.items)),
        lambda values: ArrayAttr(
            [v if isinstance(v, Attribute) else item.encode(v) for v in values]
        ),
    )


def numbered(
    cases: Sequence[str] | Mapping[str, int], type: Type = I64, *, first: int = 0
) -> Kind[str]:
    """An enum that is stored as the number of its case, and is read as the name of the case.

    The numbers are as given, or counted from `first`.
    """
    number = integer(type)
    numbers = cases if isinstance(cases, Mapping) else {c: n for n, c in enumerate(cases, first)}
    names = {value: case for case, value in numbers.items()}
    return Kind(
        f"one of {', '.join(cases)}",
        lambda attr: number.accepts(attr) and number.decode(attr) in names,
        lambda attr: names[number.decode(attr)],
        lambda case: number.encode(numbers[case]),
        spelling="keyword",
        keywords=tuple(cases),
    )


def enum_of(enumeration: Enumeration) -> Kind[EnumAttr]:
    """An enum attribute `#name<case>`, which is read as the attribute itself."""
    kind = attribute_of(f"a #{enumeration.name}", EnumAttr, lambda a: a.enumeration is enumeration)
    kind.enumeration = enumeration
    return kind


def case_of(enumeration: Enumeration) -> Kind[str]:
    """An enum attribute, read as the name of its case, which is also how `$field` spells it."""
    if enumeration.flags:
        raise TypeError(f"#{enumeration.name} holds a set of flags, so its kind is enum_of(...)")
    kind = enum_of(enumeration)
    return Kind(
        kind.summary,
        kind.accepts,
        lambda attr: attr.case,
        enumeration,
        spelling="keyword",
        keywords=enumeration.cases,
    )


def type_of(summary: str, kind: type[T]) -> Kind[T]:
    """An attribute that holds a type of one class, read as that type."""
    return Kind(
        summary,
        lambda attr: isinstance(attr, TypeAttr) and isinstance(attr.value, kind),
        lambda attr: attr.value,
        TypeAttr,
    )


def _string(summary: str, spelling: Spelling) -> Kind[str]:
    return Kind(
        summary,
        lambda a: isinstance(a, StringAttr) and isinstance(a.value, str),
        lambda a: a.value,
        StringAttr,
        spelling=spelling,
    )


ANY_ATTR = attribute_of("an attribute", Attribute)
PRESENCE: Kind[bool] = Kind("a unit attribute", lambda a: a is UNIT, lambda _: True, lambda _: UNIT)
BOOL: Kind[bool] = Kind(
    "true or false",
    lambda attr: isinstance(attr, IntegerAttr) and attr.type is I1,
    lambda attr: bool(attr.value),
    lambda value: IntegerAttr(int(value), I1),
)
STRING = _string("a string", "string")
SYMBOL_NAME = _string("a string", "symbol")
SYMBOL_REF: Kind[str] = Kind(
    "a reference to a symbol, not nested",
    lambda attr: isinstance(attr, SymbolRefAttr) and not attr.nested,
    lambda attr: attr.root,
    SymbolRefAttr,
)
TYPE = type_of("a type", Type)
AFFINE_MAP: Kind[AffineMap] = Kind(
    "an affine map",
    lambda a: isinstance(a, AffineMapAttr) and isinstance(a.value, AffineMap),
    lambda a: a.value,
    AffineMapAttr,
)
I32_ARRAY = integers(I32)
I64_ARRAY = integers(I64)
FLOAT: Kind[float] = Kind(
    "a float of type f64",
    lambda attr: isinstance(attr, FloatAttr) and attr.type is F64,
    lambda attr: attr.value,
    lambda value: FloatAttr.of(value, F64),
    literal_type=F64,
)
_PYTHON_KINDS: dict[object, Kind[Any]] = {
    bool: BOOL,
    int: integer(),
    float: FLOAT,
    str: STRING,
    AffineMap: AFFINE_MAP,
    Attribute: ANY_ATTR,
    Type: TYPE,
}


def kind_of(given: Kind[P] | type[P]) -> Kind[P]:
    """The kind that `Attr(int)`, `Attr(tuple[int, ...])` and their like stand for."""
    if isinstance(given, Kind):
        return given
    kind: Any = _PYTHON_KINDS.get(given)
    origin, items = get_origin(given), get_args(given)
    if (origin is tuple and items[1:] == (...,)) or (origin in (list, Sequence) and items):
        kind = I64_ARRAY if items[0] is int else array_of(kind_of(items[0]))
    elif kind is None and isinstance(given, type):
        if issubclass(given, Attribute):
            kind = attribute_of(f"an attribute of the class {given.__name__}", given)
            if issubclass(given, DialectAttr) and given.syntax.startswith("`<`"):
                kind.declared_name = getattr(given, "name", None)
        elif issubclass(given, Type):
            kind = type_of(constraint_of(given).summary, given)
    if kind is None:
        raise TypeError(
            f"an attribute cannot be a {given!r}; its kind may be bool, int, float, str, "
            "AffineMap, a class of types or attributes, or tuple[X, ...] of one of those"
        )
    return cast(Kind[P], kind)

"""Kinds of attribute that an op may declare, and the Python value that each reads as."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Generic, Literal, TypeVar

from irtool.ir.affine import AffineMap
from irtool.ir.attributes import (
    UNIT,
    AffineMapAttr,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    EnumAttr,
    Enumeration,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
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
    """`array<i64: 1, 2>`, which custom syntax spells `[1, 2]`."""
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
        lambda values: ArrayAttr([item.encode(value) for value in values]),
    )


def numbered(cases: Sequence[str], type: Type = I64, *, first: int = 0) -> Kind[str]:
    """An enum that is stored as the number of its case, counted from `first`."""
    number = integer(type)
    return Kind(
        f"one of {', '.join(cases)}",
        lambda attr: number.accepts(attr) and 0 <= number.decode(attr) - first < len(cases),
        lambda attr: cases[number.decode(attr) - first],
        lambda case: number.encode(first + cases.index(case)),
        spelling="keyword",
        keywords=cases,
    )


def enum_of(enumeration: Enumeration) -> Kind[EnumAttr]:
    kind = attribute_of(f"a #{enumeration.name}", EnumAttr, lambda a: a.enumeration is enumeration)
    kind.enumeration = enumeration
    return kind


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
        lambda a: isinstance(a, StringAttr),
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
    "an affine map", lambda a: isinstance(a, AffineMapAttr), lambda a: a.value, AffineMapAttr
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
PYTHON_KINDS: dict[type, Kind[Any]] = {
    bool: BOOL,
    int: integer(),
    float: FLOAT,
    str: STRING,
    Attribute: ANY_ATTR,
}
"""What `Attr(int)` and its like stand for."""

"""The builtin attributes but elements and locations, and the bases for a dialect's own."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, ClassVar, Self

from irtool.ir import registry
from irtool.ir.affine import AffineMap, IntegerSet
from irtool.ir.declared import Declared
from irtool.ir.interning import WEAKLY_HELD, Interned
from irtool.ir.types import (
    I1,
    NONE,
    FloatType,
    IntegerType,
    Shape,
    StridesAndOffset,
    Type,
    bit_width,
)


class Attribute(Interned):
    """A constant. Attributes are immutable, equal ones are one object, and `str` gives the text.

    An integer, float or string attribute has its Python `value`.
    """

    __slots__ = ()

    @property
    def is_identity_layout(self) -> bool:
        return False

    @property
    def is_default_memory_space(self) -> bool:
        return False

    def as_strided_layout(self) -> StridesAndOffset | None:
        return None

    def problem_as_encoding(self, shape: Shape) -> str | None:
        """Why a tensor of this shape cannot have it as its encoding, if it cannot."""
        return None


class TypedAttr(Attribute):
    __slots__ = ("type",)
    type: Type


class UnitAttr(Attribute):
    __slots__ = ()

    def __new__(cls) -> Self:
        return cls._intern()


UNIT = UnitAttr()


def wrap_integer(value: int, type: Type) -> int:
    """`value` cut to the type's width: signed, unless the type is unsigned or i1."""
    width = bit_width(type)
    if type is I1 or not width or (isinstance(type, IntegerType) and type.sign == "u"):
        return value & (1 << width) - 1
    return _sign_extend(value, width)


def _sign_extend(value: int, width: int) -> int:
    if value.bit_length() < width:
        return int(value)
    half = 1 << width >> 1
    return (value + half & (1 << width) - 1) - half


class IntegerAttr(TypedAttr):
    __slots__ = ("value",)
    __match_args__ = ("value", "type")
    value: int

    def __new__(cls, value: int, type: Type) -> Self:
        return cls._intern(wrap_integer(value, type), type)

    @property
    def signed(self) -> int:
        return _sign_extend(self.value, bit_width(self.type))

    @property
    def unsigned(self) -> int:
        return self.value & (1 << bit_width(self.type)) - 1

    @property
    def is_default_memory_space(self) -> bool:
        return self.value == 0


class FloatAttr(TypedAttr):
    """Held as bits, so that -0.0 differs from 0.0 and a NaN equals itself."""

    __slots__ = ("bits",)
    __match_args__ = ("bits", "type")
    bits: int
    type: FloatType

    def __new__(cls, bits: int, type: FloatType) -> Self:
        return cls._intern(bits, type)

    @classmethod
    def of(cls, value: float, type: FloatType) -> Self:
        return cls(type.format.encode(value), type)

    @property
    def value(self) -> float:
        return self.type.format.decode(self.bits)


class StringAttr(TypedAttr):
    """Bytes that are not UTF-8 are held as surrogate escapes."""

    __slots__ = ("value",)
    __match_args__ = ("value", "type")
    value: str

    def __new__(cls, value: str, type: Type = NONE) -> Self:
        return cls._intern(value, type)


class TypeAttr(Attribute):
    __slots__ = __match_args__ = ("value",)
    value: Type

    def __new__(cls, value: Type) -> Self:
        return cls._intern(value)


class ArrayAttr(Attribute):
    __slots__ = ("__weakref__", "items")
    __match_args__ = ("items",)
    _table = WEAKLY_HELD
    items: tuple[Attribute, ...]

    def __new__(cls, items: Iterable[Attribute]) -> Self:
        return cls._intern(tuple(items))


class DictAttr(Attribute):
    """`entries` is sorted by name, byte by byte."""

    __slots__ = ("__weakref__", "entries", "pairs")
    __match_args__ = ("pairs",)
    _table = WEAKLY_HELD
    pairs: tuple[tuple[str, Attribute], ...]
    entries: Mapping[str, Attribute]

    def __new__(cls, mapping: Mapping[str, Attribute]) -> Self:
        names = sorted(mapping, key=lambda name: name.encode(errors="surrogateescape"))
        return cls._intern(tuple([(name, mapping[name]) for name in names]))

    def _derived(self) -> dict[str, object]:
        return {"entries": MappingProxyType(dict(self.pairs))}


class SymbolRefAttr(Attribute):
    __slots__ = __match_args__ = ("root", "nested")
    root: str
    nested: tuple[str, ...]

    def __new__(cls, root: str, nested: Iterable[str] = ()) -> Self:
        return cls._intern(root, tuple(nested))


class DenseArrayAttr(Attribute):
    """`array<i64: 1, 2>`. The values of a float array are the bits of its elements."""

    __slots__ = __match_args__ = ("values", "element")
    values: tuple[int, ...]
    element: Type

    def __new__(cls, values: Iterable[int], element: Type) -> Self:
        if not isinstance(element, FloatType):
            values = [wrap_integer(value, element) for value in values]
        return cls._intern(tuple(values), element)


class AffineMapAttr(Attribute):
    __slots__ = __match_args__ = ("value",)
    value: AffineMap

    def __new__(cls, value: AffineMap) -> Self:
        return cls._intern(value)

    @property
    def is_identity_layout(self) -> bool:
        return self.value.is_identity

    def as_strided_layout(self) -> StridesAndOffset | None:
        return self.value.strides_and_offset()


class IntegerSetAttr(Attribute):
    __slots__ = __match_args__ = ("value",)
    value: IntegerSet

    def __new__(cls, value: IntegerSet) -> Self:
        return cls._intern(value)


class StridedLayoutAttr(Attribute):
    """None stands for `?`."""

    __slots__ = __match_args__ = ("strides", "offset")
    strides: tuple[int | None, ...]
    offset: int | None

    def __new__(cls, strides: Iterable[int | None], offset: int | None = 0) -> Self:
        return cls._intern(tuple(strides), offset)

    def as_strided_layout(self) -> StridesAndOffset:
        return self.strides, self.offset


class DistinctAttr(Attribute):
    """Equal only to itself: every call makes a new one."""

    __slots__ = __match_args__ = ("value",)
    value: Attribute

    def __new__(cls, value: Attribute = UNIT) -> Self:
        return cls._create(value)


class OpaqueAttr(TypedAttr):
    """An attribute of an unknown dialect, such as `#foo.bar<1>`; the fields are `OpaqueType`'s."""

    __slots__ = ("references", "text")
    __match_args__ = ("text", "type", "references")
    text: str
    references: tuple[Type | Attribute, ...]

    def __new__(
        cls, text: str, type: Type = NONE, references: Iterable[Type | Attribute] = ()
    ) -> Self:
        return cls._intern(text, type, tuple(references))


class DialectAttr(Declared, Attribute):
    """An attribute that a dialect declares, written `#name` and then as its `syntax` says.

    It is declared in the same way as a `DialectType`.
    """

    sigil = "#"


class EnumAttr(DialectAttr):
    """Each `Enumeration` declares a subclass."""

    enumeration: ClassVar[Enumeration]
    cases: frozenset[str]

    keeps_aliases = False

    @classmethod
    def parse_cases(cls, p: Any) -> frozenset[str]:
        words = [p.keyword()]
        while cls.enumeration.flags and p.accept(cls.enumeration.separator.strip()):
            words.append(p.keyword())
        return cls.enumeration(*words).cases

    def print_cases(self, p: object) -> str:
        return self.body()

    @property
    def case(self) -> str:
        """The one case of an enumeration that is not a set of flags."""
        (case,) = self.cases
        return case

    def body(self) -> str:
        return self.enumeration.spell(self.cases)


class Enumeration:
    """Declares the attribute `#name<case>`; call it with case names to get one.

    With `flags`, an attribute holds any set of the cases: `none` names the empty set, and each of
    `groups` a larger one. Without `angled`, it is written `#dialect<name case>`.
    """

    def __init__(
        self,
        name: str,
        cases: Iterable[str],
        *,
        flags: bool = False,
        angled: bool = True,
        separator: str = ",",
        none: str = "none",
        groups: Mapping[str, Iterable[str]] | None = None,
    ) -> None:
        self.name = name
        self.cases = tuple(cases)
        self.flags = flags
        self.separator = separator
        self.none = none
        # Groups come first, so that `spell` prefers them.
        self._words = {word: frozenset(members) for word, members in (groups or {}).items()}
        self._words |= {case: frozenset([case]) for case in self.cases}
        if flags:
            self._words[none] = frozenset()
        dialect = registry.dialects.get(name.partition(".")[0])
        members = {
            # The caller declares it, which decides whether it is a plugin's.
            "__module__": sys._getframe(1).f_globals["__name__"],
            "enumeration": self,
            "syntax": "`<` custom<cases>($cases) `>`" if angled else "custom<cases>($cases)",
            "lenient": dialect is not None and not dialect.complete,
        }
        self._declaration: type[EnumAttr] = type(name, (EnumAttr,), members, name=name)

    def __call__(self, *words: str) -> EnumAttr:
        if not self.flags and len(words) != 1:
            raise ValueError(f"#{self.name} takes exactly one of: {', '.join(self._words)}")
        cases: set[str] = set()
        for word in words:
            if word not in self._words:
                known = ", ".join(self._words)
                raise ValueError(f"#{self.name} has no case '{word}'; its cases are: {known}")
            cases |= self._words[word]
        return self._declaration(frozenset(cases))

    def parse(self, body: str) -> EnumAttr:
        """The attribute whose `body()` is this; raises ValueError if there is none."""
        return self(*(word.strip() for word in body.split(self.separator.strip())))

    def spell(self, cases: frozenset[str]) -> str:
        words = []
        for word, members in self._words.items():
            if members and members <= cases:
                words.append(word)
                cases -= members
        return self.separator.join(words) or self.none

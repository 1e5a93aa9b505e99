"""What the types and attributes that a dialect declares have in common."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from struct import pack
from typing import Any, ClassVar, NamedTuple, Self, dataclass_transform

from irtool.ir.interning import Interned
from irtool.ir.registry import Declarations

REQUIRED: Any = ...


class Parameter(NamedTuple):
    default: Any
    key: str


def parameter(*, key: str, default: Any = REQUIRED) -> Any:
    """A field whose key in `struct(...)` is not its name."""
    return Parameter(default, key)


@dataclass_transform(eq_default=False, field_specifiers=(parameter,))
class Declared(Interned):
    """The base of `DialectType` and `DialectAttr`. A subclass reads like a dataclass:

        class Buffer(DialectType, name="toy.buffer"):
            shape: Shape
            element: Type
            space: int = 0

            syntax = "`<` $shape $element (`,` $space^)? `>`"

    Calling the class gives the one instance with those fields. A field's annotation says how it
    is spelled: `int`, `float`, `bool`, `str` (quoted), a `Literal` of keywords, `Shape`, a class
    of types or attributes, `tuple[X, ...]`, or a union of these. `syntax/attrs/formats.py` lists
    what `syntax` may hold.
    """

    __slots__ = ()
    name: ClassVar[str]
    sigil: ClassVar[str]
    parameters: ClassVar[Mapping[str, Parameter]] = {}
    syntax: ClassVar[str] = ""
    """The format of all that follows the name."""
    lenient: ClassVar[bool] = False
    """Other versions of the dialect spell it otherwise, so text that does not fit stays opaque."""
    default_dialect: ClassVar[str] = ""
    """The types of this dialect are written without `!dialect.` inside it."""
    keeps_aliases: ClassVar[bool] = True
    """A file that holds it is printed with the input's aliases for dialects' values."""

    def __init_subclass__(cls, name: str | None = None) -> None:
        parameters = dict(cls.parameters)
        for field, annotation in cls.__annotations__.items():
            if "ClassVar" in str(annotation):
                continue
            if hasattr(Declared, field) or field == "name":
                raise TypeError(f"{cls.__name__} cannot have a field called '{field}'")
            given = vars(cls).get(field, REQUIRED)
            parameters[field] = given if isinstance(given, Parameter) else Parameter(given, field)
        cls.parameters = parameters
        type.__setattr__(cls, "__match_args__", tuple(parameters))
        if name is not None:
            if "." not in name:
                raise TypeError(f"the name '{name}' needs a dialect, as in 'toy.{name}'")
            cls.name = name
            DECLARED[cls.sigil].add([name], cls)

    def __new__(cls, *args: Any, **named: Any) -> Self:
        given = dict(zip(cls.parameters, args, strict=False), **named)
        values = [_frozen(given.get(name, each.default)) for name, each in cls.parameters.items()]
        if REQUIRED in values or len(given.keys() & cls.parameters) != len(args) + len(named):
            raise TypeError(f"{cls.__name__} takes ({', '.join(cls.parameters)})")
        key = (cls, _exact(tuple(values)))
        instance: Self | None = cls._table.get(key)
        if instance is None:
            instance = cls._table[key] = cls._create(*values).normalized()
        return instance

    def normalized(self) -> Self:
        """The instance that stands for this one, where other fields mean the same."""
        return self

    def verify(self) -> None:
        """Raise ValueError if the fields that were read do not go together."""

    def has_default(self, field: str) -> bool:
        return _exact(getattr(self, field)) == _exact(self.parameters[field].default)

    def replace(self, **changes: Any) -> Self:
        """The instance that differs from this one in the fields given."""
        return type(self)(**{name: getattr(self, name) for name in self.parameters} | changes)


DECLARED: dict[str, Declarations[type[Declared]]] = {
    "!": Declarations("declaration"),
    "#": Declarations("declaration"),
}
"""The types and the attributes, each under the character that starts them."""


def _frozen(value: Any) -> Any:
    if isinstance(value, Iterable) and not isinstance(value, str | frozenset | Interned):
        return tuple(map(_frozen, value))
    return value


def _exact(value: Hashable) -> Hashable:
    """Floats by their bits, so that -0.0 differs from 0.0 and a NaN equals itself."""
    if isinstance(value, tuple):
        return tuple(map(_exact, value))
    return (float, pack("d", value)) if isinstance(value, float) else value

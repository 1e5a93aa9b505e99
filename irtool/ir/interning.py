"""The base of all immutable values that exist once each, so that equality is identity."""

from __future__ import annotations

from collections.abc import Callable, Hashable, MutableMapping
from typing import Any, ClassVar, NoReturn, Self
from weakref import WeakValueDictionary

_instances: dict[object, Any] = {}
# For values that may hold a big constant, whose memory is then freed with its last user.
WEAKLY_HELD: MutableMapping[object, Any] = WeakValueDictionary()


class Interned:
    """A subclass lists its fields in `__match_args__` and calls `_intern` from `__new__`."""

    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]] = ()
    _table: ClassVar[MutableMapping[object, Any]] = _instances

    @classmethod
    def _intern(cls, *fields: Hashable) -> Self:
        key = (cls, fields)
        instance: Self | None = cls._table.get(key)
        if instance is None:
            instance = cls._table[key] = cls._create(*fields)
        return instance

    @classmethod
    def _create(cls, *fields: object) -> Self:
        instance = object.__new__(cls)
        for name, value in zip(cls.__match_args__, fields, strict=True):
            object.__setattr__(instance, name, value)
        for name, value in instance._derived().items():
            object.__setattr__(instance, name, value)
        return instance

    def _derived(self) -> dict[str, object]:
        """Values for the slots that follow from the fields; computed once."""
        return {}

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} is immutable")

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return _render(self)


def _render_fields(value: Interned) -> str:
    fields = ", ".join(repr(getattr(value, name)) for name in value.__match_args__)
    return f"{type(value).__name__}({fields})"


_render: Callable[[Interned], str] = _render_fields


def install_renderer(render: Callable[[Interned], str]) -> None:
    """Let the syntax layer decide what `str` and `repr` show."""
    global _render
    _render = render

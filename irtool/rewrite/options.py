"""The typed options of a pass, and how their values are spelled."""

from __future__ import annotations

import sys
from functools import cached_property
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin

from irtool.rewrite.annotations import resolve

T = TypeVar("T")

_TRUTHS = {"true": True, "1": True, "": True, "false": False, "0": False}


def option(default: T, help: str) -> T:
    """Declare an option: `max_iterations: int = option(10, "...")` is `max-iterations=N`.

    Its annotation is bool, int, float, str, a `Literal`, `tuple[X, ...]`, or `X | None`.
    """
    return cast(T, Option(default, help))


class Option:
    def __init__(self, default: object, help: str) -> None:
        self.default = default
        self.help = help

    def __set_name__(self, owner: type, field: str) -> None:
        self._owner = owner
        self.field = field
        self.name = field.replace("_", "-")

    def __get__(self, instance: object, owner: type) -> object:
        return self if instance is None else self.default

    @cached_property
    def kind(self) -> Any:
        annotation = self._owner.__annotations__.get(self.field, type(self.default))
        module = sys.modules.get(self._owner.__module__)
        kind = resolve(annotation, vars(module) if module else {})
        if get_origin(kind) in (Union, UnionType):
            (kind,) = (each for each in get_args(kind) if each is not NoneType)
        return kind

    @property
    def is_list(self) -> bool:
        return get_origin(self.kind) in (tuple, list)

    @property
    def placeholder(self) -> str:
        """What a value looks like, for help and errors."""
        return _placeholder(self.kind)

    def read(self, items: list[str]) -> object:
        """The value that the comma-separated `items` spell. Raises ValueError for a bad one."""
        if self.is_list:
            return get_origin(self.kind)(_read(get_args(self.kind)[0], item) for item in items)
        return _read(self.kind, ",".join(items))


def spell(value: object) -> str:
    """An option's value as one writes it."""
    if isinstance(value, tuple | list):
        return ",".join(map(spell, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _read(kind: Any, text: str) -> object:
    if get_origin(kind) is Literal:
        choices = get_args(kind)
        return choices[[spell(choice) for choice in choices].index(text)]
    if kind is bool:
        if text.lower() not in _TRUTHS:
            raise ValueError(text)
        return _TRUTHS[text.lower()]
    if kind is int:
        return int(text, 16 if "x" in text.lower() else 10)
    return kind(text)


def _placeholder(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return "|".join(map(spell, get_args(kind)))
    if get_origin(kind) in (tuple, list):
        return _placeholder(get_args(kind)[0]) + ",..."
    return {bool: "true|false", int: "INTEGER", float: "NUMBER"}.get(kind, "TEXT")

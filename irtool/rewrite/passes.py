"""The base class of passes, and the passes known by name."""

from __future__ import annotations

from importlib import import_module
from typing import ClassVar

from irtool.ir.core import Operation
from irtool.rewrite.options import Option
from irtool.rewrite.remarks import Remarks

_modules: dict[str, str] = {}
_classes: dict[str, type[Pass]] = {}


class Pass:
    """A subclass with a `name` is a pass: its docstring is its help, and `option` adds options."""

    name: ClassVar[str]
    options: ClassVar[dict[str, Option]] = {}

    def __init_subclass__(cls, name: str | None = None) -> None:
        members = [member for base in cls.__mro__[::-1] for member in vars(base).values()]
        cls.options = {member.name: member for member in members if isinstance(member, Option)}
        if name is not None:
            cls.name = name
            _classes[name] = cls

    def __init__(self, **values: object) -> None:
        fields = {option.field for option in self.options.values()}
        if unknown := sorted(values.keys() - fields):
            raise TypeError(f"{type(self).__name__} has no option '{unknown[0]}'")
        vars(self).update(values)

    @classmethod
    def summary(cls) -> str:
        return " ".join((cls.__doc__ or "").strip().partition("\n\n")[0].split())

    def run(self, root: Operation, remarks: Remarks) -> None:
        """Transform what lies inside `root`, at any depth. Raise an IRError to fail."""
        raise NotImplementedError


def register_pass_module(name: str, module: str) -> None:
    """Say which module defines the pass `name`. It is imported when the pass is first named."""
    _modules[name] = module


def pass_names() -> list[str]:
    return sorted(_modules.keys() | _classes.keys())


def lookup_pass(name: str) -> type[Pass] | None:
    if name not in _classes and name in _modules:
        import_module(_modules[name])
    return _classes.get(name)

"""The base class of passes, and the passes known by name."""

from __future__ import annotations

import re
from importlib import import_module
from inspect import cleandoc
from typing import ClassVar

from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError
from irtool.ir.registry import installed_plugins, plugins
from irtool.ir.types import Type
from irtool.rewrite.options import Option
from irtool.rewrite.remarks import Remarks

_modules: dict[str, str] = {}
_classes: dict[str, type[Pass]] = {}


class Pass:
    """A subclass with a `name` is a pass: its docstring is its help, and `option` adds options."""

    name: ClassVar[str]
    options: ClassVar[dict[str, Option]] = {}
    example: ClassVar[str] = ""
    """MLIR to run the pass on for its help, perhaps after a line `// options: ...`.

    That of a built-in pass is in `irtool/passes/examples`.
    """
    follows_into_unknown_ops: ClassVar[tuple[type[Type], ...]] = ()
    """The types of the values that the pass itself follows across the border of an unknown op."""
    needs_one_index_width: ClassVar[bool] = True
    """False for a pass that never computes with an index, and so can take mixed data layouts."""

    def __init_subclass__(cls, name: str | None = None) -> None:
        members = [member for base in cls.__mro__[::-1] for member in vars(base).values()]
        cls.options = {member.name: member for member in members if isinstance(member, Option)}
        if name is not None:
            if not cls.__module__.startswith("irtool."):
                _check_name(name)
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

    @classmethod
    def description(cls) -> tuple[str, str]:
        """The docstring in two parts: up to its first `# Heading`, and from there on."""
        introduction, mark, details = cleandoc(cls.__doc__ or "").partition("\n\n# ")
        return introduction, mark.lstrip() + details

    def run(self, root: Operation, remarks: Remarks) -> None:
        """Transform what lies inside `root`, at any depth. Raise an IRError to fail."""
        raise root.error(f"cannot be given to '{self.name}', which has no method `run`")


def _check_name(name: str) -> None:
    if name in _modules:
        raise ValueError(f"'{name}' is a built-in pass; choose another name")
    if not re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII):
        raise ValueError(f"a pass is named as in 'my-pass', not '{name}'")


def register_pass_module(name: str, module: str) -> None:
    """Say which module defines the pass `name`. It is imported when the pass is first named."""
    _modules[name] = module


def pass_names(*, installed: bool = True) -> list[str]:
    """With `installed`, also those of the packages that are not loaded yet."""
    return sorted({*_modules, *_classes, *(installed_plugins("passes") if installed else ())})


def is_pass_name(name: str) -> bool:
    return name in _modules or name in _classes or name in installed_plugins("passes")


def lookup_pass(name: str) -> type[Pass] | None:
    if name not in _classes and name in _modules:
        import_module(_modules[name])
    elif name not in _classes and (module := installed_plugins("passes").get(name)):
        plugins.setdefault(module.partition(".")[0], module)
        import_module(module)
        if name not in _classes:
            raise IRError(f"the installed module '{module}' does not define its pass '{name}'")
    return _classes.get(name)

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
    """A subclass with a `name` is a pass, as in `class Mine(Pass, name="mine")`.

    Its docstring is its help, and `option` adds options. The name may not be that of a built-in
    pass or flag. If the class has an `example`, a string of MLIR, the help shows it before and
    after the pass. A first line such as `// options: limit=0` sets the options for that run.

    Patterns reach into the regions of foreign ops. Such an op may isolate its regions, so while a
    pass runs, an outer value that is used inside has no `producer` there; `constant_value` still
    reads it. A pass that knows the foreign ops that it meets sets `follows_into_unknown_ops =
    (Type,)`, or lists only the classes of types whose values it follows across that border.

    A pass sees one width of `index` at a time. One that never computes with an index can set
    `needs_one_index_width = False`, and then always gets the whole module.
    """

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
    counts_every_change: ClassVar[bool] = False
    """True if a run without a `remarks.count` changed nothing, and so needs no verifying."""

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

"""The known dialects, and the ops that each declares when first asked for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from irtool.ir.op_table import OpTable

if TYPE_CHECKING:
    from irtool.ir.core import Operation


T = TypeVar("T")


class Dialect(NamedTuple):
    name: str
    module: str
    complete: bool
    """An undeclared op of a complete dialect is an error; of a partial one, it is foreign."""
    has_fixed_types: bool = False
    """In each version, a spelling gives the operands the same types. So a clash is an error."""


dialects: dict[str, Dialect] = {}
plugins: dict[str, str] = {}
"""For the top-level module of each loaded plugin, the path or name that loads it."""
_searched: set[str] = set()


class Declarations(OpTable[T]):
    """By name. A dialect's module declares its own, and an installed plugin may add to those."""

    def modules_of(self, dialect: str) -> list[str]:
        known = dialect_of(dialect + ".")
        if known is None or known.complete:
            return [known.module] if known else []
        return [known.module, *filter(None, [_installed_dialect(dialect)])]


_ops: Declarations[type[Operation]] = Declarations("declaration")


def register_dialect(
    name: str, module: str, *, complete: bool = False, has_fixed_types: bool = False
) -> None:
    dialects[name] = Dialect(name, module, complete, has_fixed_types)


def register_op(op_class: type[Operation]) -> None:
    _ops.add([op_class.name], op_class)


def dialect_of(name: str) -> Dialect | None:
    """The dialect that a dotted op or attribute name belongs to, if it is known."""
    prefix, dot, _ = name.partition(".")
    if dot and prefix not in dialects and prefix not in _searched:
        _searched.add(prefix)
        if module := _installed_dialect(prefix):
            register_dialect(prefix, module)
    return dialects.get(prefix)


def _installed_dialect(name: str) -> str | None:
    if module := installed_plugins("dialects").get(name):
        plugins.setdefault(module.partition(".")[0], module)
    return module


def installed_plugins(kind: str) -> Mapping[str, str]:
    """The module of each of the `passes` or `dialects` that installed packages offer."""
    from irtool.ir.entry_points import installed

    return installed(f"irtool.{kind}")


def is_complete(name: str) -> bool:
    """Whether a dotted name belongs to a dialect that is known in full."""
    dialect = dialect_of(name)
    return dialect is not None and dialect.complete


def lookup_op(name: str) -> type[Operation] | None:
    return _ops.get(name) if "." in name else None


def loaded_ops() -> list[type[Operation]]:
    return list(_ops.named().values())


def ops_of(dialect: str) -> dict[str, type[Operation]]:
    _ops.load(dialect)
    return {name: op for name, op in _ops.named().items() if name.startswith(dialect + ".")}

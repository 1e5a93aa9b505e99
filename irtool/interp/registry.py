"""Which function gives each op its meaning."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from irtool.ir.core import Operation

if TYPE_CHECKING:
    from irtool.interp.machine import Machine

Run = Callable[["Machine", Any], Any]
"""Takes the machine and the op. Returns the one result, a list of results, or None."""
RunT = TypeVar("RunT", bound=Run)


class Semantics(NamedTuple):
    run: Run
    lanewise: bool


_semantics: dict[type[Operation] | str, Semantics] = {}
_loaded: set[str] = set()


def semantics(*classes: type[Operation] | str, lanewise: bool = False) -> Callable[[RunT], RunT]:
    """Registers the meaning of these ops and their subclasses. A name also covers a foreign op.

    A `lanewise` one writes no memory, and works when its scalars are arrays that broadcast.
    """

    def register(run: RunT) -> RunT:
        _semantics.update(dict.fromkeys(classes, Semantics(run, lanewise)))
        return run

    return register


def semantics_of(op: Operation) -> Semantics | None:
    dialect = op.name.partition(".")[0]
    if dialect not in _loaded:
        module = f"irtool.interp.dialects.{dialect}"
        if dialect.isidentifier() and find_spec(module):
            import_module(module)
        _loaded.add(dialect)
    keys: list[type | str] = [*type(op).__mro__, op.name]
    return next((_semantics[key] for key in keys if key in _semantics), None)

"""Which function gives each op its meaning."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from irtool.ir.core import Operation
from irtool.ir.registry import import_for_dialect

if TYPE_CHECKING:
    from irtool.interp.machine import Machine

Run = Callable[["Machine", Any], Any]
"""Takes the machine and the op. Returns the one result, a list of results, or None."""
RunT = TypeVar("RunT", bound=Run)


class Semantics(NamedTuple):
    run: Run
    lanewise: bool


_semantics: dict[type[Operation] | str, Semantics] = {}


def semantics(*classes: type[Operation] | str, lanewise: bool = False) -> Callable[[RunT], RunT]:
    """Registers the meaning of these ops and their subclasses. A name also covers a foreign op.

    A `lanewise` one writes no memory, and works when its scalars are arrays that broadcast.
    """

    def register(run: RunT) -> RunT:
        _semantics.update(dict.fromkeys(classes, Semantics(run, lanewise)))
        return run

    return register


def semantics_of(op: Operation) -> Semantics | None:
    import_for_dialect("irtool.interp.dialects", op.name)
    keys: list[type | str] = [*type(op).__mro__, op.name]
    return next((_semantics[key] for key in keys if key in _semantics), None)

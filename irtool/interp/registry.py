"""Which function gives each op its meaning."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from irtool.ir.op_table import Key, OpTable

Run = Callable[[Any, Any], Any]
"""Takes the machine and the op. Returns the one result, a list of results, or None."""
RunT = TypeVar("RunT", bound=Run)


class Semantics(NamedTuple):
    run: Run
    lanewise: bool


SEMANTICS: OpTable[Semantics] = OpTable("meaning", "irtool.interp.dialects", "irtool.interp.bodies")


def semantics(*keys: Key, lanewise: bool = False) -> Callable[[RunT], RunT]:
    """Registers the meaning of these ops and their subclasses. A name also covers a foreign op.

    A `lanewise` one writes no memory, and works when its scalars are arrays that broadcast.
    """

    def register(run: RunT) -> RunT:
        SEMANTICS.add(keys, Semantics(run, lanewise), run)
        return run

    return register

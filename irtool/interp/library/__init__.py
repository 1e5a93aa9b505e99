"""The functions of C and of MLIR's runner that a module may call without defining them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.interp.faults import Divergent
from irtool.interp.library import c, printf, runner  # noqa: F401
from irtool.interp.library.table import meaning_of
from irtool.interp.machine import Machine
from irtool.ir.symbols import FunctionLike


def call_declared(m: Machine, function: FunctionLike, args: Sequence[Any]) -> list[Any]:
    """Call a function without a body. It is the library's if its name and type are."""
    if (run := m.program.once(meaning_of, function)) is None:
        return m.call(function, args)
    if m.in_lanes:
        raise Divergent
    result = run(m, *args)
    return [result] if function.signature.results else []

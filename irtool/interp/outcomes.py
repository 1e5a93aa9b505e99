"""Runs a function once, and keeps all that its caller could observe."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from irtool.dialects.memref import Global
from irtool.interp.dialects.memref import global_memory
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.memory import Buffer
from irtool.interp.parameters import Inputs
from irtool.interp.values import Data
from irtool.ir.symbols import FunctionLike


class Outcome(NamedTuple):
    """A memref appears as its contents at the end, or as None if its memory is gone."""

    results: list[Data | None]
    arguments: dict[int, Data | None]
    """The memref arguments, by position."""
    globals: dict[str, Data | None]
    scratch: frozenset[int]
    """The arguments whose memory was lent to a writable tensor."""


def observe(
    m: Machine, function: FunctionLike, inputs: Inputs, watched: Sequence[Global] = ()
) -> Outcome:
    with m.running(function):
        args = inputs.bind(m, function.signature.inputs)
        results = m.start(function, args)
        buffers = {number: arg for number, arg in enumerate(args) if isinstance(arg, Buffer)}
        return Outcome(
            [_contents(m, result) for result in results],
            {number: _contents(m, buffer) for number, buffer in buffers.items()},
            {op.sym_name: _contents(m, global_memory(m, op)) for op in watched},
            frozenset(number for number, each in buffers.items() if each.allocation.is_scratch),
        )


def _contents(m: Machine, value: Any) -> Data | None:
    if isinstance(value, Buffer):
        m.reserve(value.shape, value.dtype)
        return None if value.allocation.dead else value.read()
    if not isinstance(value, Data):
        raise Unsupported("returns a value that is not made of numbers")
    return value

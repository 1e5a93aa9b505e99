"""Runs a function once, and keeps all that its caller could observe."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from irtool.interp.conventions import Convention
from irtool.interp.faults import Fault, Unsupported
from irtool.interp.kernels import Launch, is_kernel, run_programs
from irtool.interp.machine import Machine
from irtool.interp.parameters import Inputs
from irtool.interp.pointers import memory_of
from irtool.interp.printed import Printed, printed_by
from irtool.interp.values.data import Data
from irtool.interp.values.memory import Buffer
from irtool.interp.variables import Variable, value_of
from irtool.ir.core import Value
from irtool.ir.symbols import FunctionLike


class Outcome(NamedTuple):
    """A memref appears as its contents at the end, or as None if its memory is gone."""

    results: list[Data | None]
    arguments: dict[int, Data | None]
    """The memref and pointer arguments, by position."""
    globals: dict[str, Data | None]
    scratch: frozenset[int]
    """The arguments whose memory was lent to a writable tensor."""
    written: frozenset[int]
    """The arguments whose memory was written or freed."""
    printed: Printed


def observe(
    m: Machine,
    function: FunctionLike,
    inputs: Inputs,
    watched: Sequence[Variable] = (),
    assumed: Mapping[Value, range] | None = None,
    convention: Convention | None = None,
) -> Outcome:
    with m.running(function), _keeping_output(m):
        args = inputs.bind(m, (convention or function).signature.inputs)
        if is_kernel(function):
            results = run_programs(m, function, args, Launch(inputs.grid, assumed=assumed or {}))
        elif convention:
            results = convention.call(m, function, args)
        else:
            results = m.start(function, args)
        buffers = {number: arg for number, arg in enumerate(args) if isinstance(arg, Buffer)}
        buffers |= memory_of(m)
        return Outcome(
            [_contents(m, result) for result in results],
            {number: _contents(m, buffer) for number, buffer in buffers.items()},
            {op.sym_name: _contents(m, value_of(m, op)) for op in watched},
            frozenset(number for number, each in buffers.items() if each.allocation.is_scratch),
            frozenset(n for n, each in buffers.items() if each.allocation.was_written),
            printed_by(m),
        )


@contextmanager
def _keeping_output(m: Machine) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        fault.printed = str(printed_by(m))
        raise


def _contents(m: Machine, value: Any) -> Data | None:
    if isinstance(value, Buffer):
        m.reserve(value.shape, value.dtype)
        return None if value.allocation.dead else value.read()
    if not isinstance(value, Data):
        raise Unsupported("returns a value that is not made of numbers")
    return value

"""The decorators that give a plugin's ops a meaning and a form on buffers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

from irtool.interp.registry import semantics
from irtool.ir.core import Operation, Value
from irtool.rewrite import Builder

if TYPE_CHECKING:
    from irtool.interp.machine import Machine

Meaning = TypeVar("Meaning", bound=Callable[..., Any])
OnBuffers = TypeVar(
    "OnBuffers", bound=Callable[[Any, Builder, Sequence[Value], Sequence[Value]], object]
)


def interprets(kind: type[Operation] | str) -> Callable[[Meaning], Meaning]:
    """Give an op its meaning, for `irtool-run` and `--check-equivalence`.

    `kind` is a class, or the name of an op that need not be declared. The decorated `function(op,
    *operands)` gets a NumPy array for each operand. It returns an array, a tuple of arrays or
    nothing, which irtool converts to the result types. It may write to the array of a memref.
    Undefined elements arrive as masked arrays, and can be returned as such.
    """

    def register(function: Meaning) -> Meaning:
        @semantics(kind)
        @wraps(function)
        def run(m: Machine, op: Operation) -> Any:
            from irtool.interp.plugin_ops import run_on_arrays

            return run_on_arrays(function, m, op)

        return function

    return register


def bufferizes(
    kind: type[Operation], *, sized_like: int | None = None, updates: int | None = None
) -> Callable[[OnBuffers], OnBuffers]:
    """Give an op its form on buffers, for `--one-shot-bufferize`.

    This decorates `function(op, build, operands, results)`, which builds the op's work on memrefs.
    It must only read `operands`, and must fill `results`.

    - By default, `results` are new buffers, whose shapes must be static.
    - With `sized_like=N`, they are new buffers with the dynamic sizes of operand N.
    - With `updates=N`, the one result is the buffer of operand N. irtool copies that buffer first
      if its old contents are still needed.
    """
    from irtool.passes.bufferize.plugin_ops import register_model

    def register(function: OnBuffers) -> OnBuffers:
        register_model(kind, function, sized_like, updates)
        return function

    return register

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
    """Decorates `function(op, *operands)`, which gets NumPy arrays and returns the results.

    Several results are a tuple. A memref's array may be written. Undefined elements are masked.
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
    """Decorates `function(op, build, operands, results)`, which builds the op's work on memrefs.

    It only reads `operands`, and fills `results`. These are new buffers, with any dynamic sizes of
    operand number `sized_like`; or the one result is operand number `updates`, changed in place.
    """
    from irtool.passes.bufferize.plugin_ops import register_model

    def register(function: OnBuffers) -> OnBuffers:
        register_model(kind, function, sized_like, updates)
        return function

    return register

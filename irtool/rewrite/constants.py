"""The op in which each dialect writes a constant."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from irtool.ir.attributes import Attribute
from irtool.ir.core import Operation
from irtool.ir.registry import Declarations
from irtool.ir.types import Type

Materializer = Callable[[Attribute, Type], Operation | None]
MaterializerT = TypeVar("MaterializerT", bound=Materializer)

_MATERIALIZERS: Declarations[Materializer] = Declarations("constant op")


def materializes_constants(dialect: str) -> Callable[[MaterializerT], MaterializerT]:
    """Let the folded ops of `dialect` become its own constant op, and not `arith.constant`.

    The decorated `function(value, type)` gets an attribute and a type. It returns a new op, or None
    to leave that constant to `arith.constant`.
    """
    return _MATERIALIZERS.register(dialect)


def materialize_constant(dialect: str, value: Attribute, type: Type) -> Operation | None:
    """A new constant of `dialect`, or else of arith; None if no op can hold `value`."""
    for each in (dialect, "arith"):
        if (make := _MATERIALIZERS.get(each)) and (op := make(value, type)):
            return op
    return None

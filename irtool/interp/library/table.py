"""Finds a library function by its name and type."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from irtool.dialects.scalar_ops import signless
from irtool.interp.descriptors import lowered_type
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import FunctionType, ShapedType, Type, UnrankedMemRefType

Run = Callable[..., Any]
"""Takes the machine and the arguments. Returns the result, if there is one."""
RunT = TypeVar("RunT", bound=Run)

_FUNCTIONS: dict[tuple[str, FunctionType, bool], Run] = {}


def library(
    name: str, inputs: Sequence[Type], *results: Type, variadic: bool = False
) -> Callable[[RunT], RunT]:
    """An unranked memref among `inputs` stands for any tensor or memref of its elements."""

    def register(run: RunT) -> RunT:
        _FUNCTIONS[name, FunctionType(inputs, results), variadic] = run
        return run

    return register


def _key(type: Type) -> Type:
    if isinstance(type, ShapedType):
        return UnrankedMemRefType(signless(type.element))
    return lowered_type(type)


def meaning_of(function: FunctionLike) -> Run | None:
    old = function.signature
    signature = FunctionType([*map(_key, old.inputs)], [*map(_key, old.results)])
    return _FUNCTIONS.get((function.sym_name, signature, getattr(function, "is_variadic", False)))

"""Sets of types that an operand or a result may have."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from irtool.ir.types import (
    INDEX,
    AnyMemRef,
    AnyTensor,
    FloatType,
    IntegerType,
    MemRefType,
    ShapedType,
    TensorType,
    Type,
    VectorType,
)

T = TypeVar("T", bound=Type)
T_co = TypeVar("T_co", bound=Type, covariant=True)


class Constraint(Generic[T_co]):
    """The types for which `accepts(type)` holds. `summary` completes the message "must be ..."."""

    def __init__(self, summary: str, accepts: Callable[[Type], bool]) -> None:
        self.summary = summary
        self.accepts = accepts

    def __or__(self, other: Constraint[T]) -> Constraint[T_co | T]:
        return Constraint(
            f"{self.summary} or {other.summary}", lambda t: self.accepts(t) or other.accepts(t)
        )


def instance_of(summary: str, kind: type[T]) -> Constraint[T]:
    return Constraint(summary, lambda t: isinstance(t, kind))


def exactly(summary: str, type: T) -> Constraint[T]:
    return Constraint(summary, lambda t: t is type)


def elementwise(scalar: Constraint[Type]) -> Constraint[Type]:
    """The scalar itself, or a vector or tensor of it."""

    def accepts(type: Type) -> bool:
        if isinstance(type, VectorType | AnyTensor):
            return scalar.accepts(type.element)
        return scalar.accepts(type)

    return Constraint(f"{scalar.summary}, or a vector or tensor of such", accepts)


ANY_TYPE = instance_of("any type", Type)
ANY_FLOAT = instance_of("a float", FloatType)
ANY_INTEGER = instance_of("an integer", IntegerType)
SIGNLESS: Constraint[IntegerType] = Constraint(
    "a signless integer", lambda t: isinstance(t, IntegerType) and not t.sign
)
SIGNLESS_OR_INDEX: Constraint[Type] = SIGNLESS | exactly("an index", INDEX)
ANY_SHAPED = instance_of("a shaped type", ShapedType)
RANKED_TENSOR = instance_of("a ranked tensor", TensorType)
RANKED_MEMREF = instance_of("a ranked memref", MemRefType)
ANY_TENSOR: Constraint[AnyTensor] = Constraint("a tensor", lambda t: isinstance(t, AnyTensor))
ANY_MEMREF: Constraint[AnyMemRef] = Constraint("a memref", lambda t: isinstance(t, AnyMemRef))
_OF_CLASS: dict[type, Constraint[Any]] = {
    Type: ANY_TYPE,
    FloatType: ANY_FLOAT,
    IntegerType: ANY_INTEGER,
    ShapedType: ANY_SHAPED,
    TensorType: RANKED_TENSOR,
    MemRefType: RANKED_MEMREF,
}


def constraint_of(kind: type[T]) -> Constraint[T]:
    """What a class of types stands for in a declaration."""
    return _OF_CLASS.get(kind) or instance_of(f"a {kind.__name__}", kind)

"""The token type, and which types may stand for one another."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeGuard

from irtool.dialects.scalar_bodies import is_number
from irtool.dialects.stablehlo.inference import same_elements
from irtool.ir.core import Operation
from irtool.ir.traits import require_types, shapes_compatible
from irtool.ir.types import AnyTensor, DialectType, TensorType, TupleType, Type


class Token(DialectType, name="stablehlo.token"):
    """Holds nothing. It orders the ops that give and take it."""

    lenient = True


def is_plain_tensor(type: Type) -> TypeGuard[TensorType]:
    """Whether it is a ranked tensor of numbers, with no quantization and no bounds."""
    return isinstance(type, TensorType) and is_number(type.element) and not type.encoding


def is_static_tensor(type: Type) -> bool:
    """Whether it is a plain tensor whose sizes are all known."""
    return is_plain_tensor(type) and type.is_static


def are_compatible(left: Type, right: Type) -> bool:
    """They differ at most in which sizes they know, and in the scales of quantized elements."""
    if isinstance(left, TupleType) and isinstance(right, TupleType):
        return _all_compatible(left.types, right.types)
    if isinstance(left, AnyTensor) and isinstance(right, AnyTensor):
        return shapes_compatible(left, right) and same_elements(left.element, right.element)
    return left is right


def _all_compatible(left: Sequence[Type], right: Sequence[Type]) -> bool:
    return len(left) == len(right) and all(map(are_compatible, left, right))


def require_compatible(
    op: Operation, what: str, given: Sequence[Type], wanted: Sequence[Type]
) -> None:
    if not _all_compatible(given, wanted):
        require_types(op, what, given, wanted)

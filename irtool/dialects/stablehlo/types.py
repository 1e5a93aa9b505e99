"""The token type, and which types may stand for one another."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.stablehlo.inference import same_elements
from irtool.ir.core import Operation
from irtool.ir.traits import require_types, shapes_compatible
from irtool.ir.types import AnyTensor, DialectType, TupleType, Type


class Token(DialectType, name="stablehlo.token"):
    """Holds nothing. It orders the ops that give and take it."""

    lenient = True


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

"""What the arith patterns ask of an operand."""

from __future__ import annotations

from irtool.analysis.constants.scalars import uniform_scalar
from irtool.dialects import arith
from irtool.ir.attributes import FloatAttr, IntegerAttr
from irtool.ir.core import Value
from irtool.ir.types import Type, bit_width


def integer(value: Value) -> IntegerAttr | None:
    """What `value` holds in each element, if that is one known integer."""
    scalar = uniform_scalar(value)
    return scalar if isinstance(scalar, IntegerAttr) else None


def real(value: Value) -> FloatAttr | None:
    scalar = uniform_scalar(value)
    return scalar if isinstance(scalar, FloatAttr) else None


def holds(value: Value, number: int) -> bool:
    """Whether each element is `number`, wrapped to its width: an i1's true is both 1 and -1."""
    scalar = integer(value)
    return scalar is not None and scalar is IntegerAttr(number, scalar.type)


def limits(type: Type, *, signed: bool) -> tuple[int, int]:
    count = 1 << bit_width(type)
    low = -(count >> 1) if signed else 0
    return low, low + count - 1


def complemented(value: Value) -> Value | None:
    """x, if `value` is x with all bits flipped."""
    op = value.producer
    return op.lhs if isinstance(op, arith.XOrI) and holds(op.rhs, -1) else None


def extensions(a: Value, b: Value) -> tuple[arith.Cast, arith.Cast] | None:
    """The producers of both, if they extend integers of one type in one way."""
    first, second = a.producer, b.producer
    if not (isinstance(first, arith.ExtSI | arith.ExtUI) and isinstance(second, type(first))):
        return None
    return (first, second) if first.source.type is second.source.type else None

"""Constants that are one number, and tensors that hold one element everywhere."""

from __future__ import annotations

from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.traits import constant_of
from irtool.ir.types import AnyMemRef, ShapedType, element_of
from irtool.ir.uniform import MayBeUniform

Scalar = IntegerAttr | FloatAttr

# Ends a use-def cycle, and keeps asking at each link of a long chain from being quadratic.
_MAX_STEPS = 32


def uniform_scalar(constant: Attribute | Value | None) -> Scalar | None:
    """The number that a scalar constant is, or that a splat holds everywhere."""
    attr = constant_of(constant) if isinstance(constant, Value) else constant
    if isinstance(attr, DenseElementsAttr) and attr.is_splat:
        attr = attr.element(0)
    return attr if isinstance(attr, Scalar) else None


def uniform_element(
    value: Value, through: tuple[type[Operation], ...] = ()
) -> Value | Scalar | None:
    """The scalar that `value` is, or that it holds everywhere.

    It is a value that is at hand wherever `value` is, or a number if there is no such value.
    With casts to look `through`, it is the scalar from before those casts.
    """
    element = element_of(value.type)
    for _ in range(_MAX_STEPS):
        if value.type is element or not isinstance(value.type, ShapedType):
            return value
        op = value.producer
        source: Value | Attribute | None
        if isinstance(value.type, AnyMemRef) or op is None:
            return None
        if isinstance(op, MayBeUniform):
            source = op.uniform_element()
        else:
            source = op.operands[0] if isinstance(op, through) else constant_of(value)
        if not isinstance(source, Value):
            number = uniform_scalar(source)
            # A vector that is the element of a tensor is no number, even if it is a splat.
            return None if isinstance(element, ShapedType) else number
        value = source
    return None

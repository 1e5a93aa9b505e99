"""Constants that are one number."""

from __future__ import annotations

from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.core import Value
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.traits import constant_of

Scalar = IntegerAttr | FloatAttr


def uniform_scalar(constant: Attribute | Value | None) -> Scalar | None:
    """The number that a scalar constant is, or that a splat holds everywhere."""
    attr = constant_of(constant) if isinstance(constant, Value) else constant
    if isinstance(attr, DenseElementsAttr) and attr.is_splat:
        attr = attr.element(0)
    return attr if isinstance(attr, Scalar) else None

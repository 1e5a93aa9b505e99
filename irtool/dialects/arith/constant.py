"""Numbers, and tensors and vectors of them, as values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr, OpaqueAttr, TypedAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Value
from irtool.ir.elements import DenseElementsAttr, ElementsAttr
from irtool.ir.fields import Attr, Result
from irtool.ir.kinds import attribute_of
from irtool.ir.traits import ConstantLike
from irtool.ir.types import (
    I1,
    INDEX,
    FloatType,
    IntegerType,
    RankedType,
    Type,
    VectorType,
    element_of,
)
from irtool.rewrite.constants import materializes_constants

if TYPE_CHECKING:
    from irtool.rewrite import Builder

_LITERAL = attribute_of(
    "an integer, a float or elements such as dense<...>",
    TypedAttr,
    lambda attr: (
        isinstance(attr, IntegerAttr | FloatAttr | ElementsAttr)
        or (isinstance(attr, OpaqueAttr) and isinstance(attr.type, RankedType))
    ),
)


class Constant(ConstantLike, name="arith.constant"):
    """The number, or the elements, that `value` holds."""

    value = Attr(_LITERAL)
    result = Result(ANY_TYPE, like="value")

    syntax = "attr-dict $value"

    @classmethod
    def of(cls, value: Attribute) -> Self:
        return cls.build(value=value)

    @classmethod
    def number(cls, value: float, type: Type) -> Self:
        """`value` as a scalar of `type`, or in each element of a statically shaped `type`."""
        element = element_of(type)
        scalar = (
            FloatAttr.of(value, element)
            if isinstance(element, FloatType)
            else IntegerAttr(int(value), element)
        )
        return cls.of(
            DenseElementsAttr.splat(type, scalar) if isinstance(type, RankedType) else scalar
        )

    @property
    def constant(self) -> Attribute:
        return self.attrs["value"]

    def result_hints(self) -> Sequence[str]:
        attr = self.attrs["value"]
        if not isinstance(attr, IntegerAttr):
            return ["cst"]
        if attr.type is I1:
            return ["true" if attr.value else "false"]
        suffix = f"_i{attr.type.width}" if isinstance(attr.type, IntegerType) else ""
        return [f"c{attr.value}{suffix}"]

    def verify_signature(self) -> None:
        value, type = self.value, self.result.type
        if isinstance(type, IntegerType) and type.sign:
            raise self.error(f"needs a signless integer type, but has {type}")
        is_splat = isinstance(value, DenseElementsAttr) and value.is_splat
        if isinstance(type, VectorType) and type.scalable and not is_splat:
            raise self.error("needs one value for all elements of a scalable vector")


@materializes_constants("arith")
def _materialize(value: Attribute, type: Type) -> Constant | None:
    has_sign = isinstance(type, IntegerType) and type.sign
    return Constant.of(value) if _LITERAL.accepts(value) and not has_sign else None


def index_value(build: Builder, entry: int | Value) -> Value:
    """An entry of an index list as a value; a number becomes a new constant."""
    return build.insert(Constant.number(entry, INDEX)).result if isinstance(entry, int) else entry

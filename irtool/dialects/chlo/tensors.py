"""Constants, and the greatest elements."""

from __future__ import annotations

from irtool.dialects.stablehlo import constants
from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.constraints import ANY_TENSOR
from irtool.ir.elements import ElementsAttr
from irtool.ir.fields import Attr, Operand, Result
from irtool.ir.kinds import ANY_ATTR, integer
from irtool.ir.traits import ConstantLike as AnyConstant
from irtool.ir.traits import NoEffect, Pure, shapes_compatible
from irtool.ir.types import I32, TensorType
from irtool.rewrite.constants import materializes_constants

materializes_constants("chlo")(constants.materialize)


class Constant(AnyConstant, name="chlo.constant"):
    """The tensor that `value` holds."""

    value = Attr(ElementsAttr)
    result = Result(ANY_TENSOR, like="value")

    syntax = "attr-dict $value"

    @property
    def constant(self) -> Attribute:
        return self.value


class ConstantLike(Pure, name="chlo.constant_like"):
    """A tensor of the shape of `operand`, with `value` in each element."""

    value = Attr(ANY_ATTR)
    operand = Operand(ANY_TENSOR)
    result = Result(ANY_TENSOR)

    def verify_signature(self) -> None:
        value, result = self.value, self.result.type
        if not shapes_compatible(self.operand.type, result):
            raise self.error("needs the shape of its operand for its result")
        if isinstance(value, IntegerAttr | FloatAttr) and value.type is not result.element:
            raise self.error(f"needs a value of type {result.element}")


class TopK(NoEffect, name="chlo.top_k"):
    """The `k` greatest elements along the last dimension, and their places, ties in order."""

    operand = Operand(ANY_TENSOR)
    k = Attr(integer(minimum=0))
    values = Result(ANY_TENSOR, hint="values")
    indices = Result(ANY_TENSOR, hint="indices")

    syntax = (
        "`(` $operand `,` `k` `=` $k `)` attr-dict"
        " `:` type($operand) `->` `(` type($values) `,` type($indices) `)`"
    )

    def verify_signature(self) -> None:
        if not isinstance(source := self.operand.type, TensorType):
            return
        if not source.rank or (source.shape[-1] is not None and source.shape[-1] < self.k):
            raise self.error(f"needs a last dimension of at least {self.k} elements")
        values = source.with_shape([*source.shape[:-1], self.k])
        for result, wanted in [(self.values, values), (self.indices, values.with_element(I32))]:
            if not shapes_compatible(result.type, wanted) or result.type.element != wanted.element:
                raise self.error(f"gives a {wanted}, but its result is {result.type}")

"""Two ops of StableHLO, enough to merge its pads. The others stay foreign."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.shaped.rules import may_equal, require_per_dimension, require_same_element
from irtool.ir.attributes import Attribute
from irtool.ir.constraints import RANKED_TENSOR
from irtool.ir.elements import ElementsAttr
from irtool.ir.fields import Attr, Operand, Result
from irtool.ir.kinds import I64_ARRAY, attribute_of
from irtool.ir.traits import ConstantLike, NoEffect
from irtool.ir.types import IntegerType, Shape


class Constant(ConstantLike, name="stablehlo.constant"):
    """The tensor that `value` holds."""

    value = Attr(attribute_of("elements such as dense<...>", ElementsAttr))
    result = Result(RANKED_TENSOR, like="value")

    syntax = "attr-dict $value"

    @property
    def constant(self) -> Attribute:
        return self.attrs["value"]

    def result_hints(self) -> Sequence[str]:
        return ["c" if isinstance(self.result.type.element, IntegerType) else "cst"]


class Pad(NoEffect, name="stablehlo.pad"):
    """Puts `fill` around and between the elements of `source`. A negative edge crops."""

    source = Operand(RANKED_TENSOR)
    fill = Operand(RANKED_TENSOR)
    low = Attr(I64_ARRAY, key="edge_padding_low")
    high = Attr(I64_ARRAY, key="edge_padding_high")
    interior = Attr(I64_ARRAY, key="interior_padding")
    result = Result(RANKED_TENSOR)

    syntax = (
        "$source `,` $fill `,` `low` `=` $low `,` `high` `=` $high `,` `interior` `=` $interior"
        " attr-dict `:` functional-type(operands, results)"
    )

    @property
    def padded_shape(self) -> Shape:
        terms = zip(self.source.type.shape, self.low, self.high, self.interior, strict=True)
        return tuple(
            None if size is None else low + size + max(size - 1, 0) * gap + high
            for size, low, high, gap in terms
        )

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        if self.fill.type.rank:
            raise self.error(f"needs a padding value of rank 0, but it is {self.fill.type}")
        require_same_element(self, source, self.fill.type)
        require_same_element(self, source, result)
        require_per_dimension(self, "low amounts", self.low, source)
        require_per_dimension(self, "high amounts", self.high, source)
        require_per_dimension(self, "interior amounts", self.interior, source)
        require_per_dimension(self, "sizes in its result", result.shape, source)
        if any(gap < 0 for gap in self.interior):
            raise self.error("cannot have negative interior padding")
        for dim, size in enumerate(self.padded_shape):
            if (size or 0) < 0 or not may_equal(size, result.shape[dim]):
                raise self.error(f"pads dimension {dim} to {size}, but its result is {result}")

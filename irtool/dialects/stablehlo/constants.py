"""Constants."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.ir.attributes import Attribute
from irtool.ir.constraints import RANKED_TENSOR
from irtool.ir.core import Value
from irtool.ir.elements import ElementsAttr
from irtool.ir.fields import Attr, Result
from irtool.ir.kinds import attribute_of
from irtool.ir.traits import ConstantLike
from irtool.ir.types import IntegerType, Type
from irtool.rewrite.builder import Builder
from irtool.rewrite.constants import materializes_constants
from irtool.rewrite.decomposition import Decomposable


class Constant(ConstantLike, Decomposable, name="stablehlo.constant"):
    """The tensor that `value` holds."""

    value = Attr(attribute_of("elements such as dense<...>", ElementsAttr))
    result = Result(RANKED_TENSOR, like="value")

    syntax = "attr-dict $value"

    @property
    def constant(self) -> Attribute:
        return self.attrs["value"]

    def result_hints(self) -> Sequence[str]:
        return ["c" if isinstance(self.result.type.element, IntegerType) else "cst"]

    def decompose(self, build: Builder) -> Sequence[Value]:
        return build.create("arith.constant", value=self.constant).results


@materializes_constants("stablehlo")
def _materialize(value: Attribute, type: Type) -> Constant | None:
    return Constant.build(value=value) if isinstance(value, ElementsAttr) else None

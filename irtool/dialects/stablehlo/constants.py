"""Constants."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from irtool.dialects.scalar_bodies import is_number
from irtool.ir.attributes import ArrayAttr, Attribute, DictAttr, TypeAttr
from irtool.ir.constraints import RANKED_TENSOR
from irtool.ir.elements import ElementsAttr
from irtool.ir.fields import Attr, Result
from irtool.ir.interfaces import InfersResultType
from irtool.ir.kinds import attribute_of
from irtool.ir.traits import ConstantLike, shapes_compatible
from irtool.ir.types import IntegerType, Type
from irtool.rewrite.constants import materializes_constants
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


class Constant(InfersResultType, ConstantLike, CustomSyntax, name="stablehlo.constant"):
    """The tensor that `value` holds."""

    value = Attr(attribute_of("elements such as dense<...>", ElementsAttr))
    result = Result(RANKED_TENSOR)

    prints_by_signature = True

    @classmethod
    def build(cls, **fields: Any) -> Self:
        return super().build(**{"result": fields["value"].type} | fields)

    def result_type_for(self, operands: Sequence[Type]) -> Type | None:
        return self.value.type if "value" in self.attrs else None

    @property
    def is_quantized(self) -> bool:
        """Then `value` holds the integers that are stored, and not the numbers that they mean."""
        return self.value.type is not self.result.type

    @property
    def constant(self) -> Attribute:
        # No folder may take stored integers for numbers.
        return (
            ArrayAttr([self.value, TypeAttr(self.result.type)]) if self.is_quantized else self.value
        )

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        if p.accept("("):
            p.expect(")")
            if p.peek()[:1] == "<" and isinstance(properties := p.properties(), DictAttr):
                state.add_attrs(properties.entries)
            state.add_attrs(p.attr_dict())
            p.expect(":", "(", ")", "->")
            state.types["result"] = [p.type()]
            return
        state.add_attrs(p.attr_dict())
        if not isinstance(value := p.attribute(), ElementsAttr):
            raise state.error("needs elements such as dense<...>")
        state.add_attrs({"value": value})
        state.types["result"] = [value.type]

    def print(self, p: OpPrinter) -> str:
        attrs, value = p.attr_dict(self, ["value"]), p.attribute(self.value)
        if self.is_quantized:
            return f"() <{{value = {value}}}>{attrs} : {p.signature((), self.result_types)}"
        return f"{attrs} {value}"

    def verify_signature(self) -> None:
        held, result = self.value.type, self.result.type
        if self.is_quantized and (is_number(result.element) or not shapes_compatible(held, result)):
            raise self.error(
                f"needs 'result' to be {held}, to agree with 'value', but it is {result}"
            )

    def result_hints(self) -> Sequence[str]:
        return ["c" if isinstance(self.result.type.element, IntegerType) else "cst"]


@materializes_constants("stablehlo")
def materialize(value: Attribute, type: Type) -> Constant | None:
    return Constant.build(value=value) if isinstance(value, ElementsAttr) else None

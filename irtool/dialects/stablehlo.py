"""A few ops of StableHLO. The others stay foreign."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.scalar_bodies import HasScalarBody, is_number
from irtool.dialects.scalars import Scalars
from irtool.dialects.shaped.rules import may_equal, require_per_dimension, require_same_element
from irtool.ir.attributes import Attribute
from irtool.ir.constraints import ANY_TENSOR, RANKED_TENSOR
from irtool.ir.core import Value
from irtool.ir.elements import ElementsAttr
from irtool.ir.fields import Attr, Operand, Result
from irtool.ir.kinds import I64_ARRAY, attribute_of
from irtool.ir.traits import ConstantLike, NoEffect, Pure
from irtool.ir.types import FunctionType, IntegerType, Shape, TensorType, Type, element_of
from irtool.rewrite.builder import Builder
from irtool.rewrite.constants import materializes_constants
from irtool.rewrite.decomposition import Decomposable
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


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


class Binary(HasScalarBody, Pure):
    """Its three types are written once if they are equal, and else as a function type."""

    lhs = Operand(ANY_TENSOR)
    rhs = Operand(ANY_TENSOR)
    result = Result(ANY_TENSOR)

    syntax = "$lhs `,` $rhs attr-dict `:` custom<types>()"

    @classmethod
    def parse_types(cls, p: OpParser, state: OperationState) -> None:
        type = p.type()
        types = [*type.inputs, *type.results] if isinstance(type, FunctionType) else [type] * 3
        if len(types) != 3 or (isinstance(type, FunctionType) and len(type.results) != 1):
            raise state.error("needs two operand types and one result type")
        state.types.update(lhs=types[:1], rhs=types[1:2], result=types[2:])

    def print_types(self, p: OpPrinter) -> str:
        if self.lhs.type is self.rhs.type is self.result.type:
            return p.type(self.result.type)
        return p.signature(self.operand_types, self.result_types)

    def verify_signature(self) -> None:
        elements = [element_of(type) for type in (*self.operand_types, *self.result_types)]
        # Quantized types may differ in their scales.
        if len(set(elements)) > 1 and any(map(is_number, elements)):
            raise self.error("needs one element type for its operands and its result")


class Add(Binary, name="stablehlo.add"):
    """The sum. Integers wrap, and for booleans it is `or`."""

    def compute(self, b: Scalars, lhs: Value, rhs: Value) -> Value:
        return b.add(lhs, rhs)


class Pad(NoEffect, Decomposable, name="stablehlo.pad"):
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

    def decompose(self, build: Builder, source: Value[TensorType], fill: Value) -> Value | None:
        """For static shapes: the elements that are not cropped, inserted into a filled tensor."""
        from irtool.dialects import tensor

        type = self.result.type
        if not (source.type.is_static and type.is_static):
            return None
        scalar = build.insert(tensor.Extract.build(tensor=fill)).result
        filled = build.insert(tensor.Splat.build(input=scalar, result=type)).result
        starts, counts, offsets = [], [], []
        strides = [gap + 1 for gap in self.interior]
        for size, low, high, step in zip(
            source.type.shape, self.low, self.high, strides, strict=True
        ):
            before, after = (max(-(edge // step), 0) for edge in (low, high))
            starts.append(before)
            counts.append((size or 0) - before - after)
            offsets.append(low + before * step)
        if min(counts, default=1) <= 0:
            return filled
        if (kept := source.type.with_shape(counts)) is not source.type:
            box = {"offsets": starts, "sizes": counts, "strides": [1] * len(counts)}
            source = build.insert(
                tensor.ExtractSlice.build(source=source, result=kept, **box)
            ).result
        box = {"offsets": offsets, "sizes": counts, "strides": strides}
        return build.insert(tensor.InsertSlice.build(source=source, dest=filled, **box)).result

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

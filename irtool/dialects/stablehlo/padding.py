"""Padding."""

from __future__ import annotations

from irtool.dialects.shaped.rules import may_equal, require_per_dimension, require_same_element
from irtool.ir.constraints import RANKED_TENSOR
from irtool.ir.core import Value
from irtool.ir.fields import Attr, Operand, Result
from irtool.ir.kinds import I64_ARRAY
from irtool.ir.traits import NoEffect
from irtool.ir.types import Shape, TensorType
from irtool.rewrite.builder import Builder
from irtool.rewrite.decomposition import Decomposable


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

"""Padding around and between the elements of a tensor."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.stablehlo.inference import (
    INDEX_LIST,
    SIGNATURE,
    AnySize,
    Rearranges,
    Sizes,
    TakesSizes,
    known,
    require,
    require_count,
    require_lists,
    require_one_element,
)
from irtool.ir.constraints import RANKED_TENSOR
from irtool.ir.fields import Attr, Operand, Result
from irtool.ir.kinds import I64_ARRAY
from irtool.ir.sizes import sum_of


def padded_size(size: AnySize, low: int, high: int, gap: int) -> AnySize:
    if isinstance(size, int):
        return low + size + max(size - 1, 0) * gap + high
    return None if gap or size is None else sum_of([size, low, high])


def padded(
    source: Sizes, low: Sequence[int], high: Sequence[int], interior: Sequence[int]
) -> list[AnySize]:
    for what, amounts in (("low", low), ("high", high), ("interior", interior)):
        require_count(f"{what} amounts", amounts, len(source))
    require(min(interior, default=0) >= 0, "cannot have negative interior padding")
    shape = list(map(padded_size, source, low, high, interior))
    for dim, size in enumerate(shape):
        require((known(size) or 0) >= 0, f"pads dimension {dim} to {size}")
    return shape


class Pads(Rearranges):
    source = Operand(RANKED_TENSOR)
    fill = Operand(RANKED_TENSOR)
    result = Result(RANKED_TENSOR)

    def verify_signature(self) -> None:
        if self.fill.type.rank:
            raise self.error(f"needs a padding value of rank 0, but it is {self.fill.type}")
        require_one_element(self, self.source, self.fill)


class Pad(Pads, name="stablehlo.pad"):
    """Puts `fill` around and between the elements of `source`. A negative edge crops."""

    low = Attr(I64_ARRAY, key="edge_padding_low")
    high = Attr(I64_ARRAY, key="edge_padding_high")
    interior = Attr(I64_ARRAY, key="interior_padding")

    syntax = (
        "$source `,` $fill `,` `low` `=` $low `,` `high` `=` $high `,` `interior` `=` $interior"
        + SIGNATURE
    )

    def infer_shapes(self, source: Sizes, _: Sizes) -> list[Sizes]:
        return [padded(source, self.low, self.high, self.interior)]


class DynamicPad(TakesSizes, Pads, name="stablehlo.dynamic_pad"):
    """A `pad` whose amounts are operands."""

    low = Operand(INDEX_LIST)
    high = Operand(INDEX_LIST)
    interior = Operand(INDEX_LIST)

    syntax = "$source `,` $fill `,` $low `,` $high `,` $interior" + SIGNATURE

    def infer_shapes(self, source: Sizes, _: Sizes, *amounts: Sizes) -> list[Sizes]:
        require_lists("amounts of each kind", len(source), *amounts)
        return [[None] * len(source)]

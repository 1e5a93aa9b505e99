"""Windows that slide over a tensor, and the ops that reduce them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from irtool.dialects.stablehlo.inference import (
    SCALAR,
    AnySize,
    Sizes,
    matched,
    require,
    require_count,
    require_one_element,
)
from irtool.dialects.stablehlo.padding import padded_size
from irtool.dialects.stablehlo.reductions import (
    RETURN,
    AppliesBody,
    Folds,
    require_combiner,
    require_predicate,
    scalars,
)
from irtool.ir.attributes import Attribute, IntegerAttr
from irtool.ir.constraints import RANKED_TENSOR
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.fields import Attr, Body, Operand, OptionalAttr, Result
from irtool.ir.kinds import I64_ARRAY, Kind
from irtool.ir.types import I64, TensorType

Edges = Sequence[tuple[int, int]]
_MAX_EDGES = 1 << 16


def _holds_edges(attr: Attribute) -> bool:
    if not (isinstance(attr, DenseElementsAttr) and attr.type.element is I64):
        return False
    return attr.type.shape[1:] == (2,) and (attr.type.size or 0) <= _MAX_EDGES


def _decode_edges(attr: DenseElementsAttr) -> Edges:
    amounts = [each.signed for each in attr.elements() if isinstance(each, IntegerAttr)]
    return tuple(zip(amounts[::2], amounts[1::2], strict=True))


def _encode_edges(edges: Edges) -> Attribute:
    amounts = [IntegerAttr(amount, I64) for pair in edges for amount in pair]
    return DenseElementsAttr.of(TensorType((len(edges), 2), I64), amounts)


EDGES: Kind[Edges] = Kind(
    "pairs of low and high amounts, as a tensor<Nx2xi64>",
    _holds_edges,
    _decode_edges,
    _encode_edges,
)


class Window(NamedTuple):
    """How a window moves along one dimension. The input is first dilated, then padded."""

    stride: int
    low: int
    high: int
    base_dilation: int
    dilation: int

    def positions(self, size: AnySize, width: AnySize) -> AnySize:
        """How many windows of `width` elements there are in an input of `size`."""
        if not isinstance(width, int):
            return None
        span = max((width - 1) * self.dilation + 1, 0)
        room = padded_size(size, self.low, self.high, self.base_dilation - 1)
        if isinstance(room, int):
            return 0 if room <= 0 or span > room else (room - span) // self.stride + 1
        keeps_size = self.stride == self.base_dilation == self.low + self.high - span + 2 == 1
        return size if keeps_size and span else None


def windows(
    rank: int,
    strides: Sequence[int] | None,
    edges: Edges | None,
    base_dilations: Sequence[int] | None = None,
    dilations: Sequence[int] | None = None,
) -> list[Window]:
    """One for each dimension, from attributes that may be absent or empty."""
    steps = [each or [1] * rank for each in (strides, base_dilations, dilations)]
    for what, given in zip(("strides", "input dilations", "window dilations"), steps, strict=True):
        require_count(what, given, rank)
        require(min(given, default=1) > 0, f"needs positive {what}, but has {list(given)}")
    edges = edges or [(0, 0)] * rank
    require_count("pairs of padding amounts", edges, rank)
    moves = zip(edges, *steps, strict=True)
    return [Window(stride, low, high, base, by) for (low, high), stride, base, by in moves]


def _counts(moves: Sequence[Window], shape: Sizes, widths: Sequence[int]) -> Sizes:
    require_count("window sizes", widths, len(shape))
    require(min(widths, default=1) > 0, f"needs positive window sizes, but has {list(widths)}")
    return list(map(Window.positions, moves, shape, widths))


class ReduceWindow(Folds, name="stablehlo.reduce_window"):
    """A `reduce` of each window of the inputs, which are dilated and padded with `inits`."""

    widths = Attr(I64_ARRAY, key="window_dimensions")
    strides = OptionalAttr(I64_ARRAY, key="window_strides")
    base_dilations = OptionalAttr(I64_ARRAY)
    dilations = OptionalAttr(I64_ARRAY, key="window_dilations")
    padding = OptionalAttr(EDGES)

    @property
    def windows(self) -> list[Window]:
        rank = self.inputs[0].type.rank
        return windows(rank, self.strides, self.padding, self.base_dilations, self.dilations)

    def infer_shapes(self, *shapes: Sizes) -> list[Sizes]:
        shape = self.input_shape(shapes)
        return [_counts(self.windows, shape, self.widths)] * len(self.inputs)


class SelectAndScatter(AppliesBody, name="stablehlo.select_and_scatter"):
    """Picks one place in each window of `input`, and adds that window's element of `source` there.

    `select` says whether to keep its first argument. `scatter` adds, starting from `init`.
    """

    input = Operand(RANKED_TENSOR)
    source = Operand(RANKED_TENSOR)
    init = Operand(SCALAR)
    widths = OptionalAttr(I64_ARRAY, key="window_dimensions")
    strides = OptionalAttr(I64_ARRAY, key="window_strides")
    padding = OptionalAttr(EDGES)
    select = Body("one", terminator=RETURN)
    scatter = Body("one", terminator=RETURN)
    result = Result(RANKED_TENSOR)

    @property
    def windows(self) -> list[Window]:
        return windows(self.input.type.rank, self.strides, self.padding)

    def infer_shapes(self, input: Sizes, source: Sizes, _: Sizes) -> list[Sizes]:
        matched("its source and windows", source, _counts(self.windows, input, self.widths or ()))
        return [input]

    def verify(self) -> None:
        require_one_element(self, self.input, self.source)
        require_predicate(self, self.select, scalars([self.input]) * 2)
        for value in (self.source, self.init):
            require_combiner(self, self.scatter, [value], [self.result])

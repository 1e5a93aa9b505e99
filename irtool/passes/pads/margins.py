"""A pad's amounts and padding value, apart from its source, as they travel across other ops."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from irtool.dialects import tensor
from irtool.ir.core import Operation, Value
from irtool.passes.pads.axes import undefined
from irtool.passes.pads.fills import Fill, fill_of
from irtool.passes.pads.steps import obstacle
from irtool.passes.pads.users import Retirement
from irtool.rewrite import Builder, Declined
from irtool.transforms.analyses import Analyses
from irtool.transforms.index import IndexBuilder


class Edge:
    """The two amounts of one dimension. Edges are equal if their amounts are known to be."""

    __slots__ = ("_identity", "high", "low")

    def __init__(self, low: int | Value, high: int | Value, identity: Hashable) -> None:
        self.low, self.high, self._identity = low, high, identity

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Edge) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def is_padded(self) -> bool:
        return self.low != 0 or self.high != 0


NO_EDGE = Edge(0, 0, (0, 0))
APART = Declined("the pad is in another block, which may not run as often")


class Margins(NamedTuple):
    edges: tuple[Edge, ...]
    fills: Sequence[Fill]
    """Any one of these will do as the padding value."""
    may_crop: bool


def margins_of(known: Analyses, pad: tensor.Pad, partner: Operation) -> Margins | Declined:
    """Those of a pad that may trade places with `partner`."""
    if miss := obstacle(known, pad):
        return miss
    if pad.parent is not partner.parent:
        return APART
    fill = fill_of(pad)
    if isinstance(fill, Declined):
        return fill
    edges, signs = [], [0]
    for dim, (low, high) in enumerate(zip(*known.index_lists(pad), strict=True)):
        if isinstance(low, int) and isinstance(high, int):
            most = known.ranges.size(pad.source, dim).interval.high
            if most + low + high < 0:
                return undefined(pad)
        edges.append(Edge(low, high, (known.identity(low), known.identity(high))))
        for amount in (low, high):
            signs += [amount] if isinstance(amount, int) else known.ranges.of(amount).interval
    return Margins(tuple(edges), [fill], min(signs) < 0)


def retire_pad(pad: tensor.Pad, retirement: Retirement, known: Analyses, build: Builder) -> None:
    sizes = IndexBuilder(known, pad, build)
    terms = zip(sizes.shape(pad, pad.source), *sizes.index_lists(pad), strict=True)
    retirement.remove(pad, sizes, [size + low + high for size, low, high in terms])

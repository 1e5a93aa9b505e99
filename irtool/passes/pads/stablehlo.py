"""Merges `stablehlo.pad` ops. Negative edges are at home there, so no slice is made."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irtool.dialects.shaped.rules import may_equal, total
from irtool.dialects.stablehlo.padding import Pad
from irtool.ir.core import Operation, Value
from irtool.ir.types import INDEX, Type, bit_width
from irtool.ir.unknown import UnknownOp
from irtool.passes.pads.fills import Fill
from irtool.passes.pads.steps import discardable, undefined
from irtool.rewrite import Builder, Declined, Outcome
from irtool.transforms.analyses import UNORDERED, Analyses, keeps_encoding


class StableHloPads:
    def __init__(self, known: Analyses) -> None:
        self._known = known
        self._misses: dict[Operation, Declined] = {}

    def merge_stablehlo_pads(self, inner: Pad, build: Builder) -> Outcome:
        """Merge `inner` into each of its users, if all are pads that can take it."""
        own_miss = self._misses.pop(inner, None) or _behind_unknown_op(inner)
        users = list(inner.result.users)
        outers = [user for user in users if isinstance(user, Pad) and user.source is inner.result]
        misses: dict[Operation, Declined | None] = {
            outer: self._why_not(inner, outer) for outer in outers
        }
        blocker = next((user for user in users if misses.get(user, True)), None)
        if blocker is not None:
            reason = f"the inner pad is kept alive by '{blocker.name}', which cannot merge"
            for user, miss in misses.items():
                self._misses[user] = miss or Declined(reason, blocker)
            return own_miss
        for outer in outers:
            self._merge(inner, outer, build.on_behalf_of(outer))
        return True if outers else own_miss

    def _why_not(self, inner: Pad, outer: Pad) -> Declined | None:
        if miss := self._obstacle(inner, outer):
            return miss
        if _adds_up(inner, outer):
            return None
        # Two pads stay two, but a crop that comes first merges with the pad before it.
        before = inner.source.producer
        is_last_use = len(inner.source.users) == 1 and _grows(inner)
        if isinstance(before, Pad) and is_last_use and not self._obstacle(before, inner):
            return None if _leaves_some(inner, outer) else _REGROWS
        return _REGROWS

    def _obstacle(self, inner: Pad, outer: Pad) -> Declined | None:
        known = self._known
        if not known.is_ordered(outer) or outer.fill is inner.result:
            return UNORDERED
        if any(inner.interior) or any(outer.interior):
            return Declined("a pad has interior padding", inner)
        if not all(keeps_encoding(pad.source, pad.result) for pad in (inner, outer)):
            return Declined("the encoding changes", inner)
        if any(
            abs(amount) >= 1 << bit_width(INDEX) - 2
            for pair in _sides(inner, outer)
            for amount in pair
        ):
            return Declined("the amounts are so large that their sums could overflow", inner)
        terms = zip(inner.padded_shape, outer.low, outer.high, strict=True)
        for size, stated in zip(map(total, terms), outer.result.type.shape, strict=True):
            if (size or 0) < 0 or not may_equal(size, stated):
                return undefined(outer)
        first, second = (Fill.of(pad.fill) for pad in (inner, outer))
        if _grows(inner) and _grows(outer) and not first.same_bits(second):
            return Declined(first.difference(second), inner)
        return None

    def _merge(self, inner: Pad, outer: Pad, build: Builder) -> None:
        rank, source = inner.source.type.rank, inner.source
        amounts = [a + b for a, b in _sides(inner, outer)]
        fill = outer.fill if _grows(outer) else inner.fill
        if _adds_up(inner, outer):
            build.remark("merged 2 pads into one")
        else:
            crops = _crops(inner, outer)
            amounts = [amount - crop for amount, crop in zip(amounts, crops, strict=True)]
            sizes = zip(source.type.shape, crops, crops[rank:], strict=False)
            type = source.type.with_shape([n and n + a + b for n, a, b in sizes])
            source = build.insert(_pad(source, fill, crops, type)).result
            build.remark("moved the crops of 2 pads to the front")
        if not any(amounts) and source.type is outer.result.type:
            build.replace(outer, source)
        else:
            new = _pad(source, fill, amounts, outer.result.type)
            new.attrs = {**new.attrs, **discardable(inner), **discardable(outer)}
            build.replace(outer, new)


_REGROWS = Declined("the outer pad grows a side that the inner one crops")


def _behind_unknown_op(pad: Pad) -> Declined | None:
    op = pad.source.producer
    if isinstance(op, UnknownOp) and any(isinstance(each.producer, Pad) for each in op.operands):
        return Declined(f"the unknown op '{op.name}' lies between the pads", op)
    return None


def _pad(source: Value, fill: Value, amounts: Sequence[int], type: Type) -> Pad:
    rank = len(amounts) // 2
    low, high = amounts[:rank], amounts[rank:]
    return Pad.build(source=source, fill=fill, low=low, high=high, interior=[0] * rank, result=type)


def _sides(inner: Pad, outer: Pad) -> Iterator[tuple[int, int]]:
    return zip((*inner.low, *inner.high), (*outer.low, *outer.high), strict=True)


def _grows(pad: Pad) -> bool:
    return any(amount > 0 for amount in (*pad.low, *pad.high))


def _adds_up(inner: Pad, outer: Pad) -> bool:
    return all(a >= 0 or b <= 0 for a, b in _sides(inner, outer))


def _crops(inner: Pad, outer: Pad) -> list[int]:
    return [min(0, a, a + b) for a, b in _sides(inner, outer)]


def _leaves_some(inner: Pad, outer: Pad) -> bool:
    """Whether the crops are known not to exceed the source."""
    crops, shape = _crops(inner, outer), inner.source.type.shape
    sides = zip(shape, crops, crops[len(shape) :], strict=False)
    return all((size or 0) + low + high >= 0 for size, low, high in sides)

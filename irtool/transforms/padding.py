"""What pads and slices leave of one dimension. A negative pad amount crops."""

from __future__ import annotations

from typing import NamedTuple

from irtool.analysis.integers.linear import Form
from irtool.ir.core import Operation
from irtool.ir.types import INDEX, bit_width
from irtool.transforms.bounds import Facts, bounds, never_negative
from irtool.transforms.index import IndexBuilder


class Span(NamedTuple):
    """An axis with its margins apart: `kept` elements from `offset` on exist in the source."""

    offset: Form
    kept: Form
    low: Form
    high: Form


class Axis(NamedTuple):
    """`low` padding values, then the source from `offset` on, then `high` padding values.

    None of these is negative. The margins overlap where crops leave nothing of the source.
    """

    size: Form
    offset: Form = 0
    low: Form = 0
    high: Form = 0
    is_cut: bool = False
    """Some of the source may be missing."""
    may_overlap: bool = False

    @property
    def kept(self) -> Form:
        return self.size - self.low - self.high

    @property
    def is_padded(self) -> bool:
        return self.low != 0 or self.high != 0

    def padded(
        self, low: Form, high: Form, sizes: IndexBuilder, at: Operation, facts: Facts = ()
    ) -> Axis:
        """A crop eats the margin first, and what it then takes of the source never comes back."""
        if low == 0 and high == 0:
            return self
        size = self.size + low + high
        low, high = self.low + low, self.high + high
        if isinstance(size, int) and isinstance(low, int) and isinstance(high, int):
            offset, is_cut = self.offset, self.is_cut
            if low < 0:
                offset, low, is_cut = offset - low, 0, True
            if high < 0:
                high, is_cut = 0, True
            return Axis(size, offset, low, high, is_cut, size < low + high)
        facts = (*facts, self.size, size)
        new_low, new_high = sizes.maximum(low, 0, at, facts), sizes.maximum(high, 0, at, facts)
        cuts = not (never_negative(low, facts) and never_negative(high, facts))
        may_overlap = (
            (cuts or self.may_overlap)
            and (new_low != 0 or new_high != 0)
            and not never_negative(size - new_low - new_high, facts)
        )
        forms = size, self.offset + new_low - low, new_low, new_high
        size, offset, low, high = (sizes.short(form, at) for form in forms)
        return Axis(size, offset, low, high, self.is_cut or cuts, may_overlap)

    def sliced(self, offset: Form, size: Form, sizes: IndexBuilder, at: Operation) -> Axis:
        rest = self.size - offset - size
        axis = self.padded(-offset, -rest, sizes, at, (offset, size, rest))
        return axis if axis.size == size else axis._replace(size=size)

    def tamed(self, low: Form, high: Form, sizes: IndexBuilder, at: Operation) -> tuple[Form, Form]:
        """Amounts with the same effect whose sums cannot overflow.

        Only amounts that cancel can be far larger than the tensors. They shift the source out of
        sight, and so does any shift that is as large as the tensors.
        """
        left, right = bounds(low), bounds(high)
        harmless = 1 << bit_width(INDEX) * 3 // 8
        if max(min(left.high, -right.low), min(right.high, -left.low)) <= harmless:
            return low, high
        facts = (self.size, size := self.size + low + high)
        tamed = sizes.minimum(sizes.maximum(low, -self.size, at, facts), size, at, facts)
        return tamed, low + high - tamed

    def span(self, extent: Form, sizes: IndexBuilder, at: Operation) -> Span:
        """With the margins cut to the size, for a source that has `extent` elements."""
        if not self.is_cut:
            return Span(0, extent, self.low, self.high)
        size, offset, low, high = self[:4]
        is_past_end = isinstance(offset, int) and isinstance(extent, int) and offset >= extent
        if is_past_end or never_negative(-self.kept):
            return Span(0, 0, size, 0)
        if not self.may_overlap:
            return Span(offset, self.kept, low, high)
        facts = [size]
        low = sizes.minimum(low, size, at, facts)
        return Span(
            sizes.minimum(offset, extent, at, facts),
            sizes.maximum(self.kept, 0, at, facts),
            low,
            sizes.minimum(high, size - low, at, facts),
        )

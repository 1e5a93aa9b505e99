"""What any run of pads and slices comes to: a box of one tensor, with margins of one value."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from irtool.analysis.integers.linear import Form
from irtool.ir.attributes import Attribute
from irtool.ir.core import Operation, Value
from irtool.ir.types import TensorType
from irtool.passes.pads.fills import Fill
from irtool.transforms.index import Facts, IndexBuilder, never_negative

Attrs = Mapping[str, Attribute]
NO_ATTRS: Attrs = {}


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
            offset, is_cut = self.offset + max(-low, 0), self.is_cut or low < 0 or high < 0
            low, high = max(low, 0), max(high, 0)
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
        return axis if axis.size is size else axis._replace(size=size)


class Window(NamedTuple):
    source: Value[TensorType]
    extents: Sequence[Form]
    """The source's sizes."""
    axes: Sequence[Axis]
    shown: Sequence[int]
    """The axes that no slice has dropped. The others have size 1."""
    fill: Fill | None = None
    """None exactly if there are no margins."""
    pad_attrs: Attrs = NO_ATTRS
    slice_attrs: Attrs = NO_ATTRS

    @classmethod
    def onto(cls, source: Value[TensorType], extents: Sequence[Form]) -> Window:
        return cls(source, extents, [Axis(size) for size in extents], range(len(extents)))

    @property
    def shape(self) -> list[Form]:
        return [self.axes[dim].size for dim in self.shown]

    def with_axes(self, axes: Sequence[Axis], fill: Fill | None) -> Window:
        """With these in place of the axes that are shown."""
        if len(axes) != len(self.axes):
            changed = dict(zip(self.shown, axes, strict=True))
            axes = [changed.get(dim, old) for dim, old in enumerate(self.axes)]
        source, extents, _, shown, _, pad_attrs, slice_attrs = self
        for axis in axes:
            if axis.low or axis.high:
                return Window(source, extents, axes, shown, fill, pad_attrs, slice_attrs)
        return Window(source, extents, axes, shown, None, pad_attrs, slice_attrs)

    def typed(self, type: TensorType) -> Window | None:
        """With the sizes that `type` promises; None if it cannot have them."""
        axes = None
        for dim, size in zip(self.shown, type.shape, strict=True):
            axis = self.axes[dim]
            if size is None or axis.size == size:
                continue
            if isinstance(axis.size, int):
                return None
            axes = axes or list(self.axes)
            # A symbol that a margin shares is worth more than the number: they cancel in `kept`.
            if isinstance(axis.low, int) and isinstance(axis.high, int):
                axes[dim] = axis._replace(size=size, may_overlap=size < axis.low + axis.high)
        return self if axes is None else self._replace(axes=axes)

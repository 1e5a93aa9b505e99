"""What any run of pads and slices comes to: a box of one tensor, with margins of one value."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from irtool.analysis.integers.linear import Form
from irtool.ir.attributes import Attribute
from irtool.ir.core import Value
from irtool.ir.types import TensorType
from irtool.passes.pads.fills import Fill
from irtool.transforms.padding import Axis

Attrs = Mapping[str, Attribute]
NO_ATTRS: Attrs = {}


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

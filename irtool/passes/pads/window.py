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
        return cls(source, extents, [*map(Axis, extents)], range(len(extents)))

    @property
    def shape(self) -> list[Form]:
        axes = self.axes
        return [axes[dim].size for dim in self.shown]

    def with_axes(self, axes: Sequence[Axis], shown: Sequence[int], fill: Fill | None) -> Window:
        """Another view of the same source. It keeps `fill` only if it has margins."""
        source, extents, _, _, _, pad_attrs, slice_attrs = self
        for axis in axes:
            if axis.low or axis.high:
                return Window(source, extents, axes, shown, fill, pad_attrs, slice_attrs)
        return Window(source, extents, axes, shown, None, pad_attrs, slice_attrs)

"""What one pad or slice does to a window."""

from __future__ import annotations

from irtool.dialects import tensor
from irtool.ir.traits import discardable
from irtool.passes.pads.axes import PadOrSlice, axes_after
from irtool.passes.pads.fills import Fill, fill_of
from irtool.passes.pads.window import Window
from irtool.rewrite import Declined
from irtool.transforms.analyses import Analyses, keeps_encoding
from irtool.transforms.bounds import never_negative
from irtool.transforms.index import IndexBuilder


def obstacle(known: Analyses, op: PadOrSlice) -> Declined | None:
    """Why `op` can be part of no run."""
    result = op.results[0]
    if not keeps_encoding(op.operands[0], result):
        return Declined("the encoding changes", op)
    if isinstance(op, tensor.Pad):
        return Declined("a pad is marked nofold", op) if op.nofold else None
    if not {*known.index_lists(op)[2]} <= {1}:
        return Declined("a slice has a stride that may not be 1", op)
    if getattr(result.type, "encoding", None) and op.dropped_dims:
        return Declined("a slice drops a dimension that the encoding may describe", op)
    return None


def step(window: Window, op: PadOrSlice, sizes: IndexBuilder) -> Window | Declined:
    """The window that `op` gives, if its source is `window`."""
    if miss := obstacle(sizes.known, op):
        return miss
    if isinstance(op, tensor.Pad):
        fill = fill_of(op)
        return fill if isinstance(fill, Declined) else pad(window, op, fill, sizes)
    shown = window.shown
    if len(shown) != op.result.type.rank:
        dropped = op.dropped_dims
        shown = tuple([dim for at, dim in enumerate(shown) if at not in dropped])
    axes = axes_after(window, op, shown, sizes)
    if isinstance(axes, Declined):
        return axes
    after = window.with_axes(axes, shown, window.fill)
    if attrs := discardable(op):
        after = after._replace(slice_attrs={**after.slice_attrs, **attrs})
    return after


def pad(window: Window, op: tensor.Pad, fill: Fill, sizes: IndexBuilder) -> Window | Declined:
    if window.fill is not None and not window.fill.same_bits(fill):
        if not all(never_negative(-amount) for side in sizes.index_lists(op) for amount in side):
            return Declined(window.fill.difference(fill), op)
        fill = window.fill
    axes = axes_after(window, op, window.shown, sizes)
    if isinstance(axes, Declined):
        return axes
    after = window.with_axes(axes, window.shown, fill)
    if attrs := discardable(op):
        after = after._replace(pad_attrs={**after.pad_attrs, **attrs})
    return after

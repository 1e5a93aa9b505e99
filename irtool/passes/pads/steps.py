"""What one pad or slice does to a window."""

from __future__ import annotations

from irtool.analysis.integers.linear import Form
from irtool.dialects import tensor
from irtool.ir.core import Operation
from irtool.ir.types import INDEX, bit_width
from irtool.passes.pads.fills import Fill, fill_of
from irtool.passes.pads.window import NO_ATTRS, Attrs, Window
from irtool.rewrite import Declined
from irtool.transforms.analyses import Analyses, keeps_encoding
from irtool.transforms.bounds import never_negative
from irtool.transforms.index import IndexBuilder
from irtool.transforms.padding import Axis

PadOrSlice = tensor.Pad | tensor.ExtractSlice


def obstacle(known: Analyses, op: PadOrSlice) -> Declined | None:
    """Why `op` can be part of no run."""
    source, result = op.operands[0], op.results[0]
    if not keeps_encoding(source, result):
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
    if isinstance(op, tensor.ExtractSlice):
        return _slice(window, op, sizes)
    fill = fill_of(op)
    return fill if isinstance(fill, Declined) else pad(window, op, fill, sizes)


def pad(window: Window, op: tensor.Pad, fill: Fill, sizes: IndexBuilder) -> Window | Declined:
    before = window.typed(op.source.type)
    if before is None:
        return undefined(op)
    lows, highs = sizes.index_lists(op)
    if window.fill is not None and not window.fill.same_bits(fill):
        if not all(never_negative(-amount) for amount in (*lows, *highs)):
            return Declined(window.fill.difference(fill), op)
        fill = window.fill
    axes = [
        _padded(before.axes[dim], low, high, sizes, op) if low or high else before.axes[dim]
        for dim, low, high in zip(window.shown, lows, highs, strict=True)
    ]
    after = before.with_axes(axes, fill)
    if attrs := discardable(op):
        after = after._replace(pad_attrs={**after.pad_attrs, **attrs})
    return _checked(after, op)


def _padded(axis: Axis, low: Form, high: Form, sizes: IndexBuilder, op: tensor.Pad) -> Axis:
    # A constant that is large enough to need taming is declined later.
    if not isinstance(low, int) and not isinstance(high, int):
        low, high = axis.tamed(low, high, sizes, op)
    return axis.padded(low, high, sizes, op)


def _slice(window: Window, op: tensor.ExtractSlice, sizes: IndexBuilder) -> Window | Declined:
    before = window.typed(op.source.type)
    if before is None:
        return undefined(op)
    axes = []
    offsets, counts, _ = sizes.index_lists(op)
    for dim, offset, size in zip(window.shown, offsets, counts, strict=True):
        axis = before.axes[dim]
        if offset == 0 and size == axis.size:
            axes.append(axis)
            continue
        if _is_negative(offset) or _is_negative(axis.size - offset - size):
            return Declined("a slice is out of bounds", op)
        axes.append(axis.sliced(offset, size, sizes, op))
    after = before.with_axes(axes, window.fill)
    if len(axes) != op.result.type.rank:
        dropped = op.dropped_dims
        after = after._replace(shown=[d for at, d in enumerate(after.shown) if at not in dropped])
    if attrs := discardable(op):
        after = after._replace(slice_attrs={**after.slice_attrs, **attrs})
    return _checked(after, op)


def _checked(window: Window, op: PadOrSlice) -> Window | Declined:
    for axis in window.axes:
        if not (axis.is_cut or axis.low or axis.high):
            continue
        if _is_negative(axis.size):
            return undefined(op)
        for form in axis[:4]:
            if abs(form if isinstance(form, int) else form.constant) > 1 << bit_width(INDEX) - 2:
                return Declined("the amounts are so large that their sums could overflow", op)
    return window.typed(op.result.type) or undefined(op)


def _is_negative(form: Form) -> bool:
    return isinstance(form, int) and form < 0


def undefined(op: Operation) -> Declined:
    return Declined("the amounts give a size that is negative, or that a type contradicts", op)


def discardable(op: Operation) -> Attrs:
    own = op.definition.property_keys
    if own.issuperset(op.attrs):
        return NO_ATTRS
    return {name: attr for name, attr in op.attrs.items() if name not in own}

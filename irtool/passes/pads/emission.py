"""Writes a window as ops: a slice that is in bounds, then a pad without a negative amount."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from irtool.dialects import tensor
from irtool.dialects.shaped.rules import static_shape
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.traits import shapes_compatible
from irtool.ir.types import INDEX, Shape, TensorType, Type
from irtool.passes.pads.fills import Fill
from irtool.passes.pads.window import NO_ATTRS, Attrs, Window
from irtool.rewrite import Builder
from irtool.transforms.bounds import bounds
from irtool.transforms.index import Entries, IndexBuilder
from irtool.transforms.padding import Span
from irtool.transforms.slices import Box, spell_lists


def spans_of(window: Window, sizes: IndexBuilder, at: Operation) -> list[Span]:
    pairs = zip(window.axes, window.extents, strict=True)
    return [axis.span(extent, sizes, at) for axis, extent in pairs]


def emit(window: Window, sizes: IndexBuilder, at: Operation, build: Builder) -> Value[TensorType]:
    """The window's tensor, with a type as static as the amounts allow. `build` is before `at`."""
    spans = spans_of(window, sizes, at)
    fill, shown = window.fill, window.shown
    if fill is None:
        return cut(window, spans, shown, sizes, at, build)
    present = []
    for dim, axis in enumerate(window.axes):
        if axis.is_cut and spans[dim].kept == 0:
            return splat(fill, sizes.entries(window.shape, at), window.source.type, build)
        if dim in shown or axis.is_padded:
            present.append(dim)
    inner = cut(window, spans, present, sizes, at, build)
    low = sizes.entries([spans[dim].low for dim in present], at)
    high = sizes.entries([spans[dim].high for dim in present], at)
    shape = _at_least_as_static(window, at)
    if len(present) == len(shown):
        return surround(inner, low, high, fill, shape, build, window.pad_attrs).result
    promised = dict(zip(shown, shape, strict=True))
    shape = tuple([promised.get(dim, 1) for dim in present])
    padded = surround(inner, low, high, fill, shape, build, window.pad_attrs)
    return _drop(padded.result, [dim in shown for dim in present], build)


def _at_least_as_static(window: Window, at: Operation) -> Shape:
    """The window's constant sizes, and those that the type of `at`'s result adds."""
    type = at.results[0].type
    assert isinstance(type, TensorType)
    if type.is_static:
        return type.shape
    pairs = zip(window.shape, type.shape, strict=True)
    return tuple([bounds(size).point if stated is None else stated for size, stated in pairs])


def cut(
    window: Window,
    spans: Sequence[Span],
    present: Sequence[int],
    sizes: IndexBuilder,
    at: Operation,
    build: Builder,
) -> Value[TensorType]:
    """The part of the source that the window keeps, with the axes in `present`."""
    source = window.source
    if len(present) == len(spans) and not any(axis.is_cut for axis in window.axes):
        return source
    offsets = sizes.entries([span.offset for span in spans], at)
    counts = sizes.entries([span.kept if d in present else 1 for d, span in enumerate(spans)], at)
    dropped = [dim for dim in range(len(spans)) if dim not in present]
    op = Box.at(offsets, counts, dropped).extract(source, build)
    if window.slice_attrs:
        op.attrs = {**op.attrs, **window.slice_attrs}
    return op.result


def pad(
    source: Value[TensorType],
    low: Entries,
    high: Entries,
    shape: Sequence[int | None],
    body: Region,
    attrs: Attrs,
) -> tensor.Pad:
    """A detached pad. `shape` counts where the source and the amounts leave a size open."""
    implied = [
        extent + a + b if isinstance(a, int) and isinstance(b, int) and extent is not None else size
        for extent, a, b, size in zip(source.type.shape, low, high, shape, strict=True)
    ]
    type = source.type.with_shape(implied)
    operands, own = spell_lists(tensor.Pad, low, high)
    return tensor.Pad((source, *operands), (type,), {**own, **attrs} if attrs else own, (body,))


def splat(fill: Fill, shape: Entries, like: TensorType, build: Builder) -> Value[TensorType]:
    dynamic = [size for size in shape if isinstance(size, Value)]
    type = like.with_shape(static_shape(shape))
    op = tensor.Splat.build(input=fill.value(build), dynamic_sizes=dynamic, result=type)
    return build.insert(op).result


def empty(shape: Entries, like: TensorType, build: Builder) -> Value[TensorType]:
    dynamic = [size for size in shape if isinstance(size, Value)]
    op = tensor.Empty.build(dynamic_sizes=dynamic, result=like.with_shape(static_shape(shape)))
    return build.insert(op).result


def surround(
    source: Value[TensorType],
    low: Entries,
    high: Entries,
    fill: Fill,
    shape: Shape,
    build: Builder,
    attrs: Attrs = NO_ATTRS,
) -> tensor.Pad:
    block = Block([INDEX] * len(low))
    block.insert(tensor.Yield((fill.value(build),)))
    return build.insert(pad(source, low, high, shape, Region([block]), attrs))


def _drop(value: Value[TensorType], stays: Sequence[bool], build: Builder) -> Value[TensorType]:
    """Without the unit dimensions that only the run can tell to be padding or not."""
    kept = [dim for dim, does in enumerate(stays) if does]
    edges = [0, *kept[1:], len(stays)] if kept else []
    groups = [list(range(start, stop)) for start, stop in pairwise(edges)]
    type = value.type.with_shape([value.type.shape[dim] for dim in kept])
    op = tensor.CollapseShape.build(source=value, reassociation=groups, result=type)
    return build.insert(op).result


def cast(value: Value, type: Type, build: Builder) -> Value[Any]:
    if value.type is type:
        return value
    if not shapes_compatible(value.type, type):
        # The casts that were here before were bound to fail too, but they did verify.
        assert isinstance(type, TensorType)
        value = cast(value, type.with_shape([None] * type.rank), build)
    return build.insert(tensor.Cast((value,), (type,))).results[0]

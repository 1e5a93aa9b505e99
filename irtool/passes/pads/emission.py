"""Writes a window as ops: a slice that is in bounds, then a pad without a negative amount."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from irtool.analysis.integers.linear import Form
from irtool.dialects import arith, tensor
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.definition import Definition
from irtool.ir.traits import shapes_compatible
from irtool.ir.types import INDEX, Shape, TensorType, Type
from irtool.passes.pads.fills import Fill
from irtool.passes.pads.window import NO_ATTRS, Attrs, Axis, Window
from irtool.rewrite import Builder
from irtool.transforms.index import IndexBuilder, bounds, never_negative

Entries = Sequence[int | Value]
_ANY = Value(INDEX)


class Span(NamedTuple):
    """An axis with its margins apart: `kept` elements from `offset` on exist in the source."""

    offset: Form
    kept: Form
    low: Form
    high: Form


def spans_of(window: Window, sizes: IndexBuilder, at: Operation) -> list[Span]:
    pairs = zip(window.axes, window.extents, strict=True)
    return [_span(axis, extent, sizes, at) for axis, extent in pairs]


def _span(axis: Axis, extent: Form, sizes: IndexBuilder, at: Operation) -> Span:
    if not axis.is_cut:
        return Span(0, extent, axis.low, axis.high)
    size, offset, low, high = axis[:4]
    is_past_end = isinstance(offset, int) and isinstance(extent, int) and offset >= extent
    if is_past_end or never_negative(-axis.kept):
        return Span(0, 0, size, 0)
    if not axis.may_overlap:
        return Span(offset, axis.kept, low, high)
    facts = [size]
    low = sizes.minimum(low, size, at, facts)
    return Span(
        sizes.minimum(offset, extent, at, facts),
        sizes.maximum(axis.kept, 0, at, facts),
        low,
        sizes.minimum(high, size - low, at, facts),
    )


def emit(window: Window, sizes: IndexBuilder, at: Operation, build: Builder) -> Value[TensorType]:
    """The window's tensor, made before `at`. Its type is as static as the amounts allow."""
    build = build.before(at)
    spans = spans_of(window, sizes, at)
    fill = window.fill
    if fill is None:
        return cut(window, spans, window.shown, sizes, at, build)
    pairs = list(zip(window.axes, spans, strict=True))
    if any(axis.is_cut and span.kept == 0 for axis, span in pairs):
        return splat(fill, [sizes.entry(n, at) for n in window.shape], window.source.type, build)
    present = [d for d, axis in enumerate(window.axes) if axis.is_padded or d in window.shown]
    inner = cut(window, spans, present, sizes, at, build)
    low = [sizes.entry(spans[dim].low, at) for dim in present]
    high = [sizes.entry(spans[dim].high, at) for dim in present]
    promised = dict(zip(window.shown, _at_least_as_static(window, at), strict=True))
    shape = [promised.get(dim, 1) for dim in present]
    padded = surround(inner, low, high, fill, tuple(shape), build, window.pad_attrs)
    if len(present) == len(window.shown):
        return padded.result
    return _drop(padded.result, [dim in window.shown for dim in present], build)


def _at_least_as_static(window: Window, at: Operation) -> Shape:
    """The window's constant sizes, and those that the type of `at`'s result adds."""
    type = at.results[0].type
    assert isinstance(type, TensorType)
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
    offsets = [sizes.entry(span.offset, at) for span in spans]
    counts = [sizes.entry(span.kept if d in present else 1, at) for d, span in enumerate(spans)]
    op = slice_of(source, offsets, counts, [1] * len(spans), present, build)
    if window.slice_attrs:
        op.attrs = {**op.attrs, **window.slice_attrs}
    return op.result


def slice_of(
    source: Value[TensorType],
    offsets: Entries,
    counts: Entries,
    strides: Entries,
    present: Sequence[int],
    build: Builder,
) -> tensor.ExtractSlice:
    offsets = list(offsets)
    for dim, extent in enumerate(source.type.shape):
        # As a constant, even the offset of an empty slice must lie inside the source.
        if extent is not None and isinstance(offset := offsets[dim], int) and offset >= extent:
            offsets[dim] = build.insert(arith.Constant.number(offset, INDEX)).result
    type = source.type.with_shape([_static(counts[dim]) for dim in present])
    operands, attrs = _arranged(tensor.ExtractSlice, offsets, counts, strides)
    return build.insert(tensor.ExtractSlice((source, *operands), (type,), attrs))


def _arranged(kind: type[Operation], *lists: Entries) -> tuple[list[Value], Attrs]:
    """The operands and attributes that spell the index lists of a pad or a slice."""
    values = [entry for entries in lists for entry in entries if not isinstance(entry, int)]
    if values:
        lists = tuple([_ANY if entry in values else entry for entry in each] for each in lists)
    return values, _spelled(kind.definition, *map(tuple, lists))


@lru_cache(maxsize=4096)
def _spelled(kind: Definition, *lists: Entries) -> Attrs:
    # `build` would take a fifth of the pass's time, and a model has few distinct lists.
    names = [field.name for field in kind.operands.fields]
    given = dict(zip(names, (_ANY, *lists), strict=True))
    bodies = {field.name: Region() for field in kind.regions.fields}
    return kind.arrange({**given, **bodies, "result": _ANY.type})[2]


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
    operands, own = _arranged(tensor.Pad, low, high)
    return tensor.Pad((source, *operands), (type,), {**own, **attrs} if attrs else own, (body,))


def splat(fill: Fill, shape: Entries, like: TensorType, build: Builder) -> Value[TensorType]:
    dynamic = [size for size in shape if isinstance(size, Value)]
    type = like.with_shape(map(_static, shape))
    op = tensor.Splat.build(input=fill.value(build), dynamic_sizes=dynamic, result=type)
    return build.insert(op).result


def empty(shape: Entries, like: TensorType, build: Builder) -> Value[TensorType]:
    dynamic = [size for size in shape if isinstance(size, Value)]
    op = tensor.Empty.build(dynamic_sizes=dynamic, result=like.with_shape(map(_static, shape)))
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


def _static(entry: int | Value) -> int | None:
    return entry if isinstance(entry, int) else None

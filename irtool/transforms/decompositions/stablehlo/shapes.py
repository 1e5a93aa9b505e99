"""Ops that count, or rearrange elements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects import linalg, tensor
from irtool.dialects.shaped.rules import static_shape
from irtool.dialects.stablehlo import padding, shapes, slicing
from irtool.ir.affine import Constant, Dim
from irtool.ir.core import Value
from irtool.ir.types import I32, INDEX, TensorType
from irtool.transforms import reshapes
from irtool.transforms.decompositions.stablehlo.code import Code, Tensor, decomposes
from irtool.transforms.index import Entries, Entry
from irtool.transforms.slices import Box


def _stated(code: Code, op: Any, shape: Sequence[Tensor]) -> list[Entry]:
    """The sizes of the result: from its type, or else from the operand that lists them."""
    sizes = op.result.type.shape
    if None in sizes and not shape:
        code.refuse("has a size that nothing states")
    return [
        code.read_index(shape[0], [dim], op.shape) if size is None else size
        for dim, size in enumerate(sizes)
    ]


@decomposes(shapes.Counts)
def _iota(code: Code, op: shapes.Counts, *shape: Tensor) -> Tensor:
    element, dim = op.result.type.element, op.dimension
    init = code.empty(_stated(code, op, shape), element)
    [counted] = code.generic([], [init], lambda b, _: [b.number(b.position([dim])[0], element)])
    return counted


def _spread(code: Code, source: Tensor, dims: Sequence[int], sizes: Entries) -> Tensor:
    pairs = zip(source.type.shape, dims, strict=True)
    indices = [Constant(0) if size == 1 != sizes[dim] else Dim(dim) for size, dim in pairs]
    init = code.empty(sizes, source.type.element)
    return code.generic([(source, indices)], [init], lambda b, x, _: [x])[0]


@decomposes(shapes.Broadcast)
def _broadcast(code: Code, op: shapes.Broadcast, source: Tensor) -> Tensor:
    sizes = [*op.sizes, *code.sizes(source)]
    return _spread(code, source, range(len(op.sizes), len(sizes)), sizes)


@decomposes(shapes.Spreads)
def _broadcast_in_dim(code: Code, op: shapes.Spreads, source: Tensor, *shape: Tensor) -> Tensor:
    sizes, fixed = _stated(code, op, shape), getattr(op, "nonexpanding", None) or ()
    if all(size is not None or dim in fixed for dim, size in enumerate(source.type.shape)):
        return _spread(code, source, op.dimensions, sizes)
    # Only the run tells whether an open size is 1, and so is repeated.
    lasts = [code.minus(size, 1) for size in code.sizes(source)]

    def element(b: Code, at: list[Value]) -> Value:
        return b.extract(source, [*map(b.least, [at[dim] for dim in op.dimensions], lasts)])

    return code.generate(sizes, source.type.element, element)


@decomposes(shapes.Reshape, shapes.DynamicReshape)
def _reshape(code: Code, op: shapes.Copies, source: Tensor, *shape: Tensor) -> Tensor:
    sizes = _stated(code, op, shape)
    type = source.type.with_shape(op.result.type.shape)
    if not (source.type.is_static and type.is_static):
        listing = TensorType([len(sizes)], INDEX)
        listed = code.new(tensor.FromElements, elements=[*map(code.index, sizes)], result=listing)
        return code.new(tensor.Reshape, source=source, shape=listed, result=type)
    if type is source.type:
        return source
    # Both go through rank 1, or through rank 0 if either has that.
    count = min(source.type.rank, type.rank, 1)
    flat = reshapes.collapse(code.build, source, [range(source.type.rank)] * count)
    return reshapes.expand(code.build, flat, [range(type.rank)] * count, sizes)


@decomposes(shapes.Transpose)
def _transpose(code: Code, op: shapes.Transpose, source: Tensor) -> Tensor:
    if not op.permutation:
        return source
    sizes = code.sizes(source)
    init = code.empty([sizes[dim] for dim in op.permutation], source.type.element)
    return code.new(linalg.Transpose, input=source, init=init, permutation=op.permutation)


def reversed_along(code: Code, source: Tensor, dims: Sequence[int]) -> Tensor:
    if not dims:
        return source
    sizes = code.sizes(source)
    lasts = {dim: code.minus(sizes[dim], 1) for dim in dims}

    def element(b: Code, at: list[Value]) -> Value:
        return b.extract(
            source, [b.minus(lasts[d], i) if d in dims else i for d, i in enumerate(at)]
        )

    return code.generate(sizes, source.type.element, element)


@decomposes(shapes.Reverse)
def _reverse(code: Code, op: shapes.Reverse, source: Tensor) -> Tensor:
    return reversed_along(code, source, op.dimensions)


@decomposes(shapes.GetDimensionSize)
def _size(code: Code, op: shapes.GetDimensionSize, source: Tensor) -> Tensor:
    return code.wrapped(code.index_cast(code.index(code.sizes(source)[op.dimension]), to=I32))


@decomposes(slicing.Slice, slicing.RealDynamicSlice)
def _slice(code: Code, op: Any, source: Tensor, *lists: Tensor) -> Tensor:
    given = op.starts, op.limits, op.strides
    starts, limits, strides = map(code.read_list, lists, given) if lists else given
    sizes = [
        code.steps_in(code.minus(limit, start), stride) if size is None else size
        for size, start, limit, stride in zip(
            op.result.type.shape, starts, limits, strides, strict=True
        )
    ]
    return Box(starts, sizes, strides).extract(source, code.build).result


def _box_inside(
    code: Code, op: Any, source: Tensor, starts: Sequence[Tensor], sizes: Entries
) -> Box:
    offsets = [
        0
        if whole == size
        else code.clamped(code.read_index(start, (), old), code.minus(whole, size))
        for start, old, whole, size in zip(
            starts, op.starts, code.sizes(source), sizes, strict=True
        )
    ]
    return Box.at(offsets, sizes)


@decomposes(slicing.DynamicSlice)
def _dynamic_slice(code: Code, op: slicing.DynamicSlice, source: Tensor, *starts: Tensor) -> Tensor:
    return _box_inside(code, op, source, starts, op.sizes).extract(source, code.build).result


@decomposes(slicing.DynamicUpdateSlice)
def _update(code: Code, op: Any, source: Tensor, update: Tensor, *starts: Tensor) -> Tensor:
    if update.type.size == 0:
        return source
    box = _box_inside(code, op, source, starts, code.sizes(update))
    return code.new(tensor.InsertSlice, source=update, dest=source, **box.fields)


@decomposes(slicing.Concatenate)
def _concatenate(code: Code, op: slicing.Concatenate, *inputs: Tensor) -> Tensor:
    shape = [size if isinstance(size, int) else None for size in op.result_sizes(op.result)]
    type = inputs[0].type.with_shape(shape)
    return code.new(tensor.Concat, dim=op.dimension, inputs=inputs, result=type)


def padded(
    code: Code, source: Tensor, fill: Value, low: Entries, high: Entries, steps: Entries
) -> Tensor:
    """`source` with its elements `steps` apart, and then edges, which crop if negative."""
    if all(amount == 0 for amount in (*low, *high)) and all(step == 1 for step in steps):
        return source
    extents = code.sizes(source)
    if all(isinstance(n, int) and n >= 0 for n in (*low, *high)) and set(steps) == {1}:
        terms = zip(source.type.shape, low, high, strict=True)
        shape = tuple([None if n is None else n + a + b for n, a, b in terms])
        return reshapes.padded(code.build, source, low, high, fill, shape)
    sizes, starts, counts, offsets = [], [], [], []
    for extent, before, after, step in zip(extents, low, high, steps, strict=True):
        gaps = code.times(code.most(code.minus(extent, 1), 0), code.minus(step, 1))
        sizes.append(code.plus(code.plus(extent, gaps), code.plus(before, after)))
        first, last = (code.steps_in(code.minus(0, edge), step) for edge in (before, after))
        starts.append(code.least(first, extent))
        counts.append(code.most(code.minus(extent, code.plus(first, last)), 0))
        offsets.append(code.least(code.plus(before, code.times(first, step)), sizes[-1]))
    filled = code.filled(sizes, fill)
    if 0 in counts or 0 in sizes:
        return filled
    if counts != extents or None in static_shape(counts):
        source = Box.at(starts, counts).extract(source, code.build).result
    box = Box(offsets, counts, steps)
    return code.new(tensor.InsertSlice, source=source, dest=filled, **box.fields)


@decomposes(padding.Pads)
def _pad(code: Code, op: Any, source: Tensor, fill: Tensor, *lists: Tensor) -> Tensor:
    given = op.low, op.high, op.interior
    low, high, gaps = map(code.read_list, lists, given) if lists else given
    return padded(code, source, code.extract(fill), low, high, [code.plus(n, 1) for n in gaps])

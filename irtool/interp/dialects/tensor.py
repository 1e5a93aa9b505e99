"""The tensor dialect."""

from __future__ import annotations

from typing import Any

import numpy as np

from irtool.dialects import tensor
from irtool.dialects.shaped.access import DimQuery
from irtool.interp.arrays.bits import reinterpret
from irtool.interp.arrays.slices import (
    collapsed_shape,
    expanded_shape,
    insertion,
    reshaped_shape,
    window_of,
)
from irtool.interp.control import grids, tabulate
from irtool.interp.faults import Undefined
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.constants import static_shape
from irtool.interp.values.data import (
    Canvas,
    Data,
    joined,
    require_fit,
    require_inside,
    require_shape,
)
from irtool.interp.values.numerics import dtype_of
from irtool.ir.core import Operation
from irtool.ir.types import element_of


def reserve_result(m: Machine, op: Operation, shape: list[int] | tuple[int, ...]) -> None:
    type = op.results[0].type
    m.reserve(shape, dtype_of(element_of(type)))
    require_fit(shape, type)


@semantics(tensor.Empty, tensor.Splat, tensor.Generate)
def _create(m: Machine, op: tensor.Empty | tensor.Splat | tensor.Generate) -> Any:
    shape, element = m.numbers(op.sizes), op.result.type.element
    reserve_result(m, op, shape)
    if isinstance(op, tensor.Splat):
        return m[op.input].broadcast(shape)
    if isinstance(op, tensor.Generate):
        return tabulate(m, op.body, grids([range(size) for size in shape]), element)
    return Data.blank(shape, dtype_of(element))


@semantics(tensor.FromElements)
def _from_elements(m: Machine, op: tensor.FromElements) -> Data:
    type = op.result.type
    if not op.operands:
        return Data.blank(static_shape(type), dtype_of(type.element))
    return joined(np.stack, m.all(op.operands)).reshaped(static_shape(type))


@semantics(tensor.Pad)
def _pad(m: Machine, op: tensor.Pad) -> Data:
    source: Data = m[op.source]
    low, high = m.numbers(op.low), m.numbers(op.high)
    shape = [sum(each) for each in zip(low, source.shape, high, strict=True)]
    reserve_result(m, op, shape)
    # Element i is element i - low of the source where that exists, so a negative amount crops.
    spans = [
        (min(max(before, 0), size), max(min(before + extent, size), 0), before)
        for before, extent, size in zip(low, source.shape, shape, strict=True)
    ]
    inside = tuple([slice(start, max(start, stop)) for start, stop, _ in spans])
    kept = source[tuple([slice(a - by, b - by) if a < b else slice(0) for a, b, by in spans])]
    if kept.shape == tuple(shape):
        return kept
    if op.body.entry.first is op.body.entry.last and not any(a.users for a in op.body.entry.args):
        canvas = Canvas(m.run(op.body, [Data.index(0)] * len(shape))[0].broadcast(shape))
    else:
        is_padding = np.ones(shape, bool)
        is_padding[inside] = False
        canvas = Canvas(Data.blank(shape, source.array.dtype))
        canvas[is_padding] = tabulate(m, op.body, np.nonzero(is_padding), op.result.type.element)
    canvas[inside] = kept
    return canvas.finish()


@semantics(tensor.Concat)
def _concat(m: Machine, op: tensor.Concat) -> Data:
    parts, axis = m.all(op.operands), op.dim
    shape = list(parts[0].shape)
    for part in parts:
        require_shape(part.shape, [*shape[:axis], None, *shape[axis + 1 :]], "each input")
    shape[axis] = sum(part.shape[axis] for part in parts)
    reserve_result(m, op, shape)
    return joined(lambda arrays: np.concatenate(arrays, axis), parts)


@semantics(tensor.Extract, lanewise=True)
def _extract(m: Machine, op: tensor.Extract) -> Any:
    source, indices = m[op.operands[0]], m.indices(op.operands[1:])
    if not indices and m.in_lanes:
        return source  # A tensor of rank 0 may hold an element for each lane.
    require_inside(indices, source.shape)
    if m.in_lanes:
        m.reserve(np.broadcast_shapes(*map(np.shape, indices)), source.array.dtype)
    return source[tuple(indices)]


@semantics(tensor.Insert)
def _insert(m: Machine, op: tensor.Insert) -> Any:
    dest, indices = m[op.dest], m.numbers(op.indices)
    require_inside(indices, dest.shape)
    reserve_result(m, op, dest.shape)
    return dest.updated(tuple(indices), m[op.scalar])


@semantics(tensor.ExtractSlice)
def _extract_slice(m: Machine, op: tensor.ExtractSlice) -> Any:
    source = m[op.source]
    window = window_of(m, op, source.shape)
    reserve_result(m, op, window.kept(window.sizes))
    return source[window.selection()].reshaped(window.kept(window.sizes))


@semantics(tensor.InsertSlice)
def _insert_slice(m: Machine, op: tensor.InsertSlice) -> Any:
    dest = m[op.dest]
    reserve_result(m, op, dest.shape)
    return dest.updated(*insertion(m, op))


def _coordinates(indices: Data, dims: Any, shape: tuple[int, ...]) -> tuple[Any, ...]:
    """Selects, for each row of `indices`, a slice that has one element along each of `dims`."""
    rows = indices.defined("an index")
    rows = (rows.clip(-1, max(shape)) if rows.dtype == object else rows).astype(np.int64)
    rank = len(shape)
    where = grids([range(size) for size in shape])
    for column, axis in enumerate(dims):
        where[axis] = rows[(..., column, *[None] * rank)]
    require_inside(where, shape)
    return tuple(where)


@semantics(tensor.Gather)
def _gather(m: Machine, op: tensor.Gather) -> Any:
    source, indices, dims = m[op.source], m[op.indices], op.gather_dims
    keeps_rank = op.result.type.rank == len(indices.shape) - 1 + len(source.shape)
    sizes = [1 if axis in dims else size for axis, size in enumerate(source.shape)]
    shape = [*indices.shape[:-1], *[s for a, s in enumerate(sizes) if keeps_rank or a not in dims]]
    reserve_result(m, op, shape)
    return source[_coordinates(indices, dims, source.shape)].reshaped(shape)


@semantics(tensor.Scatter)
def _scatter(m: Machine, op: tensor.Scatter) -> Any:
    source, dest, indices, dims = m[op.source], m[op.dest], m[op.indices], op.scatter_dims
    where = _coordinates(indices, dims, dest.shape)
    rows = indices.array.reshape(-1, len(dims))
    if len(np.unique(rows, axis=0)) < len(rows):
        raise Undefined("writes twice to one place")
    shape = np.broadcast_shapes(*[axis.shape for axis in where])
    found, wanted = ([size for size in each if size != 1] for each in (source.shape, shape))
    require_shape(found, wanted, "its source")
    reserve_result(m, op, dest.shape)
    return dest.updated(where, source.reshaped(shape))


@semantics(DimQuery, lanewise=True)
def _dim(m: Machine, op: DimQuery) -> Data:
    shape, axis = m[op.operands[0]].shape, m.number(op.operands[1])
    if not 0 <= axis < len(shape):
        raise Undefined(f"asks for dimension {axis} of a value of rank {len(shape)}")
    return Data.index(shape[axis])


@semantics(tensor.Rank)
def rank(m: Machine, op: Operation) -> Data:
    return Data.index(len(m[op.operands[0]].shape))


@semantics(tensor.Cast)
def _cast(m: Machine, op: tensor.Cast) -> Any:
    require_fit(m[op.source].shape, op.result.type, "its source")
    return m[op.source]


@semantics(tensor.Bitcast)
def _bitcast(m: Machine, op: tensor.Bitcast) -> Data:
    source = m[op.source]
    reserve_result(m, op, source.shape)
    cast = reinterpret(m, source.array, element_of(op.source.type), element_of(op.result.type))
    return Data.marked(cast.array, cast.undefined, source.undefined)


@semantics(tensor.Reshape, tensor.CollapseShape, tensor.ExpandShape)
def _reshape(m: Machine, op: tensor.Reshape | tensor.CollapseShape | tensor.ExpandShape) -> Any:
    source = m[op.operands[0]]
    if isinstance(op, tensor.Reshape):
        shape = reshaped_shape(m[op.shape], source.shape)
    elif isinstance(op, tensor.ExpandShape):
        shape = expanded_shape(m, op, source.shape)
    else:
        shape = collapsed_shape(op, source.shape)
    reserve_result(m, op, shape)
    return source.reshaped(shape)

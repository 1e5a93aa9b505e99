"""Gathers and scatters, as NumPy's indexing by arrays."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import numpy as np

from irtool.dialects.stablehlo import indexing, windows
from irtool.dialects.stablehlo.inference import other_dims
from irtool.dialects.stablehlo.reductions import sole_combiner
from irtool.interp.control import grids
from irtool.interp.dialects.stablehlo.elements import run_body
from irtool.interp.dialects.stablehlo.padding import windows_of
from irtool.interp.dialects.stablehlo.reductions import promoted
from irtool.interp.dialects.stablehlo.shapes import along
from irtool.interp.dialects.stablehlo.sizes import as_numbers, checked, listed, reserve_results
from irtool.interp.dialects.tensor import reserve_result
from irtool.interp.faults import OutOfContract, Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Canvas, Data, any_of, require_inside, require_shape
from irtool.interp.values.numerics import Array
from irtool.ir.core import Region

_POSITION = np.dtype(np.intp)
_MOST_TURNS = 8
_FAR = 1 << 62
"""An index that is outside any tensor, and to which a size can still be added."""


def _starts(m: Machine, op: indexing.Gathers | indexing.Scatter) -> dict[int, Data]:
    """For each indexed dimension of the operand, where the boxes start. It broadcasts to them."""
    numbers, indices = op.indexing, m[op.indices]
    array = np.asarray(as_numbers(indices.array, op.indices))
    if array.dtype.itemsize >= 8:
        array = np.clip(array, 0 if array.dtype.kind == "u" else -_FAR, _FAR)
    parts = Data(np.asarray(array, _POSITION), indices.undefined)
    if numbers.index_vector_dim == len(parts.shape):
        parts = parts[..., None]
    parts = parts.moved(lambda each: np.moveaxis(each, numbers.index_vector_dim, 0))
    parts = parts.moved(lambda each: np.expand_dims(each, [dim + 1 for dim in numbers.box_dims]))
    return {dim: parts[place] for place, dim in enumerate(numbers.index_map)}


def _coordinates(
    numbers: indexing.Indexing, starts: dict[int, Array], rank: int, boxes: Sequence[int]
) -> list[Array]:
    """For each dimension of the operand, the index there of each element of the boxes."""
    runs_along = dict(zip(numbers.spanned_dims(rank), numbers.box_dims, strict=True))
    listing = other_dims(len(boxes), numbers.box_dims)
    for dim, twin in zip(numbers.operand_batch_dims, numbers.indices_batch_dims, strict=True):
        runs_along[dim] = listing[twin - (twin > numbers.index_vector_dim)]
    counts = {dim: np.arange(boxes[n]).reshape(along(n, boxes)) for dim, n in runs_along.items()}
    return [np.broadcast_to(starts.get(dim, 0) + counts.get(dim, 0), boxes) for dim in range(rank)]


@semantics(indexing.Gathers)
def _gather(m: Machine, op: indexing.Gather | indexing.DynamicGather) -> Data:
    source: Data = m[op.source]
    sizes = op.sizes if isinstance(op, indexing.Gather) else listed(m, op.sizes)
    shape = checked(op.gathered_shape, source.shape, m[op.indices].shape, sizes)
    reserve_result(m, op, shape)
    if 0 in shape or 0 in sizes:
        return Data.marked(np.zeros(shape, source.array.dtype), 0 in sizes or None)
    m.reserve(shape, _POSITION)
    starts = _starts(m, op)
    clamped = {d: np.clip(s.array, 0, source.shape[d] - sizes[d]) for d, s in starts.items()}
    boxes = source[tuple(_coordinates(op.indexing, clamped, len(sizes), shape))].broadcast(shape)
    return Data.marked(boxes.array, boxes.undefined, any_of(s.undefined for s in starts.values()))


@semantics(indexing.Scatter)
def _scatter(m: Machine, op: indexing.Scatter) -> list[Data]:
    shape, boxes = reserve_results(m, op), m[op.updates[0]].shape
    m.reserve([len(shape) + 4, *boxes], _POSITION)
    starts = {dim: start.defined("an index") for dim, start in _starts(m, op).items()}
    places, inside = np.zeros(boxes, _POSITION), np.ones(boxes, bool)
    for index, size in zip(
        _coordinates(op.indexing, starts, len(shape), boxes), shape, strict=True
    ):
        inside &= (index >= 0) & (index < size)
        places = places * size + index
    updates = [each[inside] for each in promoted(m, op.updates, op.updated)]
    inputs = promoted(m, op.inputs, op.updated)
    return combined(m, op.body, inputs, np.asarray(places)[inside], updates)


def combined(
    m: Machine,
    body: Region,
    inputs: list[Data],
    places: Array,
    updates: list[Data],
    *,
    updates_first: bool = False,
) -> list[Data]:
    """`inputs`, with the updates folded in at their row-major `places`, in the order given."""
    canvases = [Canvas(each.reshaped([-1])) for each in inputs]
    order = np.argsort(places, kind="stable")
    places, updates = places[order], [each[order] for each in updates]
    turns = np.arange(places.size) - np.searchsorted(places, places)
    collides = bool(turns.any())
    takes_last = tuple(body.entry.terminator.operands) == tuple(body.entry.args[len(inputs) :])
    if not updates_first and (takes_last or sole_combiner(body)):
        # These bodies are associative, so many updates of one place can be combined in pairs.
        while (odd := np.flatnonzero(turns % 2)).size and turns.max() > _MOST_TURNS:
            sides = [each[odd + side] for side in (-1, 0) for each in updates]
            pairs, even = run_body(m, body, sides, any_order=True), turns % 2 == 0
            updates = [u.updated(odd - 1, p)[even] for u, p in zip(updates, pairs, strict=True)]
            places, turns = places[even], turns[even] // 2
    by_turn = np.argsort(turns, kind="stable")
    for now in np.split(by_turn, np.cumsum(np.bincount(turns))[:-1]):
        held, given = [canvas[places[now]] for canvas in canvases], [each[now] for each in updates]
        args = given + held if updates_first else held + given
        for canvas, new in zip(canvases, run_body(m, body, args, any_order=collides), strict=True):
            canvas[places[now]] = new
    return [canvas.finish().reshaped(inputs[0].shape) for canvas in canvases]


@semantics(windows.SelectAndScatter)
def _select_and_scatter(m: Machine, op: windows.SelectAndScatter) -> list[Data]:
    shape, widths = reserve_results(m, op), op.widths or ()
    source, init = promoted(m, [op.source, op.init], [op.result] * 2)
    if 0 in source.shape or 0 in shape:
        return [init.broadcast(shape)]
    m.reserve(shape, _POSITION)
    m.foresee(prod(widths))
    # Padding is marked -1, and is never picked.
    numbered, flat = Data(np.arange(prod(shape)).reshape(shape)), m[op.input].reshaped([-1])
    candidates = windows_of(m, numbered, Data(np.intp(-1)), op.windows, widths, source.shape).array
    picks = np.full(source.shape, -1)
    for at in np.ndindex(*widths):
        rivals = np.asarray(candidates[at])
        stays, contested = np.array(rivals < 0), (picks >= 0) & (rivals >= 0)
        m.spend(1)
        [verdict] = run_body(m, op.select, [flat[picks[contested]], flat[rivals[contested]]])
        stays[contested] = verdict.defined("the result of a comparison")
        picks = np.where(stays, picks, rivals)
    return combined(m, op.scatter, [init.broadcast(shape)], picks[picks >= 0], [source[picks >= 0]])


@semantics(indexing.TorchIndexSelect)
def _index_select(m: Machine, op: indexing.TorchIndexSelect) -> Data:
    source: Data = m[op.source]
    indices = m[op.indices].defined("an index")
    axis, batch, rank = op.dim, op.batch_dims, len(source.shape)
    if not (0 <= batch <= min(axis, indices.ndim) and axis < rank and indices.dtype.kind == "i"):
        raise Unsupported("needs integer indices, and a dimension after those of the batch")
    require_shape(indices.shape[:batch], source.shape[:batch], "the batch of its indices")
    shape = [*source.shape[:axis], *indices.shape[batch:], *source.shape[axis + 1 :]]
    reserve_result(m, op, shape)
    require_unchecked_inside([indices], [source.shape[axis]])
    places = grids([range(size) for size in shape])
    end = axis + indices.ndim - batch
    picks = np.asarray(indices)[(*places[:batch], *places[axis:end])]
    return source[(*places[:axis], picks, *places[end:])].broadcast(shape)


def require_unchecked_inside(indices: Sequence[Array], shape: Sequence[int]) -> None:
    """For what IREE makes of a gather or scatter: it relies on all indices being in bounds."""
    try:
        require_inside(indices, shape)
    except Undefined as fault:
        raise OutOfContract(fault.diagnostic.message, fault.sizes) from None

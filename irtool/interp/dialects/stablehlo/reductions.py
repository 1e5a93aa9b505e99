"""Reductions, maps and sorts. Each step runs the body on whole arrays."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import prod

import numpy as np

from irtool.dialects.stablehlo import reductions, windows
from irtool.dialects.stablehlo.inference import other_dims
from irtool.interp.arrays.reductions import BLOCK_ELEMENTS, fold_neighbours
from irtool.interp.dialects.stablehlo.elements import converted, run_body
from irtool.interp.dialects.stablehlo.padding import windows_of
from irtool.interp.dialects.stablehlo.sizes import reserve_results
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array
from irtool.ir.core import Region, Value
from irtool.ir.types import TensorType

_LONGEST_CHAIN = 32
"""Up to this many terms are folded from left to right, as compilers do, so that the bits agree."""


def promoted(
    m: Machine, values: Sequence[Value[TensorType]], results: Sequence[Value[TensorType]]
) -> list[Data]:
    """Operands, in the element types that the body works in."""
    pairs = zip(values, results, strict=True)
    return [converted(m[value], value.type.element, to.type.element) for value, to in pairs]


def _fold(m: Machine, body: Region, totals: list[Data], terms: list[Data]) -> list[Data]:
    """Fold the leading dimensions of `terms` into `totals`, which have the others."""
    shape = terms[0].shape
    folded = shape[: len(shape) - len(totals[0].shape)]
    count = prod(folded)
    if 0 in shape:
        return totals
    # A perturbed run adds an error at each step, and a long chain would overstate the tolerance.
    if count <= (_LONGEST_CHAIN if m.nondeterminism.perturbation is None else 1):
        for at in np.ndindex(*folded):
            totals = run_body(m, body, totals + [term[at] for term in terms], any_order=count > 1)
        return totals
    if prod(shape) > BLOCK_ELEMENTS:
        axis = next(axis for axis, size in enumerate(folded) if size > 1)
        for half in (slice(folded[axis] // 2), slice(folded[axis] // 2, None)):
            totals = _fold(m, body, totals, [term[(*[0] * axis, half)] for term in terms])
        return totals
    for term in terms:
        m.reserve(shape, term.array.dtype)
    rows = [term.reshaped([count, *totals[0].shape]) for term in terms]
    step = partial(run_body, m, body, any_order=True)
    return step(totals + fold_neighbours(rows, step))


@semantics(reductions.Reduce)
def _reduce(m: Machine, op: reductions.Reduce) -> list[Data]:
    shape = reserve_results(m, op)
    order = sorted(op.dimensions) + other_dims(op.inputs[0].type.rank, op.dimensions)
    terms = [each.transposed(order) for each in promoted(m, op.inputs, op.folded)]
    totals = [init.broadcast(shape) for init in promoted(m, op.inits, op.folded)]
    return _fold(m, op.body, totals, terms)


@semantics(windows.ReduceWindow)
def _reduce_window(m: Machine, op: windows.ReduceWindow) -> list[Data]:
    shape, inits = reserve_results(m, op), promoted(m, op.inits, op.folded)
    totals = [init.broadcast(shape) for init in inits]
    if 0 in shape:
        return totals
    pairs = zip(promoted(m, op.inputs, op.folded), inits, strict=True)
    terms = [windows_of(m, *pair, op.windows, op.widths, shape) for pair in pairs]
    return _fold(m, op.body, totals, terms)


@semantics(reductions.Map)
def _map(m: Machine, op: reductions.Map) -> list[Data]:
    reserve_results(m, op)
    return run_body(m, op.body, m.all(op.inputs))


@semantics(reductions.Sort)
def _sort(m: Machine, op: reductions.Sort) -> list[Data]:
    reserve_results(m, op)
    inputs = m.all(op.inputs)
    order = sorting_order(m, op.body, inputs, op.dimension)
    return [each.reshaped([-1])[order] for each in inputs]


def sorting_order(m: Machine, body: Region, keys: Sequence[Data], axis: int) -> Array:
    """For each place of the sorted arrays, the row-major place that its element comes from."""
    shape = keys[0].shape
    m.reserve([4, *shape], np.dtype(np.intp))
    flat = [each.reshaped([-1]) for each in keys]
    rows = np.moveaxis(np.arange(prod(shape)).reshape(shape), axis, -1)
    order, width = rows.ravel(), 1
    while order.size and width < rows.shape[-1]:
        order = _merged(m, body, flat, order, rows.shape[-1], width)
        width *= 2
    return np.moveaxis(order.reshape(rows.shape), -1, axis)


def _merged(
    m: Machine, body: Region, inputs: list[Data], order: Array, length: int, width: int
) -> Array:
    """One round of a stable merge sort of rows of `length`, whose runs of `width` are in `order`.

    Each element of a second run finds its place in the first by bisection, all at once.
    """
    columns = np.arange(order.size) % length
    seconds = np.flatnonzero(columns // width % 2)
    rank = columns[seconds] % width
    start = seconds - rank - width
    passed, keys = np.zeros_like(seconds), [each[order[seconds]] for each in inputs]
    for step in [*(width >> shift for shift in range(1, width.bit_length())), 1]:
        rivals = order[start + passed + step - 1]
        args = [x for key, each in zip(keys, inputs, strict=True) for x in (key, each[rivals])]
        [is_before] = run_body(m, body, args)
        passed += step * ~is_before.defined("the result of a comparison")
    # The running maximum gives each its own place even if the body is no order, as with NaNs.
    places = np.maximum.accumulate(start + passed) + rank
    merged = np.empty_like(order)
    merged[places] = order[seconds]
    merged[np.delete(np.arange(order.size), places)] = np.delete(order, seconds)
    return merged

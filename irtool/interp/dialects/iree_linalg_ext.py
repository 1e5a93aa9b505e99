"""IREE's `iree_linalg_ext` dialect, on tensors."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from irtool.dialects import iree_linalg_ext as ext
from irtool.interp.control import grids
from irtool.interp.dialects.stablehlo.elements import run_body
from irtool.interp.dialects.stablehlo.indexing import combined, require_unchecked_inside
from irtool.interp.dialects.stablehlo.reductions import sorting_order
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data, joined, require_shape
from irtool.interp.values.numerics import Array, is_integer
from irtool.ir.core import Value
from irtool.ir.types import I1, TensorType, Type, element_of


def _operands(m: Machine, op: ext.Algorithm, *input_counts: int) -> list[Data]:
    """Versions of IREE differ in what these ops take, so only a run insists on one form."""
    is_on_tensors = all(isinstance(type, TensorType) for type in op.operand_types)
    inits = [value.type for value in op.inits]
    if not (is_on_tensors and inits and inits == list(op.result_types)):
        raise Unsupported("needs tensors, and a result for each output")
    if len(op.inputs) not in input_counts:
        raise Unsupported(f"has no meaning with {len(op.inputs)} inputs")
    for value in op.inits:
        m.reserve(m[value].shape, m[value].array.dtype)
    return m.all(op.operands)


def _require_body(op: ext.Algorithm, values: Sequence[Value], yields: Type | None = None) -> None:
    """It takes two elements of each of `values`."""
    block, elements = op.regions[0].entry, [element_of(value.type) for value in values]
    wanted = [*(each for each in elements for _ in range(2)), None, yields or elements[0]]
    if [*block.arg_types, None, *block.terminator.operand_types] != wanted:
        raise Unsupported("has a body that does not fit its operands")


def _require_axis(axis: int, data: Data) -> None:
    if axis >= len(data.shape):
        raise Unsupported(f"works along dimension {axis}, which its input lacks")


@semantics(ext.Sort)
def _sort(m: Machine, op: ext.Sort) -> list[Data]:
    operands = _operands(m, op, 0, len(op.outputs))
    keys = operands[: len(op.outputs)]
    _require_body(op, op.outputs, I1)
    _require_body(op, op.inputs or op.outputs, I1)
    _require_axis(op.dimension, keys[0])
    for each in operands:
        require_shape(each.shape, keys[0].shape, "each operand")
    order = sorting_order(m, op.body, keys, op.dimension)
    return [each.reshaped([-1])[order] for each in keys]


@semantics(ext.TopK)
def _top_k(m: Machine, op: ext.TopK) -> list[Data]:
    """The outputs compete with the inputs. Of equal values, the lower index comes first."""
    source, *given, best, places = _operands(m, op, 1, 2)
    _require_body(op, op.inputs[:1], I1)
    _require_body(op, [op.values], I1)
    _require_axis(axis := op.dimension, source)
    shape = source.shape
    require_shape(best.shape, [*shape[:axis], None, *shape[axis + 1 :]], "its output")
    require_shape(places.shape, best.shape, "its output indices")
    counted = grids([range(size) for size in shape])[axis].astype(places.array.dtype)
    numbers = given[0] if given else Data(counted).broadcast(shape)
    require_shape(numbers.shape, shape, "its input indices")
    pairs = [best, source], [places, numbers]
    both = [joined(lambda arrays: np.concatenate(arrays, axis), pair) for pair in pairs]
    by_index = np.argsort(both[1].array, axis, kind="stable")
    both = [each.moved(lambda a: np.take_along_axis(a, by_index, axis)) for each in both]
    order = sorting_order(m, op.body, both[:1], axis).take(np.arange(best.shape[axis]), axis)
    return [each.reshaped([-1])[order] for each in both]


@semantics(ext.Scan)
def _scan(m: Machine, op: ext.Scan) -> list[Data]:
    """An inclusive scan ignores what the accumulator holds at first."""
    source, output, start = _operands(m, op, 1)
    for value in op.operands:
        _require_body(op, [value])
    _require_axis(axis := op.dimension, source)
    require_shape(output.shape, source.shape, "its output")
    rows = source.moved(lambda array: np.moveaxis(array, axis, 0))
    require_shape(start.shape, rows.shape[1:], "its accumulator")
    if not rows.shape[0]:
        return [output, start]
    totals = [rows[0] if op.inclusive else start]
    for row in range(op.inclusive, rows.shape[0] - (not op.inclusive)):
        totals += run_body(m, op.body, [totals[-1], rows[row]], any_order=True)
    return [joined(lambda arrays: np.stack(arrays, axis), totals), totals[-1]]


def _coordinates(
    m: Machine, op: ext.Scatter | ext.Gather, whole: Data, slices: Data
) -> tuple[Array, ...]:
    """For each element of `slices`, its place in `whole`. The indexed dimensions come first."""
    dims, indices = op.dimension_map, m[op.inputs[1]].defined("an index")
    depth = len(dims)
    listing = len(slices.shape) - len(whole.shape) + depth
    if indices.ndim == listing:
        indices = indices[..., None]
    fits = sorted(dims) == list(range(depth)) and 0 <= listing == indices.ndim - 1
    if not (fits and depth <= len(whole.shape) and is_integer(element_of(op.inputs[1].type))):
        raise Unsupported("has indices that do not fit its other operands")
    require_shape(indices.shape, [*slices.shape[:listing], depth], "its indices")
    m.reserve([len(whole.shape), *slices.shape], np.dtype(np.intp))
    inner = grids([range(size) for size in slices.shape])[listing:]
    outer = [indices[(..., dims.index(dim), *[None] * len(inner))] for dim in range(depth)]
    where = [np.broadcast_to(each, slices.shape).astype(np.intp) for each in (*outer, *inner)]
    require_unchecked_inside(where, whole.shape)
    return tuple(where)


@semantics(ext.Scatter)
def _scatter(m: Machine, op: ext.Scatter) -> list[Data]:
    updates, _, target = _operands(m, op, 2)
    for value in (op.inputs[0], op.output):
        _require_body(op, [value])
    where, places = _coordinates(m, op, target, updates), np.zeros(updates.shape, np.intp)
    for index, size in zip(where, target.shape, strict=True):
        places = places * size + index
    flat = [updates.reshaped([-1])]
    return combined(m, op.body, [target], np.ravel(places), flat, updates_first=True)


@semantics(ext.Gather)
def _gather(m: Machine, op: ext.Gather) -> Data:
    source, _, output = _operands(m, op, 2)
    return source[_coordinates(m, op, source, output)].broadcast(output.shape)

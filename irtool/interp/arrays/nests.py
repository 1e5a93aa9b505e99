"""Runs a structured op through its indexing maps and body, as whole-array calls."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import prod
from typing import Any

import numpy as np

from irtool.analysis.reductions import accumulating_ops
from irtool.dialects.linalg import Structured
from irtool.dialects.memref import GetGlobal
from irtool.interp.arrays.affine_maps import Linear, apply_map, dims_of, linear_form
from irtool.interp.arrays.reductions import Reduction, enter_block
from irtool.interp.control import grids, points
from irtool.interp.faults import Divergent, SizeMismatch
from irtool.interp.machine import Machine
from irtool.interp.values.data import Canvas, Data, require_inside, require_rank
from irtool.interp.values.memory import Buffer
from irtool.interp.values.numerics import Array, restrided
from irtool.interp.values.vector_memory import require_numbers
from irtool.ir.affine import AffineMap, Dim
from irtool.ir.interfaces import CallLike
from irtool.ir.types import AnyMemRef

# Up to this many terms are combined in the order of the loops, as compiled code would.
_ORDERED_TERMS = 16


class Nest:
    """What the IR alone says about a structured op."""

    def __init__(self, op: Structured) -> None:
        self.op = op
        self.body = op.body
        self.maps = op.indexing_maps
        self.input_count = len(op.inputs)
        self.output_maps = self.maps[self.input_count :]
        self.loop_sources = op.loop_sources
        loops = range(len(self.loop_sources))
        self.serial = [n for n in loops if any(Dim(n) not in m.results for m in self.output_maps)]
        """The loops whose iterations may write to one element."""
        self.accumulates = all(dims_of(map).isdisjoint(self.serial) for map in self.output_maps)
        """Whether all iterations of the serial loops write to the same elements."""
        accumulators = self.body.entry.args[self.input_count :]
        self.free_order = accumulating_ops(self.body, accumulators)
        self.reduction = Reduction.find(op, self.serial) if self.serial else None
        self.may_read_globals = any(isinstance(inner, CallLike | GetGlobal) for inner in op.walk())

    def loop_sizes(self, shapes: Sequence[tuple[int, ...]]) -> list[int]:
        sizes = [shapes[operand][axis] for operand, axis in self.loop_sources]
        for operand, (map, shape) in enumerate(zip(self.maps, shapes, strict=True)):
            for axis, (expr, size) in enumerate(zip(map.results, shape, strict=True)):
                if isinstance(expr, Dim) and size != sizes[expr.position]:
                    what = f"dimension {axis} of operand #{operand}"
                    raise SizeMismatch(what, size, sizes[expr.position])
        return sizes


def run_nest(m: Machine, op: Structured) -> list[Data]:
    nest: Nest = m.program.once(Nest, op)
    operands = m.all(op.operands)
    require_numbers(operands)
    sizes = nest.loop_sizes([operand.shape for operand in operands])
    require_rank(len(sizes))
    inits = operands[nest.input_count :]
    if 0 in sizes:
        return inits if op.results else []
    for operand in operands:
        is_buffer = isinstance(operand, Buffer)
        m.reserve(operand.shape, operand.dtype if is_buffer else operand.array.dtype)
    is_reduction = prod([sizes[loop] for loop in nest.serial]) > 1
    with m.mode(free_order=nest.free_order if is_reduction else frozenset()):
        try:
            if not op.results and (sees_own_writes(m, op) or _writes_visible_global(nest, inits)):
                raise Divergent
            contents = _contents(m, nest, operands, sizes)
            with m.mode(lanes=True):
                results = _run_whole(m, nest, contents, sizes)
        except Divergent:
            return _run_point_by_point(m, nest, operands, sizes)
    if op.results:
        return results
    for buffer, result in zip(inits, results, strict=True):
        buffer.write(result)
    return []


def _contents(m: Machine, nest: Nest, operands: list[Any], sizes: list[int]) -> list[Data]:
    """The elements of the operands. Only those that the body uses can race."""
    if not m.tasks.unjoined or nest.op.results:
        return [each.read() if isinstance(each, Buffer) else each for each in operands]
    if not all(map.is_projected_permutation for map in nest.output_maps):
        raise Divergent
    contents = []
    for operand, map, arg in zip(operands, nest.maps, nest.body.entry.args, strict=True):
        if not isinstance(operand, Buffer):
            contents.append(operand)
        elif arg.users and map.is_projected_permutation:
            contents.append(operand.read())
        else:
            contents.append(operand.peek())
            if arg.users:
                m.reserve([sizes[loop] for loop in dims_of(map)], operand.dtype)
                operand.load(apply_map(map, grids([range(size) for size in sizes])))
    return contents


def _writes_visible_global(nest: Nest, outputs: list[Buffer]) -> bool:
    """Whether the body may reach an output by the name of its global, or through a call."""
    return nest.may_read_globals and any(each.allocation.owner == "global" for each in outputs)


def sees_own_writes(m: Machine, op: Structured) -> bool:
    """Whether one iteration may read or overwrite memory that another has written."""
    nest, operands = m.program.once(Nest, op), m.all(op.operands)
    captured = [m[value] for value in nest.body.captures() if isinstance(value.type, AnyMemRef)]
    for number in range(nest.input_count, len(operands)):
        output = operands[number]
        if any(output.allocation is buffer.allocation for buffer in captured):
            return True
        for place, other in enumerate(operands[:number]):
            if isinstance(other, Buffer) and output.overlaps(other):
                in_step = output.is_same_view(other) and nest.maps[place] is nest.maps[number]
                if nest.serial or not in_step:
                    return True
    return False


def _run_whole(m: Machine, nest: Nest, operands: list[Data], sizes: list[int]) -> list[Data]:
    count = nest.input_count
    windows = [_window(m, *pair, sizes) for pair in zip(operands, nest.maps, strict=True)]
    inputs, totals = windows[:count], windows[count:]
    ranges = [range(size) for size in sizes]
    terms = prod([sizes[loop] for loop in nest.serial])
    is_ordered = terms <= (_ORDERED_TERMS if m.nondeterminism.perturbation is None else 1)
    if nest.accumulates and nest.reduction and not is_ordered:
        totals = nest.reduction.run(m, inputs, totals, ranges)
    else:
        canvases = [] if nest.accumulates else [Canvas(init) for init in operands[count:]]
        for point in points(m, [ranges[loop] for loop in nest.serial]):
            for loop, index in zip(nest.serial, point, strict=True):
                ranges[loop] = range(index, index + 1)
            args = enter_block(m, nest.op, inputs, ranges)
            if canvases:
                _update(m, nest, args, canvases, grids(ranges))
            else:
                totals = m.run(nest.body, [*args, *totals])
        if canvases:
            return [canvas.finish() for canvas in canvases]
    kept = [1 if loop in nest.serial else size for loop, size in enumerate(sizes)]
    outputs = zip(operands[count:], nest.output_maps, totals, strict=True)
    return [_placed(init, map, total.broadcast(kept)) for init, map, total in outputs]


def _update(
    m: Machine, nest: Nest, args: list[Data], canvases: list[Canvas], indices: list[Array]
) -> None:
    places = [tuple(apply_map(each, indices)) for each in nest.output_maps]
    olds = [canvas[place] for canvas, place in zip(canvases, places, strict=True)]
    for canvas, place, new in zip(canvases, places, m.run(nest.body, args + olds), strict=True):
        canvas[place] = new if any(map(np.ndim, place)) else new.reshaped(())


def _window(m: Machine, data: Data, map: AffineMap, sizes: list[int]) -> Data:
    """The operand's element at each point of the loops, with size 1 along those it ignores."""
    if not data.shape or map.is_identity:
        return data
    forms = [form for expr in map.results if (form := linear_form(expr)) is not None]
    if len(forms) < len(map.results):
        m.reserve([sizes[loop] for loop in dims_of(map)], data.array.dtype)
        indices = apply_map(map, grids([range(size) for size in sizes]))
        require_inside(indices, data.shape)
        return data[tuple(indices)]
    for extreme in (min, max):
        corner = [
            sum(f if n is None else extreme(0, f * (sizes[n] - 1)) for n, f in form.items())
            for form in forms
        ]
        require_inside(corner, data.shape)
    return data.moved(partial(_strided, forms, sizes))


def _strided(forms: list[Linear], sizes: list[int], array: Array) -> Array:
    shape, strides = [1] * len(sizes), [0] * len(sizes)
    for form, stride in zip(forms, array.strides, strict=True):
        for loop, factor in form.items():
            if loop is not None and sizes[loop] > 1:
                shape[loop] = sizes[loop]
                strides[loop] += factor * stride
    start = array[tuple([slice(form.get(None, 0), None) for form in forms])]
    return restrided(start, shape, strides)


def _placed(init: Data, map: AffineMap, total: Data) -> Data:
    """`init`, with the element at each point of the loops taken from `total`."""
    if not map.is_projected_permutation:
        indices = apply_map(map, grids([range(size) for size in total.shape]))
        return init.updated(tuple([np.broadcast_to(i, total.shape) for i in indices]), total)
    order = [expr.position for expr in map.results if isinstance(expr, Dim)]
    rest = [loop for loop in range(map.dims) if loop not in order]
    return total.transposed(order + rest).reshaped(init.shape)


def _run_point_by_point(
    m: Machine, nest: Nest, operands: list[Any], sizes: list[int]
) -> list[Data]:
    """For bodies with effects or loops of their own, and for memrefs that overlap."""
    count = nest.input_count
    if nest.op.results:
        operands = [*operands[:count], *map(Canvas, operands[count:])]
    for point in points(m, [range(size) for size in sizes], nest.op):
        m.state[nest.op] = [range(index, index + 1) for index in point]
        places = [tuple(apply_map(each, point)) for each in nest.maps]
        args = []
        for operand, place, arg in zip(operands, places, nest.body.entry.args, strict=True):
            require_inside(place, operand.shape)
            if not isinstance(operand, Buffer):
                args.append(operand[place])
            else:
                args.append(operand.load(place) if arg.users else Data.blank((), operand.dtype))
        yielded = m.run(nest.body, args)
        for output, place, new in zip(operands[count:], places[count:], yielded, strict=True):
            if isinstance(output, Buffer):
                output.store(place, new)
            else:
                output[place] = new
    return [canvas.finish() for canvas in operands[count:]] if nest.op.results else []

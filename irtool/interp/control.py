"""Running a region many times: in turn, or for many points at once."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from math import prod
from typing import Any

import numpy as np

from irtool.dialects import affine, scf
from irtool.interp.compiled.compiler import compiled_loop
from irtool.interp.faults import Divergent, Undefined
from irtool.interp.machine import Machine
from irtool.interp.program import is_one_element
from irtool.interp.values.data import Canvas, Data
from irtool.interp.values.numerics import Array, as_index, dtype_of
from irtool.ir.affine import Constant
from irtool.ir.core import Operation, Region
from irtool.ir.traits import constant_int
from irtool.ir.types import Type, element_of


def counted_range(start: int, stop: int, step: int) -> range:
    if step <= 0:
        raise Undefined(f"needs a positive step, but has {step}")
    return range(start, stop, step)


def trips_of(indices: range) -> int:
    """`len` overflows on a huge range."""
    return max(0, -((indices.start - indices.stop) // indices.step))


def _constant_trips(op: Operation) -> int:
    """How often `op` is sure to run its body."""
    bounds: list[int | None] = []
    if isinstance(op, scf.For) and not op.unsigned:
        bounds = [constant_int(value) for value in op.operands[:3]]
    elif isinstance(op, affine.For):
        exprs = (*op.lower_map.results, *op.upper_map.results)
        bounds = [*[e.value if isinstance(e, Constant) else None for e in exprs], op.step]
    match bounds:
        case [int(start), int(stop), int(step)] if step > 0:
            return trips_of(range(start, stop, step))
    return 0


def least_steps(loop: Operation) -> int:
    """A lower bound for one iteration."""
    trips = [(op, _constant_trips(op)) for op in loop.regions[0].entry]
    return sum(1 + (count and count * least_steps(op)) for op, count in trips)


def points(
    m: Machine, ranges: Sequence[range], loop: Operation | None = None
) -> Iterator[tuple[int, ...]]:
    """The points of a loop nest in order. A nest that cannot end within the limit stops at once."""
    counts = list(map(trips_of, ranges))
    least = prod(counts) * (m.program.once(least_steps, loop) if loop else 1)
    m.foresee(least // (m.limits.compiled_ops_per_step if loop else 1))
    if 0 in counts:
        return iter(())
    # `product` would first list every index.
    return zip(ranges[0]) if len(ranges) == 1 else product(*ranges)


def run_counting_loop(
    m: Machine, loop: Operation, indices: range, carried: list[Any], make: Callable[[int], Data]
) -> list[Any]:
    """Run a loop whose block takes a signed counter, from `make`, and then the carried values."""
    trips = points(m, [indices], loop)
    if code := compiled_loop(m, loop, trips_of(indices) * m.program.once(least_steps, loop)):
        results: list[Any] = code(m, indices, carried)
        return results
    for (index,) in trips:
        carried = m.run(loop.regions[0], [make(index), *carried])
    return carried


def parallel_points(
    m: Machine, ranges: Sequence[range], loop: Operation
) -> Iterator[tuple[int, ...]]:
    """The points of a parallel loop. The work for each is a task of its own."""
    return m.tasks.concurrently("iteration", points(m, ranges, loop))


def grids(ranges: Sequence[range]) -> list[Array]:
    """The indices of each loop, along an axis of its own."""
    return list(np.ix_(*[np.arange(each.start, each.stop) for each in ranges]))


def run_on_elements(
    m: Machine, body: Region, args: Sequence[Data], elements: Sequence[Type]
) -> list[Data]:
    """What `body` yields at each position of `args`, which broadcast. `elements` are its types."""
    shape = np.broadcast_shapes(*[arg.shape for arg in args])
    if 0 not in shape:
        with suppress(Divergent), m.mode(lanes=True):
            return [result.broadcast(shape) for result in m.run(body, args)]
    canvases = [Canvas(Data.blank(shape, dtype_of(element))) for element in elements]
    args = [arg.broadcast(shape) for arg in args]
    with m.mode(lanes=False):
        for at in points(m, [range(size) for size in shape]):
            for canvas, part in zip(canvases, m.run(body, [arg[at] for arg in args]), strict=True):
                canvas[at] = part
    return [canvas.finish() for canvas in canvases]


def tabulate(m: Machine, body: Region, indices: Sequence[Array], element: Type) -> Data:
    """What `body` yields for each of the points that `indices` broadcast to."""
    return run_on_elements(m, body, [Data(as_index(index)) for index in indices], [element])[0]


def branch(m: Machine, op: Operation, condition: Array) -> list[Any]:
    """Run the first of an op's two regions where `condition` holds, and the second elsewhere."""
    if not np.ndim(condition):
        region = op.regions[0 if condition else 1]
        return m.run(region) if region.blocks else []
    captured = [value for region in op.regions for value in region.captures()]
    scalars = [value for value in captured if is_one_element(value.type)]
    if any(isinstance(m[value], tuple) for value in scalars):
        raise Divergent  # The members of a struct may have lanes too.
    varying = {value: m[value] for value in scalars if getattr(m[value], "shape", ())}
    shape = np.broadcast_shapes(condition.shape, *[data.shape for data in varying.values()])
    m.reserve(shape, condition.dtype)
    results = [Canvas(Data.blank(shape, dtype_of(element_of(type)))) for type in op.result_types]
    try:
        for region, taken in zip(op.regions, (condition, ~condition), strict=True):
            if region.blocks and taken.any():
                lanes = np.broadcast_to(taken, shape)
                m.values.update({v: data.broadcast(shape)[lanes] for v, data in varying.items()})
                for result, part in zip(results, m.run(region), strict=True):
                    result[lanes] = part
    finally:
        m.values.update(varying)
    return [result.finish() for result in results]

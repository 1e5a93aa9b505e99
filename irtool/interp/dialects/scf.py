"""The scf dialect. Parallel loops run their points in turn, as tasks that must not race."""

from __future__ import annotations

from math import prod
from typing import Any

from irtool.analysis.reductions import accumulating_ops
from irtool.dialects import scf
from irtool.dialects.tensor import ParallelInsertSlice
from irtool.interp.arrays.slices import insertion
from irtool.interp.compiled.compiler import compiled_loop
from irtool.interp.control import (
    branch,
    counted_range,
    parallel_points,
    points,
    run_counting_loop,
)
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.races.shadow import Shadow, same_bits
from irtool.interp.registry import semantics
from irtool.interp.values.data import Canvas, Data
from irtool.interp.values.numerics import dtype_of, wrap
from irtool.ir.attributes import wrap_integer
from irtool.ir.core import Operation
from irtool.ir.types import INDEX, bit_width


@semantics(scf.If, lanewise=True)
def _if(m: Machine, op: scf.If) -> list[Any]:
    return branch(m, op, m[op.operands[0]].defined("its condition"))


@semantics(scf.IndexSwitch, lanewise=True)
def _switch(m: Machine, op: scf.IndexSwitch) -> list[Any]:
    regions = dict(zip(op.cases, op.case_regions, strict=True))
    return m.run(regions.get(m.number(op.selector, "its selector"), op.default_region))


@semantics(scf.ExecuteRegion, lanewise=True)
def _execute(m: Machine, op: scf.ExecuteRegion) -> list[Any]:
    return m.run(op.body)


@semantics(scf.For, lanewise=True)
def _for(m: Machine, op: scf.For) -> list[Any]:
    type, body, carried = op.step.type, op.body, m.all(op.inits)
    width = bit_width(type)
    bounds = [m.number(value, "a bound or step") for value in op.operands[:3]]
    if op.unsigned:
        bounds = [bound % (1 << width) for bound in bounds]
    elif width == 1:
        bounds = [-bound for bound in bounds]
    if counts_plainly(op):
        make = dtype_of(type).type
        return run_counting_loop(m, op, counted_range(*bounds), carried, lambda n: Data(make(n)))
    for (index,) in points(m, [counted_range(*bounds)], op):
        carried = m.run(body, [Data(wrap(index, width)), *carried])
    return carried


def counts_plainly(op: scf.For) -> bool:
    """Whether its counter is stored as the number that it is."""
    return 1 < bit_width(op.step.type) <= 64 and not op.unsigned


@semantics(scf.Condition, lanewise=True)
def _condition(m: Machine, op: scf.Condition) -> list[Any]:
    return [m.number(op.condition, "its condition"), *m.all(op.values)]


@semantics(scf.While, lanewise=True)
def _while(m: Machine, op: scf.While) -> list[Any]:
    carried, trips = m.all(op.inits), 0
    while True:
        if code := compiled_loop(m, op):
            results: list[Any] = code(m, trips, carried)
            return results
        trips += 1
        goes_on, *passed = m.run(op.before, carried)
        if not goes_on:
            return passed
        carried = m.run(op.after, passed)


def _ranges(m: Machine, op: scf.Parallel | scf.Forall) -> list[range]:
    bounds = [m.numbers(each) for each in (op.lower_bounds, op.upper_bounds, op.steps)]
    if isinstance(op, scf.Parallel) and op.unsigned:
        bounds = [[bound % (1 << bit_width(INDEX)) for bound in each] for each in bounds]
    return list(map(counted_range, *bounds))


@semantics(scf.Parallel)
def _parallel(m: Machine, op: scf.Parallel) -> list[Any]:
    totals, reductions = m.all(op.inits), op.body.entry.terminator.regions
    orders = [accumulating_ops(region, region.entry.args) for region in reductions]
    for point in parallel_points(m, _ranges(m, op), op):
        terms = m.run(op.body, [Data.index(wrap_integer(each, INDEX)) for each in point])
        for number, region in enumerate(reductions):
            # Reductions take turns.
            with (
                m.mode(free_order=orders[number]),
                m.tasks.atomically(acquires=False, releases=False),
            ):
                (totals[number],) = m.run(region, [totals[number], terms[number]])
    return totals


@semantics(scf.InParallel)
def _in_parallel(m: Machine, op: scf.InParallel) -> list[Operation]:
    return list(op.updates)


class _SharedOut:
    """A result of an `scf.forall`, into which its iterations insert."""

    def __init__(self, m: Machine, start: Data) -> None:
        m.reserve(start.shape, start.array.dtype)
        self.canvas = Canvas(start)
        self._shadow = Shadow(m.tasks, prod(start.shape))
        self._cells = self._shadow.cells.reshape(start.shape)

    def insert(self, where: Any, part: Data) -> None:
        self._shadow.access(self._cells, where, True, lambda: same_bits(self.canvas[where], part))
        self.canvas[where] = part


@semantics(scf.Forall)
def _forall(m: Machine, op: scf.Forall) -> list[Data]:
    shared = m.all(op.shared_outs)
    results = {arg: _SharedOut(m, data) for arg, data in zip(op.iter_args, shared, strict=True)}
    for point in parallel_points(m, _ranges(m, op), op):
        for update in m.run(op.body, [*map(Data.index, point), *shared]):
            if not isinstance(update, ParallelInsertSlice):
                raise Unsupported(f"ends with '{update.name}', which the interpreter does not know")
            with m.running(update):
                results[update.dest].insert(*insertion(m, update))
    return [result.canvas.finish() for result in results.values()]

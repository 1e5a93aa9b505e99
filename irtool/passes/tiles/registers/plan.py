"""Chooses, from the indexing maps of a structured op, which loop goes in the lanes of vectors."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from irtool.dialects import arith, linalg, math, scf
from irtool.ir.affine import AffineExpr, AffineMap, Constant, Dim
from irtool.ir.core import Operation
from irtool.ir.traits import constant_int
from irtool.ir.types import bit_width, element_of
from irtool.rewrite import Declined, Pass, option
from irtool.transforms.generics import Access, accesses
from irtool.transforms.indexing_maps import (
    dims_along,
    init_maps,
    loops_in,
    reduced_loops,
)
from irtool.transforms.lanes import body_obstacle, takes_spare_lanes
from irtool.transforms.tiling import tiling_obstacle

_UNKNOWN_SIZE = 1024
"""What a dynamic size is taken to be, where a choice depends on it."""
_LARGEST_STRIDE = 4
_LEAST_REUSE = 16
"""How often a panel must be read to be worth its copy."""
_LARGEST_BODY = 96
"""The most ops that a body may have, as a tile repeats it up to 256 times."""
_INSTRUCTIONS = (
    *(math.AbsF, math.CopySign, math.Ceil, math.Floor, math.Trunc, math.Round, math.RoundEven),
    *(math.Sqrt, math.Rsqrt, math.Fma, math.IntUnary, math.FloatTest),
)


class Target(Pass):
    """The options that describe the processor."""

    vector_bits: int = option(512, "The width of a vector register.")
    vector_registers: int = option(32, "How many vector registers there are.")
    cache_bytes: int = option(32768, "The size of the first-level cache.")
    min_points: int = option(1024, "Leave alone an op whose loops have fewer points than this.")


class Plan(NamedTuple):
    """Each lane computes one element of the results, and reduces in the order of the op."""

    lane: int
    """The loop that runs along the lanes."""
    lanes: int
    """How many lanes one register has."""
    width: int
    """How many lanes a row of a tile has, in all its registers."""
    row: int | None
    """The parallel loop that a tile unrolls."""
    block: int | None
    """The loop along which inputs are read in blocks and transposed: `row`, or a reduced one."""
    packed: Sequence[int]
    """The inputs that are first copied to a dense panel, for all rows to read."""
    outer: Sequence[int]
    """The parallel loops around that copy, ending in `lane`."""
    inner: Sequence[int]
    reduced: Sequence[int]


def stride(index: AffineExpr, map: AffineMap, loop: int) -> int:
    """How far one step of `loop` moves this result of `map`."""
    start, after = (
        index.substitute([Constant(step * (each == loop)) for each in range(map.dims)])
        for step in (0, 1)
    )
    assert isinstance(start, Constant) and isinstance(after, Constant)
    return after.value - start.value


def runs_along(map: AffineMap, loop: int) -> bool:
    """Whether `loop` walks through neighbours in memory."""
    last = len(map.results) - 1
    return dims_along(map, loop) == [last] and stride(map.results[last], map, loop) == 1


def crosses(map: AffineMap, lane: int) -> bool:
    """Whether `lane` steps from row to row."""
    return any(dim != len(map.results) - 1 for dim in dims_along(map, lane))


def _calls_library(op: Operation) -> bool:
    is_math = type(op).__module__ == math.__name__
    return isinstance(op, arith.RemF) or (is_math and not isinstance(op, _INSTRUCTIONS))


def lane_obstacle(op: linalg.Structured) -> Declined | None:
    if declined := tiling_obstacle(op) or body_obstacle(op):
        return declined
    body = list(op.body.entry)
    if call := next(filter(_calls_library, body), None):
        return Declined(f"'{call.name}' takes a library call for each element", call)
    if not takes_spare_lanes(op):
        return Declined("its body may be undefined in a spare lane", op)
    if len(body) > _LARGEST_BODY:
        return Declined("its body is too long to unroll", op)
    if len(set(init_maps(op))) != 1:
        return Declined("its inits are indexed in different ways", op)
    return None


def _points(op: linalg.Structured) -> int:
    """Dynamic sizes of the result count only once, as most are a batch of few elements."""
    sizes, reduced = op.loop_sizes, reduced_loops(op)
    unknown = {loop if loop in reduced else None for loop, size in enumerate(sizes) if size is None}
    return prod([size for size in sizes if size is not None] + [_UNKNOWN_SIZE] * len(unknown))


def _runs(op: Operation) -> int:
    """How often the loops around `op` run it, as far as constants tell."""
    loops = [outer for outer in op.ancestors() if isinstance(outer, scf.For)]
    bounds = [[constant_int(value) for value in loop.operands[:3]] for loop in loops]
    return prod(max((b - a) // by, 1) for a, b, by in bounds if a is not None and b and by)


def choose(
    op: linalg.Structured, target: Target, *, is_panel: bool = False
) -> Plan | Declined | None:
    """None if plain loops are as fast: the op is small, or walks all its operands in order.

    The copy to a panel is tiled all the same, or `--canonicalize` would remove it.
    """
    sizes = [_UNKNOWN_SIZE if size is None else size for size in op.loop_sizes]
    is_small = _points(op) * _runs(op) < max(target.min_points, 1)
    if not op.results or (is_small and not is_panel):
        return None
    written = [i.position for i in init_maps(op)[0].results if isinstance(i, Dim)]
    parallel = [loop for loop in written if sizes[loop] > 1]
    reduced = [loop for loop in reduced_loops(op) if sizes[loop] > 1]
    if not parallel:
        return Declined("it has one result element, whose terms cannot share a vector in order", op)
    lane = parallel.pop()
    inputs = {
        number: each
        for number, each in enumerate(accesses(op)[: len(op.inputs)])
        if op.reads_elements(number) and dims_along(each.map, lane)
    }
    if (
        not reduced
        and not is_panel
        and not any(crosses(each.map, lane) for each in inputs.values())
    ):
        return None
    if declined := lane_obstacle(op) or _access_obstacle(op, list(inputs.values()), lane):
        return declined
    bits = max(bit_width(element_of(type)) for type in op.result_types)
    lanes = 1 << max(target.vector_bits // bits, 2).bit_length() - 1
    width = lanes * (4 if target.vector_registers >= 32 else 2)

    def sharing(loop: int) -> tuple[int, int]:
        """Prefers rows that read the same vectors, because each is then read only once."""
        shared = sum(not dims_along(each.map, loop) for each in inputs.values())
        return shared, min(sizes[loop], 4)

    def is_worth_packing(each: Access) -> bool:
        used = loops_in(*each.map.results)
        reuse = prod(sizes[loop] for loop in parallel if loop not in used)
        span = prod(sizes[loop] for loop in used if loop not in parallel) * bits // 8
        is_spread = sizes[lane] > width and span > target.cache_bytes
        is_slow = is_spread or crosses(each.map, lane)
        return is_slow and reuse >= _LEAST_REUSE and each.map.is_projected_permutation

    packed = [number for number, each in inputs.items() if reduced and is_worth_packing(each)]
    row = max(reversed(parallel), key=sharing, default=None) if reduced else None
    block = None
    across = [each.map for n, each in inputs.items() if n not in packed and crosses(each.map, lane)]
    if across:
        choices = reduced[-1:] or parallel
        block = next((n for n in choices if any(runs_along(map, n) for map in across)), None)
        row, width = None if reduced else block, lanes
        if block is None and not reduced:
            return None
    fixed = loops_in(*(index for number in packed for index in inputs[number].map.results))
    outer = [loop for loop in parallel if loop in fixed or (not packed and loop != row)]
    row = None if row in outer else row
    inner = sorted((loop for loop in parallel if loop not in outer), key=lambda loop: loop == row)
    if not packed and not reduced:  # A transposition writes whole rows.
        outer, inner = [*outer, *inner], []
    return Plan(lane, lanes, width, row, block, packed, [*outer, lane], inner, reduced)


def _access_obstacle(op: Operation, inputs: Sequence[Access], lane: int) -> Declined | None:
    for each in inputs:
        dim, *others = dims_along(each.map, lane)
        most = 1 if crosses(each.map, lane) else _LARGEST_STRIDE
        if others or stride(each.map.results[dim], each.map, lane) > most:
            return Declined("the elements of a vector would lie too far apart in an input", op)
    return None


class Epilogue(NamedTuple):
    """The elementwise user of a reduction, which can take its totals straight from registers."""

    op: linalg.Structured
    operands: Sequence[Access]
    """With maps from the loops of the reduction."""


def find_epilogue(op: linalg.Structured, plan: Plan) -> Epilogue | None:
    result, *others = op.results
    if others or len(result.users) != 1 or not plan.reduced:
        return None
    (user,) = result.users
    if not isinstance(user, linalg.Structured) or user.parent is not op.parent:
        return None
    if lane_obstacle(user) or reduced_loops(user) or user.uses_indices or result in user.inits:
        return None
    own, *more = {each.map for each in accesses(user) if each.value is result}
    if more or not own.is_permutation:
        return None
    written = init_maps(op)[0]
    pairs = dict(zip(own.results, written.results, strict=True))
    loops = AffineMap(written.dims, 0, [pairs[Dim(loop)] for loop in range(own.dims)])
    operands = [Access(value, map.compose(loops)) for value, map in accesses(user)]
    if any(dims_along(m, plan.lane) and not runs_along(m, plan.lane) for _, m in operands):
        return None
    return Epilogue(user, operands)

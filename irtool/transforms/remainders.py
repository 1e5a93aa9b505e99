"""Gives the tiles of a loop one size: by peeling the last one off, or by padding each."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.analysis.integers.ranges import Ranges
from irtool.analysis.sizes import size_of
from irtool.dialects import affine, arith, linalg, scf
from irtool.ir.affine import AffineExpr, Binary, Constant, Dim
from irtool.ir.core import Operation, Value
from irtool.ir.effects import is_speculatable
from irtool.ir.traits import constant_int
from irtool.ir.types import INDEX, TensorType, element_of
from irtool.rewrite import Builder, Declined
from irtool.transforms.arithmetic import is_plain_number
from irtool.transforms.index import Entry, apply, compute, sizes_of, with_constants
from irtool.transforms.indexing_maps import (
    loops_in,
    reduced_loops,
)
from irtool.transforms.reshapes import padded
from irtool.transforms.resizing import resize
from irtool.transforms.slices import Box
from irtool.transforms.tiling import tiling_obstacle
from irtool.transforms.unrolling import continuation

_LARGEST = 1 << 24  # A step or a padded size. Ranges bound every size, but not usefully.


def full_tiles_end(lower: Entry, upper: Entry, step: int, build: Builder) -> Entry:
    """Where the last whole step ends, if `lower` is at most `upper`."""
    return apply(build, Dim(1) - (Dim(1) - Dim(0)).mod(step), [lower, upper], as_symbols=True)


def peel(loop: Operation, build: Builder) -> scf.For | Declined:
    """Leave `loop` its whole steps, and return a new loop after it for the partial one."""
    if not isinstance(loop, scf.For) or loop.step.type is not INDEX or loop.unsigned:
        return Declined("it is not an 'scf.for' over a signed index", loop)
    lower, upper, step = with_constants([loop.lower_bound, loop.upper_bound, loop.step])
    if not isinstance(step, int) or not 0 < step <= _LARGEST:
        return Declined(f"its step is not a constant from 1 to {_LARGEST}", loop)
    build, end = build.on_behalf_of(loop), upper
    is_static = isinstance(lower, int) and isinstance(upper, int)
    if step == 1 or (
        isinstance(lower, int) and isinstance(upper, int) and max(upper - lower, 0) % step == 0
    ):
        return Declined("its step divides its range", loop)
    if not is_static and not (
        lower == 0 and Ranges.shared().of(loop.upper_bound).interval.low >= 0
    ):
        end = compute(build, arith.MaxSI, lower, upper)
    split = arith.index_value(build, full_tiles_end(lower, end, step, build))
    rest = continuation(loop, build)
    build.set_operand(rest, 0, split)
    build.set_operand(loop, 1, split)
    for each, size in ((loop, Constant(step)), (rest, Dim(1) - Dim(0))):
        for op in list(each.induction_var.users):
            if isinstance(op, affine.Min) and _is_tile_size(op, each.induction_var, upper, step):
                start = lower if each is loop else each.induction_var
                if each is rest and is_static:
                    start = with_constants([split])[0]
                before = build.before(op)
                build.replace(op, arith.index_value(before, apply(before, size, [start, upper])))
    return rest


def _is_tile_size(op: affine.Min, counter: Value, upper: Entry, step: int) -> bool:
    """Whether `op` is the lesser of `step` and `upper - counter`."""
    leaves: list[AffineExpr] = []
    for value in op.operands:
        if (number := constant_int(value)) is not None:
            leaves.append(Constant(number))
        elif value is counter or value is upper:
            leaves.append(Dim(0 if value is counter else 1))
        else:
            return False
    dims, symbols = leaves[: op.map.dims], leaves[op.map.dims :]
    found = {_sample(each.substitute(dims, symbols)) for each in op.map.results}
    end = Constant(upper) if isinstance(upper, int) else Dim(1)
    return found == {_sample(Constant(step)), _sample(end - Dim(0))}


def _sample(expr: AffineExpr) -> tuple[AffineExpr, ...] | None:
    """Three values that determine a linear expression of two dimensions."""
    for each in expr.walk():
        if isinstance(each, Binary) and not (
            each.kind == "+" or (each.kind == "*" and isinstance(each.rhs, Constant))
        ):
            return None
    return tuple(expr.substitute([Constant(a), Constant(b)]) for a, b in ((0, 0), (1, 0), (0, 1)))


def pad(
    op: linalg.Structured,
    loops: Sequence[int],
    build: Builder,
    multiples: Sequence[int] = (),
    values: Sequence[Value] = (),
    nofold: Sequence[int] = (),
) -> linalg.Structured | Declined:
    """Run `op` on operands that are padded to static sizes along `loops`, and crop its results.

    A loop grows to its greatest size, and then to its entry of `multiples`. The padding is 0, or
    one of `values` for each operand. Only with those may a reduced loop be padded: the caller
    then answers for their leaving the result as it is. The `nofold` operands always get a pad.
    """
    if declined := tiling_obstacle(op) or _padding_obstacle(op, loops, bool(values)):
        return declined
    sizes: dict[AffineExpr, int] = {}
    for loop, multiple in zip(loops, [*multiples, *[1] * len(loops)], strict=False):
        number, dim = op.loop_sources[loop]
        size = op.loop_sizes[loop] or size_of(op.operands[number], dim)
        most = Ranges.shared().of(size).interval.high if isinstance(size, Value) else size
        if not isinstance(most, int) or not 0 <= most <= _LARGEST:
            return Declined(f"loop {loop} has no known greatest size", op)
        sizes[Dim(loop)] = -(-most // multiple) * multiple
    build, operands = build.on_behalf_of(op), list(op.operands)
    for number, (operand, map) in enumerate(zip(op.operands, op.indexing_maps, strict=True)):
        if any(index in sizes for index in map.results) or (map.results and number in nofold):
            value = values[number] if values else build.constant(0, element_of(operand.type))
            wanted = [sizes.get(index) for index in map.results]
            operands[number] = _padded(operand, wanted, value, number in nofold, build)
    new = resize(op, operands, build, take_body=True)
    results = [
        Box.whole(sizes_of(build, init)).extract(result, build).result
        for init, result in zip(op.inits, new.tensors, strict=True)
    ]
    build.replace(op, results)
    return new


def _padding_obstacle(
    op: linalg.Structured, loops: Sequence[int], has_values: bool
) -> Declined | None:
    if not set(loops) <= set(range(len(op.iterator_types))):
        return Declined(f"it has only {len(op.iterator_types)} loops", op)
    if not has_values and set(loops) & set(reduced_loops(op)):
        return Declined("padding a reduced loop could change its result", op)
    for map in op.indexing_maps:
        if any(not isinstance(i, Dim) and loops_in(i) & set(loops) for i in map.results):
            return Declined("a padded loop slides a window", op)
    if not all(is_plain_number(type) for type in op.body.entry.arg_types):
        return Declined("its elements are not floats, indices or signless integers", op)
    if not all(is_speculatable(inner) for inner in op.body.entry):
        return Declined("its body may be undefined for the padding", op)
    return None


def _padded(
    source: Value, wanted: Sequence[int | None], value: Value, nofold: bool, build: Builder
) -> Value:
    assert isinstance(source.type, TensorType)
    pairs = list(zip(wanted, sizes_of(build, source), strict=True))
    high = [0 if to is None else apply(build, Constant(to) - Dim(0), [size]) for to, size in pairs]
    if all(amount == 0 for amount in high) and not nofold:
        return source
    shape = tuple(n if to is None else to for to, n in zip(wanted, source.type.shape, strict=True))
    return padded(build, source, [0] * len(shape), high, value, shape, nofold)

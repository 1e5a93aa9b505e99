"""`--quidditch-lower-forall-op`."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from irtool.analysis.cores import DEFAULT_CORES, MAX_CORES, Cores, cores_of_target
from irtool.analysis.integers.arithmetic import index_range
from irtool.analysis.integers.ranges import Ranges
from irtool.dialects import arith, cf, scf
from irtool.dialects.quidditch_snitch import (
    Barrier,
    ComputeCoreIndex,
    MemRefMicrokernel,
    MicrokernelFence,
)
from irtool.ir.affine import AffineExpr, Dim
from irtool.ir.core import Operation, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.traits import constant_int
from irtool.ir.types import INDEX, bit_width
from irtool.passes.quidditch.lifetimes import is_fenced
from irtool.passes.quidditch.microkernels import is_inside_compute
from irtool.rewrite import Builder, Declined, Pass, Remarks, option
from irtool.transforms.index import Entry, apply, compare, compute, with_constants
from irtool.transforms.loops import Range, Values, for_nest

_SHORT = 1 << 24
"""From a lower bound and with a step below this, no loop that ends gets near 2^63."""


class LowerForall(Pass, name="quidditch-lower-forall-op"):
    """Deal out the iterations of each `scf.forall` on buffers to the compute cores.

    With n cores, core c runs the iterations c, c + n, c + 2n and so on. A barrier follows the loop,
    with a fence before it if a microkernel may still be running. A loop with constant bounds is
    dealt out point by point, and any other loop by its first dimension.

    The number of cores is `compute_cores` in the nearest `#hal.executable.target` around the loop,
    or else the option. The pass records it on the `compute_core_index` op.

    A core's counter goes up to n steps past the upper bound. If run-time bounds may be large enough
    for that to overflow, a `cf.assert` before the loop stops the program in that case. A step that
    is not a constant gives the affine map `d0 + d1 * d2`, as in Quidditch. irtool reads such a
    product, but `mlir-opt` refuses it.

    # What it leaves alone

    A loop on tensors stays, so bufferize first. A loop also stays if its work would be dealt out
    twice, because it is nested with another such loop, directly or through a call.

    # How `irtool-run` runs the result

    The cores run one after another, and so do the stages of a pipeline. An op that takes a value
    derived from `compute_core_index` runs once for each core, with everything inside it. Any other
    op runs once for the whole cluster.

    - What a core does comes after the cluster's earlier ops. Until the next barrier, it may race
      with other cores and with the cluster's later ops.
    - A barrier inside an op that runs for each core cannot be run if the cores depend on it.
    - A microkernel lasts until its fence. Before that, only later microkernels of the same core may
      touch its buffers.
    - A wait ends its own transfer and all that started earlier. Before that, it is undefined
      behaviour to read or write the destination, or to write the source.
    """

    compute_cores: int = option(DEFAULT_CORES, "The number of cores, where no target gives it.")
    _cores: Cores | None = None

    def run(self, root: Operation, remarks: Remarks) -> None:
        if not 0 < self.compute_cores <= MAX_CORES:
            raise IRError(f"'compute-cores' must be from 1 to {MAX_CORES}", root.origin)
        self._cores = Cores.around(root, self._cores)
        obstacle = _Obstacles(self._cores)
        chosen: dict[scf.Forall, int] = {}
        for op in root.walk()[1:]:
            if not isinstance(op, scf.Forall):
                continue
            count = cores_of_target(op) or self.compute_cores
            if outer := next((each for each in op.ancestors() if each in chosen), None):
                remarks.declined(
                    op,
                    Declined("a loop around it is already distributed over the cores", see=outer),
                )
            elif miss := obstacle(op, count):
                remarks.declined(op, miss)
            else:
                chosen[op] = count
        ranges = Ranges.shared()
        risky = {op for op in chosen if _may_overflow(op, ranges)}
        unfenced_call = self._cores.calls.downward(_is_unfenced)
        unfenced = {
            op
            for op in chosen
            if unfenced_call(op) or any(_is_unfenced(inner, op) for inner in op.walk())
        }
        for op, count in chosen.items():
            build = Builder(op, remarks)
            if op in risky:
                _assert_no_overflow(_axes(op)[0], count, build)
            # The count stays with the loop, which inlining may take away from its target.
            index = ComputeCoreIndex.build(compute_cores=count)
            _lower(op, build.insert(index).result, count, build)
            if op in unfenced:
                # After the barrier, a fence would not make one core wait for another's kernels.
                build.insert(MicrokernelFence.build())
            build.insert(Barrier.build())
            build.erase(op)
            remarks.count("loops distributed")


class _Obstacles:
    def __init__(self, cores: Cores) -> None:
        self._cores = cores
        self._hidden_cause = cores.hidden_causes()
        self._spreading_call = cores.calls.downward(
            lambda op: isinstance(op, scf.Forall | ComputeCoreIndex)
        )

    def __call__(self, op: scf.Forall, count: int) -> Declined | None:
        if op.results or op.in_parallel.updates:
            return Declined("it updates tensors; bufferize it first")
        if is_inside_compute(op):
            return Declined("it is inside a microkernel or a linalg op, which one core runs")
        if cause := self._cores.index_around(op) or self._hidden_cause(op):
            return Declined("every core may already be running the whole loop", see=cause)
        if cause := self._cores.index_among(op):
            return Declined("it already depends on the index of the core", see=cause)
        if call := self._spreading_call(op):
            return Declined("it calls a function that may use all cores", see=call)
        return _unfit_bounds(op, count)


def _is_unfenced(op: Operation, loop: Operation | None = None) -> bool:
    """Whether it is a kernel that may outlast an iteration of `loop`, or else its function."""
    return isinstance(op, MemRefMicrokernel) and not is_fenced(op, {loop} if loop else set())


def _unfit_bounds(op: scf.Forall, count: int) -> Declined | None:
    for lower, upper, step in (map(constant_int, axis) for axis in _axes(op)):
        if step is not None and step <= 0:
            return Declined("a step is not positive")
        if max(lower or 0, upper or 0, 0) + count * (step or 0) > index_range().high:
            return Declined("a core's counter could overflow")
    return None


def _may_overflow(op: scf.Forall, ranges: Ranges) -> bool:
    if not op.rank or all(constant_int(entry) is not None for entry in _axes(op)[0]):
        return False
    lower, _, step = (
        entry if isinstance(entry, int) else ranges.of(entry).interval.high
        for entry in _axes(op)[0]
    )
    return max(lower, step) >= _SHORT or bit_width(INDEX) < 64


def _assert_no_overflow(axis: Range, count: int, build: Builder) -> None:
    """A core's counter goes up to `count` steps past a bound, where the loop's own went one."""
    lower, upper, step, cores = (arith.index_value(build, entry) for entry in (*axis, count))
    top, jump = compute(build, arith.MaxSI, lower, upper), compute(build, arith.MulI, step, cores)
    fits: Entry = compare(build, "sge", compute(build, arith.AddI, top, jump), top)
    if constant_int(step) is None:
        is_exact = compare(build, "eq", compute(build, arith.DivSI, jump, cores), step)
        fits = compute(build, arith.AndI, fits, is_exact)
    build.insert(cf.Assert.build(condition=fits, message="a core's loop counter would overflow"))


def _axes(op: scf.Forall) -> list[Range]:
    return list(map(Range, op.lower_bounds, op.upper_bounds, op.steps))


def _lower(op: scf.Forall, core: Value, count: int, build: Builder) -> None:
    """Core c takes the iterations c, c + count, and so on."""
    axes, point = _axes(op), None
    if len(axes) != 1 and (ranges := _constant_ranges(op)) is not None:
        axes, point = [Range(0, prod(map(len, ranges)))], _coordinates(ranges)

    def body(inside: Builder, counters: Values, _: Values) -> Values:
        if point is not None:
            counters = [arith.index_value(inside, apply(inside, expr, counters)) for expr in point]
        op.in_parallel.erase()
        inside.inline(op.body.entry, counters)
        return ()

    for_nest(build, [_dealt(axes[0], core, count, build), *axes[1:]], body)


def _constant_ranges(op: scf.Forall) -> list[range] | None:
    """None also for an empty grid, and for one so large that its points cannot be numbered."""
    ranges = []
    for axis in _axes(op):
        lower, upper, step = map(constant_int, axis)
        if lower is None or upper is None or step is None or not 0 < upper - lower < 1 << 62:
            return None
        ranges.append(range(lower, upper, step))
    return ranges if prod(map(len, ranges)) < 1 << 62 else None


def _coordinates(ranges: Sequence[range]) -> list[AffineExpr]:
    """The point of the grid whose number, in row-major order, is d0."""
    exprs = []
    for dim, each in enumerate(ranges):
        place = Dim(0).floordiv(prod(map(len, ranges[dim + 1 :])))
        exprs.append((place.mod(len(each)) if dim else place) * each.step + each.start)
    return exprs


def _dealt(axis: Range, core: Value, count: int, build: Builder) -> Range:
    lower, step = with_constants([axis.lower, axis.step])
    if isinstance(step, Value):
        # A constant start stays an operand, as in Quidditch.
        lower = arith.index_value(build, axis.lower)
    first = apply(build, Dim(0) + Dim(1) * Dim(2), [lower, core, step])
    jump = arith.index_value(build, apply(build, Dim(0) * count, [step]))
    return Range(first, axis.upper, jump)

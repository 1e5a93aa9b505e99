"""The quidditch_snitch dialect. Stages and cores run in turn; kernels and cores must not race."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from irtool.analysis.cores import MAX_CORES, core_count
from irtool.dialects import quidditch_snitch as snitch
from irtool.interp.control import counted_range, points
from irtool.interp.faults import Divergent, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.races.shadow import Race
from irtool.interp.races.tasks import Queue, Task, Tasks
from irtool.interp.registry import SEMANTICS, Run, semantics
from irtool.interp.values.data import Data
from irtool.interp.values.memory import Buffer
from irtool.ir.core import Operation, Value
from irtool.ir.interfaces import LoopLike, RegionBranch
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import I8


@semantics(snitch.TensorMicrokernel)
def _tensor_kernel(m: Machine, op: snitch.TensorMicrokernel) -> list[Any]:
    return m.run(op.body)


@semantics(snitch.MemRefMicrokernel)
def _memref_kernel(m: Machine, op: snitch.MemRefMicrokernel) -> None:
    """It begins when the core's earlier kernels have ended, and lasts until a fence."""
    cluster = _cluster(m)
    with cluster.kernels[cluster.core].start():
        cluster.wait_for_kernels()
        m.run(op.body, m.all(op.inputs))


@semantics(snitch.SyncTensor)
def _sync(m: Machine, op: snitch.SyncTensor) -> Any:
    return m[op.input]


@semantics(snitch.MicrokernelFence)
def _fence(m: Machine, op: snitch.MicrokernelFence) -> None:
    cluster = _cluster(m)
    cluster.wait_for_kernels()
    if cluster.core is None:
        for core, queue in list(cluster.kernels.items()):
            if core is not None and queue.pending:
                with cluster.turn_of(core):
                    queue.wait()


@semantics(snitch.Barrier)
def _barrier(m: Machine, op: snitch.Barrier) -> None:
    _cluster(m).meet()


@semantics(snitch.Pipeline)
def _pipeline(m: Machine, op: snitch.Pipeline) -> list[Any]:
    carried = m.all(op.inits)
    for (index,) in points(m, [counted_range(*m.numbers(op.operands[:3]))], op):
        for stage in op.stages:
            carried = m.run(stage, [Data.index(index), *carried])
    return carried


@semantics(snitch.L1MemoryView)
def _l1(m: Machine, op: snitch.L1MemoryView) -> Buffer:
    size = op.result.type.size or 0
    memory = m.kept(_l1, lambda: m.allocate([size], I8, "global"))
    if size > memory.shape[0]:
        raise Unsupported(f"sees {size} bytes of L1, after another saw {memory.shape[0]}")
    return memory.view([size], None, 0)


class PerCore:
    """A value that each core has its own of."""

    def __init__(self, values: list[Any]) -> None:
        self.values = values


class _Cluster:
    """Runs an op that takes a `PerCore` once for each core, and any other op once."""

    def __init__(self, tasks: Tasks) -> None:
        self.core: int | None = None
        """The core whose turn it is."""
        self.kernels: dict[int | None, Queue] = defaultdict(lambda: Queue(tasks, "microkernel"))
        self._tasks = tasks
        self._apart: dict[int, Task] = {}
        """What each core has done since the last barrier."""
        self._has_skipped_barrier = False

    @contextmanager
    def turn_of(self, core: int) -> Iterator[None]:
        """A core comes after all that was done for the whole cluster."""
        tasks, clock = self._tasks, self._tasks.release()
        if core not in self._apart:
            self._apart[core] = tasks.fork("core", core)
        self.core = core
        try:
            with tasks.running(self._apart[core]):
                tasks.acquire(clock)
                yield
        finally:
            self.core = None

    def wait_for_kernels(self) -> None:
        for owner in (None, self.core):
            self.kernels[owner].wait()

    def meet(self) -> None:
        if self.core is not None:
            self._has_skipped_barrier = True
            return
        while self._apart:
            self._tasks.join(self._apart.popitem()[1])

    def __call__(self, m: Machine, op: Operation, run: Run) -> Any:
        if self.core is not None:
            return run(m, op)
        deciding = m.program.once(_deciding_inputs, op)
        if not any(isinstance(m.values.get(value), PerCore) for value in deciding):
            return run(m, op)
        if op.is_terminator:
            raise Unsupported("takes a value that differs between cores, where all must agree")
        inputs = m.program.once(_inputs, op)
        spread = {v: m[v] for v in inputs if isinstance(m.values.get(v), PerCore)}
        counts = {len(each.values) for each in spread.values()}
        if len(counts) > 1:
            raise Unsupported("mixes values from clusters of two sizes")
        outcomes = []
        try:
            for core in range(counts.pop()):
                m.values.update({value: each.values[core] for value, each in spread.items()})
                with self.turn_of(core):
                    outcome = run(m, op)
                outcomes.append(outcome if isinstance(outcome, list) else [outcome])
        except Race:
            if self._has_skipped_barrier:
                raise Unsupported("runs for each core in turn, but needs its barrier") from None
            raise
        finally:
            m.values.update(spread)
        return [PerCore([each[n] for each in outcomes]) for n in range(len(op.results))]


def _cluster(m: Machine) -> _Cluster:
    if _cluster not in m.state:
        m.state[_cluster] = _Cluster(m.tasks)
        m.at_exit.append(m.state[_cluster].meet)
    cluster: _Cluster = m.state[_cluster]
    return cluster


def _inputs(op: Operation) -> list[Value]:
    return [*op.operands, *(value for region in op.regions for value in region.captures())]


def _is_control(op: Operation | None) -> bool:
    """Whether it hands values through its regions, where a parallel loop would combine them."""
    if isinstance(op, LoopLike):
        return op.runs == "repeatedly"
    return isinstance(op, RegionBranch | FunctionLike) and not op.is_terminator


def _deciding_inputs(op: Operation) -> list[Value]:
    if op.is_terminator and _is_control(op.parent_op) and SEMANTICS.get(op) is None:
        return []
    return list(op.operands) if _is_control(op) else _inputs(op)


@semantics(snitch.ComputeCoreIndex)
def _core_index(m: Machine, op: snitch.ComputeCoreIndex) -> Data | PerCore:
    cluster = m.dispatch = _cluster(m)
    if cluster.core is not None:
        return Data.index(cluster.core)
    if m.in_lanes:
        raise Divergent
    if (count := m.program.once(core_count, op)) > MAX_CORES:
        raise Unsupported(f"counts more than {MAX_CORES} cores")
    return PerCore([Data.index(core) for core in range(count)])

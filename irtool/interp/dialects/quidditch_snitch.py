"""The quidditch_snitch dialect. Kernels end at once; stages and cores run one after another."""

from __future__ import annotations

from typing import Any

from irtool.analysis.cores import MAX_CORES, core_count
from irtool.dialects import quidditch_snitch as snitch
from irtool.interp.control import counted_range, points
from irtool.interp.faults import Divergent, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import SEMANTICS, Run, semantics
from irtool.interp.values.data import Data
from irtool.interp.values.memory import Buffer
from irtool.ir.core import Operation, Value
from irtool.ir.interfaces import LoopLike, RegionBranch
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import I8


@semantics(snitch.Microkernel)
def _microkernel(m: Machine, op: snitch.Microkernel) -> list[Any]:
    return m.run(op.regions[0], m.all(op.operands))


@semantics(snitch.SyncTensor)
def _sync(m: Machine, op: snitch.SyncTensor) -> Any:
    return m[op.input]


@semantics(snitch.MicrokernelFence, snitch.Barrier)
def _wait(m: Machine, op: Operation) -> None:
    """All that it would wait for has ended."""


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
    if _l1 not in m.state:
        m.state[_l1] = m.allocate([size], I8, "global")
    memory: Buffer = m.state[_l1]
    if size > memory.shape[0]:
        raise Unsupported(f"sees {size} bytes of L1, after another saw {memory.shape[0]}")
    return memory.view([size], None, 0)


class PerCore:
    """A value that each core has its own of."""

    def __init__(self, values: list[Any]) -> None:
        self.values = values


class _Cluster:
    """Runs an op that takes a `PerCore` once for each core, and any other op once."""

    def __init__(self) -> None:
        self.core: int | None = None
        """The core whose turn it is."""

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
            for self.core in range(counts.pop()):
                m.values.update({value: each.values[self.core] for value, each in spread.items()})
                outcome = run(m, op)
                outcomes.append(outcome if isinstance(outcome, list) else [outcome])
        finally:
            self.core = None
            m.values.update(spread)
        return [PerCore([each[n] for each in outcomes]) for n in range(len(op.results))]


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
    if not isinstance(m.dispatch, _Cluster):
        m.dispatch = _Cluster()
    if m.dispatch.core is not None:
        return Data.index(m.dispatch.core)
    if m.in_lanes:
        raise Divergent
    if (count := m.program.once(core_count, op)) > MAX_CORES:
        raise Unsupported(f"counts more than {MAX_CORES} cores")
    return PerCore([Data.index(core) for core in range(count)])

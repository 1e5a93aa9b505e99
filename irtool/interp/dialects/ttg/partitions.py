"""Partitions, and the groups of warps that Triton 3.2 and 3.3 have instead.

The threads of one partition count as one task, so a barrier between them does nothing.
"""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from irtool.dialects import tt, ttg, ttng
from irtool.dialects.ttg.protocol import Participant, Rendezvous, TaskId, View
from irtool.interp.dialects.ttg.state import module_number, program_of
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import Run, semantics
from irtool.interp.values.data import Data
from irtool.ir.core import Operation

_MOST_GROUPS = 32


@semantics(Rendezvous, ttng.SetsRegisters, ttng.FenceAsyncShared, ttng.TmemWait)
def _nothing(m: Machine, op: Operation) -> None:
    pass


@semantics(ttg.WarpSpecialize)
def _specialize(m: Machine, op: ttg.WarpSpecialize) -> list[Any]:
    program, arguments, others = program_of(m), m.all(op.handed_in), []
    if program.turns.has_started_others:
        raise Unsupported("cannot run inside another partition")
    for number, region in enumerate(op.workers.partitions):
        task = m.tasks.fork("partition", number)
        program.warps[task] = op.num_warps[number]
        others.append((task, partial(m.run, region, arguments)))
    results: list[Any] = program.turns.side_by_side(partial(m.run, op.default), others)
    return results


@semantics(TaskId)
def _task_number(m: Machine, op: TaskId) -> Data:
    """From here on, each group of warps runs the rest of the kernel."""
    groups, warps = program_of(m).warp_groups, module_number(op, "num-warps", 4)
    if not groups:
        _run_rest_in_groups(m, op, warps)
    scale = warps if isinstance(op, ttng.GetCanonicalWarpId) else 1
    return Data(np.int32(groups[m.tasks.current] * scale))


def _run_rest_in_groups(m: Machine, op: TaskId, warps: int) -> None:
    program, block = program_of(m), op.parent
    count = module_number(op, "total-num-warps", 0) // max(warps, 1)
    count = count or module_number(op, "num-warp-groups-per-cta", 0)
    if not 0 < count <= _MOST_GROUPS:
        raise Unsupported("needs a module that says how many groups of warps there are")
    assert block is not None
    ops = list(block)
    rest = ops[ops.index(op) : -1]
    is_kernel = isinstance(op.parent_op, tt.Func) and op.parent_op.is_public
    if not (is_kernel and isinstance(ops[-1], tt.Return)) or ops[-1].operands:
        raise Unsupported("runs only in the last block of a kernel")
    if any(isinstance(each, Participant) and not isinstance(each, TaskId | View) for each in rest):
        raise Unsupported("is followed by ops on shared memory that all groups of warps run")
    tasks = [m.tasks.current, *(m.tasks.fork("warp group", n) for n in range(1, count))]
    program.warp_groups.update((task, number) for number, task in enumerate(tasks))
    work = partial(m.run_ops, block, frozenset(rest))
    program.turns.side_by_side(work, [(task, work) for task in tasks[1:]])

    def skip(m: Machine, done: Operation, run: Run) -> Any:
        if done is ops[-1]:
            m.dispatch = None
        return [None] * len(done.results)

    m.dispatch = skip

"""Asynchronous copies, and the waits for any queue."""

from __future__ import annotations

from typing import Any

import numpy as np

from irtool.dialects import ttg
from irtool.dialects.ttg.protocol import Retires
from irtool.interp.dialects.ttg.memory import TOKEN, buffer_of, fill
from irtool.interp.dialects.ttg.state import program_of
from irtool.interp.machine import Machine
from irtool.interp.pointers import gather
from irtool.interp.races.tasks import Task
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data


@semantics(ttg.AsyncCopyGlobalToLocal)
def _copy(m: Machine, op: ttg.AsyncCopyGlobalToLocal) -> object:
    pointers, dest = m[op.source], buffer_of(m, op.dest)
    m.reserve(pointers.shape, np.dtype(np.int64))
    active = np.broadcast_to(m[op.mask].defined("its mask") if op.mask else True, pointers.shape)
    other = m[op.other] if op.other else Data(np.zeros(pointers.shape, dest.dtype))
    with program_of(m).start("copy"):
        fill(dest, gather(m, pointers, active, other))
    return TOKEN


@semantics(ttg.AsyncCommitGroup)
def _commit(m: Machine, op: ttg.AsyncCommitGroup) -> object:
    program_of(m).queue("copy").commit()
    return TOKEN


@semantics(Retires)
def _wait(m: Machine, op: Retires) -> list[Any]:
    queue = program_of(m).queue(op.queue)
    if op.left_pending is not None:
        queue.wait_for_all_but(op.left_pending)
    elif isinstance(task := m[op.operands[0]], Task):
        queue.wait(task)
    return [TOKEN] if isinstance(op, ttg.AsyncWait) else m.all(op.operands[: len(op.results)])

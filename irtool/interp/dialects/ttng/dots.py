"""The dots of Hopper and Blackwell, which compute what `tt.dot` does."""

from __future__ import annotations

from typing import Any

import numpy as np

from irtool.dialects import ttng
from irtool.interp.dialects.tt.combining import multiply_add
from irtool.interp.dialects.ttg.memory import buffer_of, fill, holds, tile_of, with_tokens
from irtool.interp.dialects.ttg.state import program_of
from irtool.interp.dialects.ttng.barriers import barrier_of
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data


def _product(m: Machine, op: ttng.WarpGroupDot | ttng.TcGen5Mma, c: Data, precision: Any) -> Data:
    a, b = tile_of(m, op.a), tile_of(m, op.b)
    depth = a.shape[-1:]
    if len(c.shape) != 2 or (a.shape, b.shape) != (c.shape[:1] + depth, depth + c.shape[1:]):
        raise Undefined("needs operands of the shapes MxK, KxN and MxN")
    return multiply_add(m, a, b, c, precision)


@semantics(ttng.WarpGroupDot)
def _warp_group_dot(m: Machine, op: ttng.WarpGroupDot) -> Data:
    program, c = program_of(m), tile_of(m, op.c)
    if not holds(m, op.use_c):
        c = Data(np.zeros_like(c.array))
    with program.start("dot"):
        result = _product(m, op, c, op.precision)
    program.queue("dot").commit()
    if not op.is_async:
        program.queue("dot").wait_for_all_but(0)
    return result


@semantics(ttng.TcGen5Mma)
def _mma(m: Machine, op: ttng.TcGen5Mma) -> list[Any]:
    if op.two_ctas or op.is_unsigned:
        raise Unsupported("spans two programs, or takes unsigned integers")
    if not holds(m, op.pred):
        return with_tokens(op)
    program, dest = program_of(m), buffer_of(m, op.d)
    queue = program.queue("mma")
    with program.start("mma") as task:
        if queue.last:  # The dots of one partition run in order.
            m.tasks.join(queue.last)
        c = dest.read() if holds(m, op.use_d) else Data(np.zeros(dest.shape, dest.dtype))
        fill(dest, _product(m, op, c, "tf32"))
    queue.pending.clear()
    if not op.is_async:
        m.tasks.join(task)
    for barrier, condition in op.signals:
        if holds(m, condition):
            barrier_of(m, barrier).signal(1, after=[task])
    return with_tokens(op)


@semantics(ttng.TcGen5Commit)
def _commit(m: Machine, op: ttng.TcGen5Commit) -> None:
    if holds(m, op.pred):
        barrier_of(m, op.barrier).signal(1, after=[program_of(m).queue("mma").last])

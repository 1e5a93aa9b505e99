"""The dma dialect. Data moves at once, but must not be used until the program has waited."""

from __future__ import annotations

from typing import Any, NoReturn

import numpy as np

from irtool.dialects import dma
from irtool.interp.dialects.memref import copy
from irtool.interp.dialects.tensor import reserve_result
from irtool.interp.faults import Undefined
from irtool.interp.machine import Machine
from irtool.interp.races.tasks import Queue, Task
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data
from irtool.ir.core import Operation


class Token:
    """Stands for one transfer."""

    def __init__(self, task: Task | None = None) -> None:
        self.task = task


class PendingTensor:
    """What a copy gives before its wait. It has a shape; any look at its elements is a fault."""

    def __init__(self, data: Data, start: Operation) -> None:
        self.shape = data.shape
        self.token = Token()
        self.on_arrival = data
        self._start = start

    def __getattr__(self, name: object) -> NoReturn:
        fault = Undefined("reads a tensor before its transfer was waited for")
        raise fault.note("the transfer starts here", self._start.origin)

    __getitem__ = __getattr__


@semantics(dma.StartTensorCopy)
def _start_copy(m: Machine, op: dma.StartTensorCopy) -> list[Any]:
    data, amounts = m[op.source], m.numbers(op.padding)
    if min(amounts, default=0) < 0:
        raise Undefined(f"pads by a negative amount: {min(amounts)}")
    shape = [size + amount for size, amount in zip(data.shape, amounts, strict=True)]
    reserve_result(m, op, shape)
    blank = Data.blank(shape, data.array.dtype)
    if any(amounts):
        fill = blank if op.undef_padding else Data(blank.array)
        data = fill.updated(tuple(map(slice, data.shape)), data)
    pending = PendingTensor(data, op)
    return [pending, pending.token]


@semantics(dma.WaitForTensorCopy)
def _wait_for_copy(m: Machine, op: dma.WaitForTensorCopy) -> Any:
    tensor = m[op.pending]
    has_arrived = isinstance(tensor, PendingTensor) and tensor.token is m[op.token]
    return tensor.on_arrival if has_arrived else tensor


def _engine(m: Machine) -> Queue:
    return m.kept(_engine, lambda: Queue(m.tasks, "transfer"))


@semantics(dma.StartTransfer)
def _transfer(m: Machine, op: dma.StartTransfer) -> Token:
    with _engine(m).start() as task:
        copy(m, m[op.source], m[op.dest])
    return Token(task)


@semantics(dma.StartZeroMemTransfer)
def _zero(m: Machine, op: dma.StartZeroMemTransfer) -> Token:
    dest = m[op.dest]
    m.reserve(dest.shape, dest.dtype)
    with _engine(m).start() as task:
        dest.write(Data(np.zeros((), dest.dtype)))
    return Token(task)


@semantics(dma.WaitForTransfer)
def _wait(m: Machine, op: dma.WaitForTransfer) -> None:
    token = m[op.token]
    if not isinstance(token, Token):
        raise Undefined("waits for a token that is poison")
    if token.task:
        _engine(m).wait(token.task)


@semantics(dma.CompletedToken)
def _completed(m: Machine, op: dma.CompletedToken) -> Token:
    return Token()

"""The dma dialect. Data moves at once, but is out of bounds until the program has waited."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np

from irtool.dialects import dma
from irtool.interp.dialects.memref import copy
from irtool.interp.dialects.tensor import reserve_result
from irtool.interp.faults import Undefined
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data
from irtool.interp.values.memory import Allocation, Buffer
from irtool.interp.values.numerics import Array
from irtool.ir.core import Operation


class Token:
    """Stands for one transfer."""

    is_under_way = False


def _too_early(what: str, start: Operation) -> Undefined:
    fault = Undefined(f"{what} before its transfer was waited for")
    fault.note("the transfer starts here", start.origin)
    return fault


class PendingTensor:
    """What a copy gives before its wait. It has a shape; any look at its elements is a fault."""

    def __init__(self, data: Data, start: Operation) -> None:
        self.shape = data.shape
        self.token = Token()
        self.on_arrival = data
        self._start = start

    def __getattr__(self, name: object) -> NoReturn:
        raise _too_early("reads a tensor", self._start)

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


class _Claim(NamedTuple):
    """A transfer's hold on some memory."""

    buffer: Buffer
    is_written: bool
    start: Operation


class _Claims:
    """The claims on one allocation, oldest first. It hears of each access to that."""

    def __init__(self) -> None:
        self.held: deque[_Claim] = deque()

    def __call__(self, buffer: Buffer, indices: Sequence[Array] | None, writes: bool) -> None:
        for claim in self.held:
            if (writes or claim.is_written) and _touches(buffer, indices, claim.buffer):
                what = "a buffer" if claim.is_written else "a source buffer"
                raise _too_early(f"{'writes' if writes else 'reads'} {what}", claim.start)


def _touches(buffer: Buffer, indices: Sequence[Array] | None, other: Buffer) -> bool:
    if not buffer.overlaps(other):
        return False
    places = () if indices is None else np.unique(buffer.position(indices))
    return indices is None or any(buffer.view((), (), int(at)).overlaps(other) for at in places)


class _Engine:
    """Transfers end in the order in which they start."""

    def __init__(self) -> None:
        self._queue: deque[tuple[Token, list[Allocation]]] = deque()

    def start(self, *claims: _Claim) -> Token:
        token = Token()
        token.is_under_way = True
        for claim in claims:
            allocation = claim.buffer.allocation
            if not isinstance(allocation.watcher, _Claims):
                allocation.watcher = _Claims()
            allocation.watcher.held.append(claim)
        self._queue.append((token, [claim.buffer.allocation for claim in claims]))
        return token

    def wait(self, token: Token) -> None:
        while token.is_under_way:
            oldest, allocations = self._queue.popleft()
            oldest.is_under_way = False
            for allocation in allocations:
                assert isinstance(allocation.watcher, _Claims)
                claim = allocation.watcher.held.popleft()
                if allocation.dead:
                    raise _too_early(f"finds that a buffer {allocation.dead}", claim.start)


def _engine(m: Machine) -> _Engine:
    engine: _Engine = m.state.setdefault(_Engine, _Engine())
    return engine


@semantics(dma.StartTransfer)
def _transfer(m: Machine, op: dma.StartTransfer) -> Token:
    source, dest = m[op.source], m[op.dest]
    copy(m, source, dest)
    if source.is_same_view(dest):
        return _engine(m).start()
    return _engine(m).start(_Claim(source, False, op), _Claim(dest, True, op))


@semantics(dma.StartZeroMemTransfer)
def _zero(m: Machine, op: dma.StartZeroMemTransfer) -> Token:
    dest = m[op.dest]
    m.reserve(dest.shape, dest.dtype)
    dest.write(Data(np.zeros((), dest.dtype)))
    return _engine(m).start(_Claim(dest, True, op))


@semantics(dma.WaitForTransfer)
def _wait(m: Machine, op: dma.WaitForTransfer) -> None:
    token = m[op.token]
    if not isinstance(token, Token):
        raise Undefined("waits for a token that is poison")
    _engine(m).wait(token)


@semantics(dma.CompletedToken)
def _completed(m: Machine, op: dma.CompletedToken) -> Token:
    return Token()

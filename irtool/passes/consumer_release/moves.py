"""The places to which an early release can move without a deadlock, the nearest first."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from irtool.dialects import scf, ttng
from irtool.dialects.ttg.protocol import (
    Access,
    Queue,
    Retires,
)
from irtool.ir.core import Operation
from irtool.ir.effects import is_effect_free
from irtool.ir.unknown import UnknownOp
from irtool.passes.consumer_release.analysis.deadlocks import Deadlocks
from irtool.passes.consumer_release.analysis.releases import Releases
from irtool.rewrite import Declined


class Move(NamedTuple):
    unit: Operation
    """A release, or a branch around it."""
    anchor: Operation
    """The op that it is to follow."""


class Search:
    """The IR must stand as `releases` saw it whenever the search advances."""

    def __init__(self, releases: Releases, deadlocks: Deadlocks, release: Operation) -> None:
        self.release = release
        self._releases = releases
        self._deadlocks = deadlocks
        self._races = releases.early[release].races
        self._obstacle: Declined | None = None
        self._moves = self._all_moves()
        self.advance()

    def advance(self) -> None:
        self.move = next(self._moves, None)

    def refusal(self) -> Declined:
        """Why the release stays, once no move is left."""
        race = self._races[-1]
        if race.is_in_flight or race.read.queue is not None:
            reason = "the read is asynchronous, and no later wait in this block finishes it"
        else:
            reason = "the slot is read outside its block, or in a later iteration"
        return self._obstacle or Declined(reason, race.read.op)

    def _all_moves(self) -> Iterator[Move]:
        if isinstance(self.release, Access):
            self._obstacle = Declined(
                "the release is built into this op, so it cannot move by itself"
            )
            return
        for unit in self._units():
            passed = unit
            for anchor in self._anchors(unit):
                if obstacle := self._obstacle_between(unit, passed, anchor):
                    self._obstacle = self._obstacle or obstacle
                    break
                yield Move(unit, anchor)
                passed = anchor

    def _units(self) -> Iterator[Operation]:
        """The release, and then each `scf.if` around it that does nothing but early releases."""
        yield self.release
        for around in self.release.ancestors():
            if not isinstance(around, scf.If) or around.results:
                return
            if not all(op in self._releases.early or _is_idle(op) for op in around.walk()):
                return
            yield around

    def _anchors(self, unit: Operation) -> Iterator[Operation]:
        """The last op after `unit` that holds a reader, and the later ones that may end a read."""
        position = self._releases.kernel.position
        reads = [race.read for race in self._races]
        holders = (op for read in reads for op in (read.op, *read.op.ancestors()))
        beside = (op for op in holders if op.parent is unit.parent)
        last = max([unit, *beside], key=position.__getitem__)
        if last is not unit and not _may_end_its_block(last):
            yield last
        queues = {read.queue for read in reads if read.queue}
        op = last.next
        while queues and op is not None and not _may_end_its_block(op):
            if any(_may_retire(inner, queues) for inner in op.walk()):
                yield op
            op = op.next

    def _obstacle_between(
        self, unit: Operation, passed: Operation, anchor: Operation
    ) -> Declined | None:
        """What keeps `unit` from passing the ops after `passed`, up to and with `anchor`."""
        early = self._releases.early
        moved = [op for op in unit.walk() if op in early]
        while passed is not anchor and passed.next is not None:
            passed = passed.next
            for op in passed.walk():
                if any(self._deadlocks.may_arise(early[r].link, r, op) for r in moved):
                    return Declined(f"moving it past '{op.name}' could deadlock", op)
        return None


def _is_idle(op: Operation) -> bool:
    return isinstance(op, scf.If) or is_effect_free(op)


def _may_end_its_block(op: Operation) -> bool:
    return op.next is None and (op.is_terminator or isinstance(op, UnknownOp))


def _may_retire(op: Operation, queues: Collection[Queue]) -> bool:
    if isinstance(op, ttng.WaitBarrier):
        return "mma" in queues
    if isinstance(op, Access):
        # An MMA may signal a barrier that follows the reader too.
        return op.queue in queues and (op.queue == "mma" or not op.is_async)
    return isinstance(op, Retires) and op.queue in queues

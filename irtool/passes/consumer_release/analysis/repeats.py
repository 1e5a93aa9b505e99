"""Waits that ask again for the same slot and phase. Those return at once, and win nothing back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from irtool.dialects import arith
from irtool.dialects.ttg.protocol import (
    Signal,
)
from irtool.ir.core import Operation, Value
from irtool.ir.interfaces import LoopLike
from irtool.ir.traits import constant_int
from irtool.passes.consumer_release.analysis.ops import (
    slot_of,
)
from irtool.passes.consumer_release.analysis.steps import Kernel, Step

_CASTS = (arith.ExtSI, arith.ExtUI, arith.TruncI)

Request = tuple[Value | int, ...]


class Repeats:
    def __init__(self, kernel: Kernel, waits: Sequence[Step]) -> None:
        self._kernel = kernel
        self.requests = {wait: self._request(wait) for wait in waits}
        """What each wait asks for."""
        self.renewed_by: dict[Operation, set[Request]] = defaultdict(set)
        """For the end of a loop's body, the requests that mean something else from then on."""
        for request in self.requests.values():
            for value in request:
                if isinstance(value, Value) and (end := _end_of_iteration(value)):
                    self.renewed_by[end].add(request)

    def _request(self, wait: Step) -> Request:
        view = wait.value.producer
        slot = view.operands[:2] if view and slot_of(view) else [wait.value]
        assert isinstance(wait.op, Signal)
        slot_and_phase = filter(None, map(wait.op.given, ("slot", "phase")))
        return tuple(map(self._plain, (*slot, *slot_and_phase)))

    def _plain(self, value: Value) -> Value | int:
        while isinstance(value.producer, _CASTS):
            value = value.producer.operands[0]
        number = constant_int(value)
        return self._kernel.flow.first_twin(value) if number is None else abs(number)


def _end_of_iteration(value: Value) -> Operation | None:
    """The last op of the innermost loop that computes `value` anew."""
    owner = value.block.parent_op if value.block else None
    around = (owner, *owner.ancestors()) if owner else ()
    loop = next((op for op in around if isinstance(op, LoopLike)), None)
    return loop.regions[-1].entry.last if loop else None

"""Barriers in shared memory. A phase ends when all its arrivals and all its bytes have come."""

from __future__ import annotations

from irtool.dialects.ttg.eras import since_3_2
from irtool.dialects.ttg.memory import INT32
from irtool.dialects.ttg.protocol import Action, Destroys, Participant, Queue, Signal
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.definition import SEGMENTS
from irtool.ir.fields import Attr, Flag, Operand, Operands, OptionalAttr, OptionalOperand
from irtool.ir.kinds import BOOL, I32_ARRAY
from irtool.ir.types import I1, I32
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_BARE = since_3_2(barrier="!tt.memdesc")
_TYPE = "attr-dict `:` type($barrier)"


class OnBarrier(Participant):
    barrier = Operand(ANY_TYPE)


@_BARE
class InitBarrier(OnBarrier, name="ttng.init_barrier"):
    """Makes `barrier` one whose phases each take `count` arrivals."""

    count = Attr(INT32)

    syntax = f"$barrier `,` $count {_TYPE}"


@_BARE
class InvalBarrier(OnBarrier, Destroys, name="ttng.inval_barrier"):
    """Makes a barrier plain memory again."""

    syntax = f"$barrier {_TYPE}"


@_BARE
class BarrierExpect(OnBarrier, name="ttng.barrier_expect"):
    """Arrives once, and makes the phase also wait for `size` more bytes of TMA copies."""

    pred = Operand(I1)
    size = Attr(INT32)

    syntax = "$barrier `,` $size attr-dict `,` $pred `:` type($barrier)"


@_BARE
class WaitBarrier(OnBarrier, Signal, name="ttng.wait_barrier"):
    """Blocks while the parity of the barrier's current phase is `phase`."""

    phase = Operand(I32)
    pred = OptionalOperand(I1)
    deps = Operands(ANY_TYPE)

    action = Action.BARRIER_WAIT
    syntax = f"$barrier `,` $phase (`,` $pred^)? (`deps` $deps^)? {_TYPE} (`,` type($deps)^)?"


class ArriveBarrier(OnBarrier, Signal, name="ttng.arrive_barrier"):
    """Arrives `count` times."""

    pred = OptionalOperand(I1)
    count = Attr(INT32)

    action = Action.ARRIVE
    syntax = f"$barrier `,` $count (`,` $pred^)? {_TYPE}"

    @property
    def arrivals(self) -> int:
        return self.count


@since_3_2()
class MbarrierArrive(OnBarrier, Signal, name="ttng.mbarrier_arrive"):
    """Each thread arrives once; with `trackAsyncOp`, when the copies before it have ended."""

    pred = OptionalOperand(ANY_TYPE)
    remote_program = OptionalOperand(ANY_TYPE)
    tracks_copies = OptionalAttr(BOOL, key="trackAsyncOp")
    size = OptionalAttr(INT32, key="txCount")

    action = Action.ARRIVE
    syntax = "$barrier (`,` $pred^)? (`,` $remote_program^)? `` custom<attrs>() `:` type(operands)"

    @classmethod
    def parse_attrs(cls, p: OpParser, state: OperationState) -> None:
        """Only `operandSegmentSizes` tells which operand a second one is, so Triton spells it."""
        state.add_attrs(p.attr_dict())
        if state.attrs.get(SEGMENTS) is I32_ARRAY.encode([1, 0, 1]):
            state.operands["remote_program"] = state.operands.pop("pred", ())

    def print_attrs(self, p: OpPrinter) -> str:
        return p.dictionary(dict(sorted(self.attrs.items())))


class AsyncCopyMbarrierArrive(OnBarrier, Signal, name="ttng.async_copy_mbarrier_arrive"):
    """Holds the phase up until the copies before it end. With `noIncrement`, threads arrive too."""

    no_increment = Flag(key="noIncrement")

    action = Action.COMMIT
    syntax = f"$barrier {_TYPE}"

    @property
    def follows(self) -> Queue:
        return "copy"


@since_3_2()
class FenceAsyncShared(Participant, name="ttng.fence_async_shared"):
    """Makes earlier writes to shared memory visible to TMA copies and dots."""

    spans_cluster = OptionalAttr(BOOL, key="bCluster")

    syntax = "attr-dict"

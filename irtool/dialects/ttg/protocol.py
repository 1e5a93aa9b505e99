"""The parts that an op can play when the tasks of a Triton kernel hand buffers to each other."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, ClassVar, Literal

from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation, Value
from irtool.ir.effects import ComputesEffects, Effect
from irtool.ir.fields import Operand
from irtool.ir.interfaces import RegionBranch
from irtool.ir.traits import Pure

Queue = Literal["copy", "dot", "store", "mma"]
"""The asynchronous ops of one queue end in the order in which they began."""


class Action(Enum):
    ACQUIRE = auto()
    COMMIT = auto()
    WAIT = auto()
    RELEASE = auto()
    BARRIER_WAIT = auto()
    """An acquire or a wait: only the ops around it tell which."""
    ARRIVE = auto()
    """A commit or a release, likewise."""
    READ = auto()
    WRITE = auto()
    UNKNOWN = auto()


class Participant(Operation):
    """Does nothing with a buffer, a barrier or a token but what its other bases say."""

    def given(self, field: str) -> Value | None:
        """The operand of that name, if the op has one."""
        found: Any = self.definition.fields.get(field)
        return next(iter(found.values(self)), None) if found else None


class Allocates(Participant):
    """Its first result is a new buffer, token or aref."""


class Destroys(Participant):
    """Ends the life of its operand."""


class View(Participant, Pure):
    """Its result is a part of `source`, or all of it in another arrangement."""

    source = Operand(ANY_TYPE)

    @property
    def slot(self) -> Value | None:
        """The index that it takes in the first dimension."""
        return None


class Access(Participant, ComputesEffects):
    """Reads and writes buffers as the `effects` of its fields say, unless its `pred` is false."""

    queue: ClassVar[Queue | None] = None

    @property
    def is_async(self) -> bool:
        """Whether it goes on until a wait for its `queue`, or for one of its `signals`."""
        return self.queue is not None

    @property
    def signals(self) -> Sequence[tuple[Value, Value | None]]:
        """The barriers that hear of its end, each with the condition on which it does."""
        return ()

    @property
    def accesses(self) -> list[Effect]:
        fields = self.definition.effect_fields
        return [Effect(kind, v) for f in fields for v in f.values(self) for kind in f.effects]

    def own_effects(self) -> Sequence[Effect] | None:
        # Waits count the ops of a queue, so none may go. And any two views may overlap.
        if self.queue or self.signals:
            return None
        return [Effect(kind, None) for kind, _ in self.accesses]


class Retires(Participant):
    """Waits for the ops of `queue`, and hands operand i on as result i."""

    queue: ClassVar[Queue]

    @property
    def left_pending(self) -> int | None:
        """How many of the latest may go on. With None, it waits for the op that made its token."""
        return None


class Signal(Participant):
    """Waits for, or signals, its first operand. It may have a `slot`, a `phase` and a `pred`."""

    action: ClassVar[Action]

    @property
    def follows(self) -> Queue | None:
        """It takes effect only when the earlier ops of this queue have ended."""
        return None

    @property
    def arrivals(self) -> int | None:
        """What it adds to the count of a barrier, where the op says."""
        return None


class Rendezvous(Participant):
    """Blocks until all the threads of its task, or outside any task of its program, have come."""


class TaskId(Participant):
    """Its result differs between the tasks, which all run the code after it."""


class RunsTasks(Participant, RegionBranch):
    """Runs each of its regions once, side by side, and ends when all have."""

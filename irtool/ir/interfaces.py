"""Views that ops of different dialects share, so that a pass handles them all alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from irtool.ir.affine import AffineMap
from irtool.ir.core import Operation, Region, Value


class CallLike(Operation):
    """Runs a function."""


class LoopLike(Operation):
    """Runs its regions repeatedly. Its carried values correspond by position."""

    @property
    def loop_regions(self) -> Sequence[Region]:
        return self.regions

    @property
    def induction_vars(self) -> Sequence[Value]:
        return ()

    @property
    def initial_values(self) -> Sequence[Value]:
        """What the carried values are before the first iteration."""
        return ()

    @property
    def iter_args(self) -> Sequence[Value]:
        """The block arguments that hold the carried values during an iteration."""
        return ()

    @property
    def yielded_values(self) -> Sequence[Value]:
        """What one iteration hands to the next; nothing where iterations are independent."""
        return ()


class CountingLoop(LoopLike):
    """Its one block takes a counter and then the carried values, and yields their next ones."""

    @property
    def induction_vars(self) -> Sequence[Value]:
        return self.regions[0].entry.args[:1]

    @property
    def iter_args(self) -> Sequence[Value]:
        return self.regions[0].entry.args[1:]

    @property
    def yielded_values(self) -> Sequence[Value]:
        return self.regions[0].entry.terminator.operands


class ParallelUpdate(Operation):
    """Writes one thread's part of a tensor that the threads of a parallel loop share."""

    @property
    def destination(self) -> Value:
        raise NotImplementedError


class DestinationStyle(Operation):
    """Updates its `inits`: a memref in place, a tensor as the result at the same position."""

    @property
    def inits(self) -> Sequence[Value]:
        raise NotImplementedError


class LoopNest(DestinationStyle):
    """Runs its one block at each point of some loops, on one element of each operand."""

    slides_windows: ClassVar[bool] = False
    """It is a convolution or a pooling."""

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        """For each operand, the map from the loops to its dimensions."""
        raise NotImplementedError


class ViewLike(Operation):
    """Its memref results share the memory of an operand."""

    def viewed(self, result: Value) -> Value:
        """The memref that `result` is a view of."""
        return self.operands[0]

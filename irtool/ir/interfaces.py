"""Views that ops of different dialects share, so that a pass handles them all alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import ClassVar, Literal, NamedTuple

from irtool.ir.affine import AffineMap
from irtool.ir.core import Operation, Region, Value
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import Type


class CallLike(Operation):
    """Runs a function on `call_arguments`, and has what that returns as its results."""

    @property
    def callee_name(self) -> str | None:
        """The symbol that it calls. With None, the call is neither followed nor inlined."""
        return None

    @property
    def call_arguments(self) -> Sequence[Value]:
        return self.operands

    @property
    def inlining_obstacle(self) -> str | None:
        """None, or why the call must stay, as words that follow "the call"."""
        return None


class InlinableFunction(FunctionLike):
    """A copy of its body can stand for a call. It ends in `ReturnLike` ops, and may hold `cf`."""

    @property
    def inlining_obstacle(self) -> str | None:
        """None, or why its calls must stay, as words that follow its name."""
        return None


Runs = Literal["once", "one of", "repeatedly", "concurrently"]
AT_MOST_ONCE = ("once", "one of")


class ReturnLike(Operation):
    """A terminator that ends a run of its region, and hands values to the op around it."""

    @property
    def handed_on(self) -> Sequence[Value]:
        """Its last operands, by default all. Those before them, such as a condition, only steer."""
        return self.operands


class RegionBranch(Operation):
    """Is control flow: it runs its regions, and hands values into and out of them unchanged.

    `runs` says how its regions run: "once", "one of", "repeatedly" or "concurrently".
    """

    runs: ClassVar[Runs] = "concurrently"
    """How the regions run each time that the op does.

    "once": its only region runs exactly once. "one of": at most one region runs, once.
    "repeatedly": they run any number of times, and each run ends before the next one starts.
    "concurrently": runs may also overlap, or come in any order. This promises the least.
    """

    @property
    def is_transparent(self) -> bool:
        """Whether it runs "once" and means nothing more, so that its blocks may replace it."""
        return False

    def entry_operands(self, region: Region) -> Sequence[Value]:
        """The operands that become the arguments of `region`."""
        return ()

    @property
    def exits(self) -> list[ReturnLike]:
        """The terminators that end a run of a region. An unknown one is not among them."""
        ends = (block.last for region in self.regions for block in region.blocks)
        return [end for end in ends if isinstance(end, ReturnLike)]

    def flows(self) -> Iterator[tuple[Value, Value]]:
        """Each pair of a value and a region argument or result that may be a copy of it.

        An argument or result that is in no pair is computed by the op, as a counter is.
        """
        for region in self.regions:
            if region.blocks:
                yield from zip(self.entry_operands(region), region.entry.args, strict=False)
        for end in self.exits:
            yield from zip(end.handed_on, self.results, strict=False)


def runs_of(op: Operation | None) -> Runs:
    """How the regions of any op may run."""
    return op.runs if isinstance(op, RegionBranch) else "concurrently"


def runs_at_most_once(op: Operation | None) -> bool:
    """Whether each run of `op` enters at most one of its regions, once."""
    return runs_of(op) in AT_MOST_ONCE


class AffineBound(NamedTuple):
    """The results of `map` on `operands`: the greatest for a lower bound, else the least."""

    map: AffineMap
    operands: Sequence[Value]


Bound = int | Value | AffineBound


class CounterBounds(NamedTuple):
    """A counter starts at `lower`, and grows by `step` while it is below `upper`.

    A step that is not positive is undefined. With `unsigned`, all three are read as unsigned.

    Each bound is a number or a value.
    """

    lower: Bound
    upper: Bound
    step: int | Value
    unsigned: bool = False


class LoopLike(RegionBranch):
    """Runs its regions any number of times, and counts with its `induction_vars`.

    Its carried values correspond by position.
    """

    @property
    def loop_regions(self) -> Sequence[Region]:
        return self.regions

    @property
    def induction_vars(self) -> Sequence[Value]:
        return ()

    @property
    def bounds(self) -> Sequence[CounterBounds]:
        """One entry for each of `induction_vars`, or none if the loop does not tell."""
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

    def flows(self) -> Iterator[tuple[Value, Value]]:
        yield from zip(self.initial_values, self.iter_args, strict=False)
        yield from zip(self.yielded_values, self.iter_args, strict=False)
        yield from zip(self.iter_args, self.results, strict=False)


class CountingLoop(LoopLike):
    """Its one block takes a counter and then the carried values, and yields their next ones.

    Its results are the last carried values, and its last operands are the initial ones.

    It is shaped like `scf.for`, and need only give its `bounds`.
    """

    runs = "repeatedly"

    @property
    def initial_values(self) -> Sequence[Value]:
        return self.operands[len(self.operands) - len(self.results) :]

    @property
    def induction_vars(self) -> Sequence[Value]:
        return self.regions[0].entry.args[:1]

    @property
    def iter_args(self) -> Sequence[Value]:
        return self.regions[0].entry.args[1:]

    @property
    def yielded_values(self) -> Sequence[Value]:
        return self.regions[0].entry.terminator.operands


class InfersResultType(Operation):
    """Its one result has a type that follows from the operands, but not as `like` can say."""

    def result_type_for(self, operands: Sequence[Type]) -> Type | None:
        """None if these types do not tell. It is asked of an op that has only its attributes."""
        raise NotImplementedError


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
    """A structured op such as `linalg.generic`, which updates its `inits`.

    It runs its one block at each point of some loops, on one element of each operand.
    """

    slides_windows: ClassVar[bool] = False
    """It is a convolution or a pooling."""

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        """For each operand, the map from the loops to its dimensions."""
        raise NotImplementedError

    @property
    def iterator_types(self) -> Sequence[str]:
        """For each loop, "parallel", or "reduction" if its iterations update the same elements."""
        raise NotImplementedError

    @property
    def has_reduction(self) -> bool:
        return "reduction" in self.iterator_types


class ViewLike(Operation):
    """Its memref results share the memory of an operand."""

    def viewed(self, result: Value) -> Value:
        """The memref that `result` is a view of. By default it is the first operand."""
        return self.operands[0]

"""What the encodings of two versions of a function share.

The original comes first, and adds *assumptions*: what must hold for it to be defined. The new
version then adds *obligations*, which must follow from those. Neither has a quantifier. A variable
that is free in an obligation stands for every value, and an assumption is one of its own instances.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, Literal, NamedTuple

from irtool.ir.core import Operation
from irtool.ir.types import INDEX, AnyMemRef, RankedType, ShapedType, Type
from irtool.smt.logic.solver import Solver
from irtool.smt.logic.terms import BOOL, FALSE, INT, NoProof, OutOfBudget, Term, integer, symbol
from irtool.smt.values import SIZE_LIMIT, Point, Scalar, Tensor, unknown

_HUGE = 1 << 256
# What share of the budget one lemma may take.
_LEMMAS = 4
# This many ops may be encoded, and more with a budget above the default.
_STEPS, _BUDGET_PER_STEP = 20_000, 100


class Strategy(NamedTuple):
    numbers: Literal["indices", "all", "none"] = "indices"
    """Which unknown integers are whole numbers. The rest are bits."""
    unrolls: bool = False
    """Loops and reductions are unrolled, and not matched step for step."""
    bounds_points: bool = False
    """The variables of `any_point` stay below static sizes, so what a slice drops is not encoded.

    The price is that ops of different shapes get different variables, and so what the original
    assumes at a point of one shape does not help at a point of another.
    """


class Proof:
    def __init__(self, solver: Solver, strategy: Strategy) -> None:
        self.solver, self.strategy = solver, strategy
        self.assumptions: dict[Term, None] = {}
        self.obligations: list[Term] = []
        self.counterparts: dict[Hashable, list[Any]] = {}
        """The original's loops, reductions and opaque ops, for the new version to match."""
        self.licences: set[Hashable] = set()
        """The ops of the new version, each as its name with its fastmath flags."""
        self.promises: set[Hashable] = set()
        """What the original promises about its memory."""
        self.suspicions: list[Callable[[], Term]] = []
        """For each op that found no counterpart, when it may differ from the likeliest one.

        They serve only to find inputs, and are built once the proof has failed.
        """
        self.loads: list[tuple[Operation, Scalar | Tensor]] = []
        """What the original reads with ops that have no encoding."""
        self.bound: int | None = None
        """The most trips that were unrolled, if a loop or a reduction may take more."""
        self.has_loops = False
        self.was_cut_short = False
        """Whether a lemma ran out of budget."""
        self.depth = 0
        """How many bodies are being encoded, each for a point that is a variable."""
        self.steps, self.most_steps = 0, max(_STEPS, solver.budget // _BUDGET_PER_STEP)
        self._names = count()

    def fresh(self) -> Hashable:
        return next(self._names)

    def holds(self, claim: Term) -> bool:
        """Whether a lemma is seen to follow from the assumptions so far."""
        try:
            return self.solver.is_impossible([*self.assumptions, ~claim], _LEMMAS)
        except OutOfBudget:
            self.was_cut_short = True
            return False

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1

    def any_point(self, shape: Sequence[Term], role: str = "point") -> Point:
        """Variables for a point of `shape`. Use them `deeper`.

        Both versions get the same ones, so that the original's assumptions are about that point.
        """
        if any(size.high > _HUGE for size in shape):
            raise NoProof("a size has no bound")
        return tuple(
            symbol((role, self.depth, axis), INT, high=self._last_index(size))
            for axis, size in enumerate(shape)
        )

    def _last_index(self, size: Term) -> int:
        if size.known == 1 or (self.strategy.bounds_points and size.low == size.high > 0):
            return size.high - 1
        return SIZE_LIMIT if size.high < SIZE_LIMIT else _HUGE

    def any_scalar(
        self, name: Hashable, type: Type, point: Point = (), *, may_be_poison: bool = True
    ) -> Scalar:
        numbers = self.strategy.numbers
        term = unknown(name, type, numbers == "all" or (numbers, type) == ("indices", INDEX), point)
        return Scalar(term, symbol((name, "poison"), BOOL, *point) if may_be_poison else FALSE)

    def any_tensor(
        self, shape: Sequence[Term], element: Type, *, may_be_poison: bool = True
    ) -> Tensor:
        name = self.fresh()

        def at(point: Point) -> Scalar:
            axes = tuple(at for at, size in zip(point, shape, strict=True) if size.known != 1)
            return self.any_scalar(name, element, axes, may_be_poison=may_be_poison)

        return Tensor(shape, at)

    def any_shape(self, type: RankedType, limit: int = _HUGE) -> Point:
        return tuple(
            symbol(self.fresh(), INT, high=limit - 1) if size is None else integer(size)
            for size in type.shape
        )

    def any_value(self, type: Type) -> Scalar | Tensor:
        if isinstance(type, AnyMemRef):
            raise NoProof("a memref may be any of several")
        if not isinstance(type, ShapedType):
            return self.any_scalar(self.fresh(), type)
        return self.any_tensor(self.any_shape(ranked(type)), type.element)


def ranked(type: Type) -> RankedType:
    if not isinstance(type, RankedType) or getattr(type, "scalable", None):
        raise NoProof(f"the type {type} has no encoding")
    return type

"""What is known at one point of one path: the value of each counter, the slot of each memdesc."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from itertools import count

from irtool.analysis.integers.linear import Atom, Form, Linear
from irtool.dialects import arith, nvws, tt, ttg
from irtool.dialects.ttg.protocol import (
    TaskId,
)
from irtool.ir.core import Operation, Value
from irtool.ir.traits import constant_int
from irtool.passes.consumer_release.analysis import counters
from irtool.passes.consumer_release.analysis.counters import between
from irtool.passes.consumer_release.analysis.ops import (
    is_opaque,
    is_view,
    leading_dimensions,
    slot_of,
)
from irtool.passes.consumer_release.analysis.slices import Slice, handed_to, is_integer_op
from irtool.passes.consumer_release.analysis.steps import Kernel, Step

WHOLE, SOMEWHERE = -1, -2
"""In place of a slot: all of a buffer, and a part of it that is not known."""

Places = frozenset[tuple[Value, int]]
"""The roots and slots that a memdesc may be."""
Held = Form | Places
Key = Value | Operation
"""A loop stands for the number of iterations that it has done."""


class Facts:
    """What the values of a slice are at one point of one path. Questions may raise `Split`."""

    def __init__(self, kernel: Kernel, held: dict[Key, Held]) -> None:
        self._kernel = kernel
        self.held = held

    def binding(self, pairs: Iterable[tuple[Key, Held]]) -> Facts:
        return Facts(self._kernel, {**self.held, **dict(pairs)})

    def substitute(self, unknown: Atom, case: Form) -> Facts:
        return self.binding(
            (key, held + (case - Linear({unknown: 1})) * held.terms[unknown])
            for key, held in self.held.items()
            if isinstance(held, Linear) and unknown in held.terms
        )

    def get(self, value: Value) -> Held:
        if (number := constant_int(value)) is not None:
            return number
        return self.held.get(self._kernel.flow.first_twin(value), frozenset())

    def number(self, value: Value) -> Form:
        held = self.get(value)
        if isinstance(held, Form):
            return held
        # Asked again after a split, the same value must be the same unknown.
        fresh = self.held[self._kernel.flow.first_twin(value)] = between()
        return fresh

    def places(self, value: Value) -> Places:
        held = self.get(value)
        return frozenset() if isinstance(held, Form) else held

    def slots(self, step: Step) -> list[int]:
        """The slots that `step` may act on; none if a predicate is false."""
        if not all(counters.is_true(self.number(value)) for value in step.predicates):
            return []
        slots = [slot for root, slot in self.places(step.value) if root is step.root]
        depth = self._kernel.flow.depth(step.root)
        if slots and step.slot is not None:
            return [counters.remainder(self.number(step.slot), depth)]
        return [slot if slot >= 0 else 0 if depth == 1 else SOMEWHERE for slot in slots]

    def result(self, op: Operation, result: Value, slice: Slice) -> Held:
        if result in slice.roots:
            return frozenset([(result, WHOLE)])
        if isinstance(op, arith.Select):
            is_first = counters.is_true(self.number(op.condition))
            return self.passed(op.true_value if is_first else op.false_value)
        if is_integer_op(op):
            return counters.compute(op, [*map(self.number, op.operands)], slice.period)
        if isinstance(op, TaskId | tt.GetProgramId):
            return between(0)
        if is_opaque(op):
            return self.aliases(op)
        sources = self._kernel.flow.sources.get(result, ())
        places = frozenset(place for source in sources for place in self.places(source))
        if isinstance(op, nvws.ArefGetEnter):
            return frozenset((root, self._unused_slot(root)) for root, _ in places)
        if is_view(op):
            return frozenset((root, self._viewed(op, root, slot)) for root, slot in places)
        return places

    def _viewed(self, view: Operation, root: Value, slot: int) -> int:
        depth = self._kernel.flow.depth(root)
        if slot != WHOLE or depth == 1:
            return slot
        if index := slot_of(view):
            return counters.remainder(self.number(index), depth)
        transposes = isinstance(view, ttg.MemDescTrans | tt.Trans)
        keeps_slots = not transposes and set(leading_dimensions(view)) == {depth}
        return WHOLE if keeps_slots else SOMEWHERE

    def _unused_slot(self, aref: Value) -> int:
        """An aref's slots are told apart by the enter that gave them, so any free number serves."""
        sets = [held for held in self.held.values() if not isinstance(held, Form)]
        return next(slot for slot in count() if not any((aref, slot) in each for each in sets))

    def aliases(self, op: Operation) -> Places:
        """What an unknown op may make of the memdescs that it is given."""
        places = [place for value in handed_to(op) for place in self.places(value)]
        return frozenset((root, slot if slot >= 0 else SOMEWHERE) for root, slot in places)

    def passed(self, value: Value) -> Held:
        return self.get(value) if self._kernel.flow.roots(value) else self.number(value)


def identity_of(held: dict[Key, Held]) -> Hashable:
    """Equal for states that differ only in the names of their unknowns."""
    names: dict[Atom, int] = {}
    parts: list[tuple[Key, Hashable]] = []
    for key in sorted(held, key=id):
        value: Hashable = held[key]
        if isinstance(value, Linear):
            named = [
                (names.setdefault(u, len(names)), u.interval, k) for u, k in value.terms.items()
            ]
            value = (value.constant, frozenset(named))
        parts.append((key, value))
    return tuple(parts)


def operands_of(steps: Iterable[Step]) -> dict[Operation, list[Value]]:
    """What `Facts.slots` needs to know for each of `steps`."""
    uses: dict[Operation, list[Value]] = {}
    for step in steps:
        uses.setdefault(step.op, []).extend(filter(None, (step.value, step.slot, *step.predicates)))
    return uses

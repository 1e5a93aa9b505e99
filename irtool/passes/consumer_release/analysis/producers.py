"""What only the producer's side can tell of a link: how its slots are numbered, and who starts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from irtool.dialects import ttng
from irtool.dialects.ttg.protocol import (
    Action,
)
from irtool.ir.core import Operation, Value
from irtool.passes.consumer_release.analysis.counters import is_true
from irtool.passes.consumer_release.analysis.facts import SOMEWHERE, Facts, operands_of
from irtool.passes.consumer_release.analysis.links import Link
from irtool.passes.consumer_release.analysis.paths import Paths, Unchecked
from irtool.passes.consumer_release.analysis.steps import (
    ACQUIRES,
    COMMITS,
    EVERYONE,
    Kernel,
    Step,
)

Numbering = dict[tuple[Value, int], int]
"""For a slot of the buffer or of `full`, the slot of `empty` that goes with it."""
_Ages = frozenset[tuple[int, int]]
"""Slots, each with how many acquires ago it may have been taken."""


def numbering_of(kernel: Kernel, link: Link, writes: Sequence[Step]) -> Numbering:
    roots = [link.buffer, link.empty, *([link.full] if link.full else [])]
    depths = {kernel.flow.depth(root) for root in roots}
    if len(depths) == 1:
        return {(root, slot): slot for root in roots for slot in range(max(depths))}
    steps = [*kernel.steps_on(link.empty, ACQUIRES), *writes]
    if link.full is not None:
        steps += kernel.steps_on(link.full, COMMITS)
    by_op: dict[Operation, list[Step]] = defaultdict(list)
    for step in steps:
        by_op[step.op].append(step)
    partners: dict[tuple[Value, int], set[int]] = defaultdict(set)

    def pair_up(op: Operation, facts: Facts, acquired: frozenset[int]) -> frozenset[int]:
        for step, slots in [(step, facts.slots(step)) for step in by_op[op]]:
            if step.action in ACQUIRES:
                acquired = frozenset(slots) or acquired
            for slot in slots:
                partners[step.root, slot] |= acquired
        return acquired

    Paths(kernel, operands_of(steps), roots, pair_up).follow(())
    for (_, slot), acquired in partners.items():
        if len(acquired) > 1 or SOMEWHERE in (slot, *acquired):
            reason = "the slots that the producer acquires do not match the slots that it writes"
            raise Unchecked(reason, writes[0].op)
    return {place: min(acquired) for place, acquired in partners.items() if acquired}


def starts_with_consumer(kernel: Kernel, link: Link) -> bool:
    """Whether the producer's first acquire waits for the consumer, as one for phase 0 does."""
    arrives = kernel.steps_on(link.empty, [Action.ARRIVE])
    if link.consumer != EVERYONE and any(step.task == EVERYONE for step in arrives):
        return False
    acquires = {s.op: s for s in kernel.steps_on(link.empty, [Action.BARRIER_WAIT])}
    phases: dict[Operation, Value] = {
        op: op.phase for op in acquires if isinstance(op, ttng.WaitBarrier)
    }
    first_phases: set[bool] = set()

    def note_phase(op: Operation, facts: Facts, is_first: frozenset[bool]) -> frozenset[bool]:
        if not (is_first and facts.slots(acquires[op])):
            return is_first
        first_phases.add(is_true(facts.number(phases[op])))
        return frozenset()

    uses = operands_of([acquires[op] for op in phases])
    for op, phase in phases.items():
        uses[op].append(phase)
    Paths(kernel, uses, [link.empty], note_phase).follow([True])
    return first_phases == {False}


def lead_of(kernel: Kernel, link: Link) -> int:
    """How many acquires the producer is sure to get through before it needs a release."""
    acquires = {step.op: step for step in kernel.steps_on(link.empty, ACQUIRES)}
    lead = kernel.flow.depth(link.empty)

    def count_turns(op: Operation, facts: Facts, ages: _Ages) -> _Ages:
        nonlocal lead
        slots = facts.slots(acquires[op])
        if not slots:
            return ages
        reused = (age for slot, age in ages if slot in slots or SOMEWHERE in (slot, *slots))
        lead = min([lead, *reused])
        older = ((slot, age + 1) for slot, age in ages if age + 1 < lead)
        return frozenset([*older, *((slot, 1) for slot in slots)])

    try:
        if starts_with_consumer(kernel, link):
            return 0
        if lead > 1:
            Paths(kernel, operands_of(acquires.values()), [link.empty], count_turns).follow(())
    except Unchecked:
        return 0
    return lead

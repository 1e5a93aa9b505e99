"""Whether a release can be put off until after an op that blocks.

Only the producer's acquire of the slot's next turn needs the release. So a wait is harmless if
the producer signals it before that acquire. Both sides count their turns alike, which lets the
n-th wait be paired with the n-th signal once the loops are unrolled.
"""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial

from irtool.dialects import nvws, scf
from irtool.dialects.ttg.protocol import (
    Action,
    Destroys,
    Participant,
    Rendezvous,
    RunsTasks,
)
from irtool.ir.core import Operation, Value
from irtool.ir.effects import own_effects
from irtool.ir.interfaces import LoopLike, ReturnLike
from irtool.ir.traits import constant_int
from irtool.passes.consumer_release.analysis.blind_spots import escapes_of
from irtool.passes.consumer_release.analysis.links import Link
from irtool.passes.consumer_release.analysis.ops import (
    is_opaque,
)
from irtool.passes.consumer_release.analysis.producers import lead_of
from irtool.passes.consumer_release.analysis.steps import (
    ACQUIRES,
    COMMITS,
    RELEASES,
    WAITS,
    Kernel,
    Step,
    Task,
)

_LONGEST_TRACE = 50_000
_BLOCKING_WORDS = ("wait", "barrier", "call", "inline_asm", "sync")
_PARTNERS = {
    Action.ACQUIRE: (Action.RELEASE,),
    Action.WAIT: (Action.COMMIT,),
    Action.BARRIER_WAIT: COMMITS,
}


class Deadlocks:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._pairings = cache(partial(_pairings, kernel))

    def may_arise(self, link: Link, release: Operation, op: Operation) -> bool:
        """Whether `op` could block for ever, or lose `release`, if that came after it."""
        kernel = self._kernel
        if not kernel.task_of(op).meets(link.consumer):
            return False
        if not isinstance(op, Participant):
            return _may_block(kernel, op)
        if isinstance(op, Destroys):
            return link.empty in kernel.flow.roots(op.operands[0])
        if isinstance(op, Rendezvous):
            return op.enclosing(RunsTasks) is None
        if isinstance(op, RunsTasks):
            return True
        for wait in (step for step in kernel.steps_by[op] if step.action in _PARTNERS):
            pairings = self._pairings(link, wait.root, wait.action)
            if pairings is None or any(each.overtakes(release, op) for each in pairings):
                return True
        return False


class _Pairing:
    """The runs of a consumer's ops, each with the place of its partner in the producer's trace."""

    def __init__(self) -> None:
        self.runs: dict[Operation, list[tuple[int, int]]] = defaultdict(list)

    def overtakes(self, release: Operation, wait: Operation) -> bool:
        """Whether some run of `wait` is signalled only after the acquire that needs `release`."""
        releases = self.runs[release]
        return any(
            (earlier := bisect(releases, (time, 0))) and signal > releases[earlier - 1][1]
            for time, signal in self.runs[wait]
        )


def _may_block(kernel: Kernel, unknown: Operation) -> bool:
    """Going by its effects, its name, a barrier or token that it is given, or its polling."""
    effects = own_effects(unknown)
    name = unknown.name.replace("async", "").replace("arrive_barrier", "")
    if effects is None and any(word in name for word in _BLOCKING_WORDS):
        return True
    polls = effects is None or {"read", "write"} <= {kind for kind, _ in effects}
    if polls and unknown.enclosing(scf.While) and not isinstance(unknown, ReturnLike):
        return True
    roots = (root for value in unknown.operands for root in kernel.flow.roots(value))
    is_signal = (kernel.steps_on(root, [*_PARTNERS]) and not _is_aref(root) for root in roots)
    return is_opaque(unknown) and any(is_signal)


def _is_aref(root: Value) -> bool:
    """An aref stands for its buffers too, so to be given one says nothing."""
    return any(isinstance(user, nvws.OnAref) for user in root.users)


def _pairings(kernel: Kernel, link: Link, root: Value, action: Action) -> list[_Pairing] | None:
    """For the waits on `root`, one for each trip count that is tried. None if they do not pair."""
    if any(escapes_of(kernel, link.empty)) or any(escapes_of(kernel, root)):
        return None
    is_barrier = link.empty in kernel.expected_arrivals
    acquires = kernel.steps_on(link.empty, ACQUIRES if is_barrier else [Action.ACQUIRE])
    signals = kernel.steps_on(root, _PARTNERS[action])
    producers = {step.task for step in acquires}
    signallers = {step.task for step in signals}
    if signals and signallers.isdisjoint(_dependents(kernel, producers, link.consumer)):
        return []
    if len(producers) != 1 or signallers != producers:
        return None
    own = [step for step in kernel.steps if step.task.meets(link.consumer)]
    releases = [step for step in own if step.root is link.empty and step.action in RELEASES]
    waits = [step for step in own if step.root is root and step.action is action]
    if any(map(_is_conditional, (*releases, *waits, *acquires, *signals))):
        return None
    lead = lead_of(kernel, link)
    pairings = []
    for trips in (1, 2, lead + 2):
        consumer = _unrolled(kernel, [*releases, *waits], trips)
        producer = _unrolled(kernel, [*acquires, *signals], trips)
        if consumer is None or producer is None:
            return None
        if (pairing := _pair(consumer, producer, root, action, lead)) is None:
            return None
        pairings.append(pairing)
    return pairings


def _pair(
    consumer: Sequence[Step], producer: Sequence[Step], root: Value, action: Action, lead: int
) -> _Pairing | None:
    is_wait = [step.action is action and step.root is root for step in consumer]
    is_signal = [step.root is root and step.action in _PARTNERS[action] for step in producer]
    signals = [place for place, found in enumerate(is_signal) if found]
    acquires = [place for place, found in enumerate(is_signal) if not found]
    if not any(is_wait) or len(acquires) != is_wait.count(False):
        return None
    signals_per_wait, spare = divmod(len(signals), sum(is_wait))
    if spare or not signals_per_wait:
        return None
    last_signals = iter(signals[signals_per_wait - 1 :: signals_per_wait])
    needing = iter(acquires[lead:])
    pairing = _Pairing()
    for time, (step, found) in enumerate(zip(consumer, is_wait, strict=True)):
        partner = next(last_signals if found else needing, len(producer))
        pairing.runs[step.op].append((time, partner))
    return pairing


def _dependents(kernel: Kernel, producers: set[Task], consumer: Task) -> set[Task]:
    """The tasks that may stall while the producers do."""
    signalled: dict[Task, set[Value]] = defaultdict(set)
    for step in kernel.steps:
        if step.action in (*COMMITS, Action.RELEASE):
            signalled[step.task].add(step.root)
    stalled, pending = set(producers), list(producers)
    while pending:
        for root in signalled[pending.pop()]:
            waiters = {step.task for step in kernel.steps_on(root, (*WAITS, Action.ACQUIRE))}
            pending += waiters - stalled - {consumer}
            stalled |= waiters - {consumer}
    return stalled


def _is_conditional(step: Step) -> bool:
    """Whether it may be skipped in an iteration of the loop around it."""
    if not all(map(constant_int, step.predicates)):
        return True
    around = list(step.op.ancestors())
    loops = [place for place, op in enumerate(around) if isinstance(op, LoopLike)]
    inside = around[: loops[-1]] if loops else []
    return any(isinstance(op, scf.If | scf.IndexSwitch) for op in inside)


def _unrolled(kernel: Kernel, steps: Sequence[Step], trips: int) -> list[Step] | None:
    """`steps` in the order they run if each loop makes that many trips; None if too many."""
    inside: dict[Operation, dict[Operation | Step, None]] = defaultdict(dict)
    for step in sorted(steps, key=lambda step: kernel.position[step.op]):
        loops = [op for op in step.op.ancestors() if isinstance(op, LoopLike)]
        nest: list[Operation | Step] = [step, *loops]
        for inner, outer in zip(nest, [*loops, kernel.op], strict=True):
            inside[outer][inner] = None
    trace: list[Step] = []
    pending: list[Operation | Step] = [*reversed(inside[kernel.op])]
    while pending:
        item = pending.pop()
        if isinstance(item, Step):
            trace.append(item)
        else:
            pending += [*reversed(inside[item])] * _trips(item, trips)
        if len(trace) + len(pending) > _LONGEST_TRACE:
            return None
    return trace


def _trips(loop: Operation, otherwise: int) -> int:
    bounds = [constant_int(bound) for bound in loop.operands[:3]]
    match bounds:
        case [int(low), int(high), int(step)] if isinstance(loop, scf.For) and step > 0:
            return max(0, min(-((low - high) // step), 32))
    return otherwise

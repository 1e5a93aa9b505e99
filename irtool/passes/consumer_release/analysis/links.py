"""Which buffer a token or a barrier guards. Neither names it, so the producer's ops must tell."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from irtool.dialects import ttng
from irtool.dialects.ttg.protocol import (
    Action,
)
from irtool.ir.core import Operation, Value
from irtool.ir.interfaces import LoopLike
from irtool.passes.consumer_release.analysis.steps import (
    ACQUIRES,
    COMMITS,
    EVERYONE,
    READS,
    WAITS,
    Kernel,
    Step,
    Task,
)


class Link(NamedTuple):
    """`consumer` waits on `full`, reads `buffer` and releases `empty`. An aref is all three."""

    consumer: Task
    buffer: Value
    empty: Value
    full: Value | None


class Guard(NamedTuple):
    """The producer acquires all of `links` before it writes, so holding one of them is enough."""

    links: tuple[Link, ...]
    """The likeliest first."""
    writes: list[Step]


class _Round(NamedTuple):
    """Some acquires in a row, and the writes up to the next acquire."""

    acquired: list[Value]
    writes: list[Step]


def guards_of(kernel: Kernel, consumer: Task, released: Sequence[Value]) -> list[Guard]:
    """For each buffer that `consumer` reads, which of the roots that it releases protect it."""
    own = [step for step in kernel.steps if step.task.meets(consumer)]
    read = {step.root for step in own if step.action in READS and is_by(step, consumer)}
    waited = dict.fromkeys(step.root for step in own if step.action in WAITS)
    found: dict[tuple[Link, ...], list[Step]] = defaultdict(list)
    for producer in _producers(kernel, consumer, released):
        steps = [
            step
            for step in kernel.steps
            if is_by(step, producer) or (step.task == EVERYONE and step.action in ACQUIRES)
        ]
        place = {step: number for number, step in enumerate(steps)}
        for acquired, writes in _rounds(steps, consumer, released, read):
            buffers = list(dict.fromkeys(write.root for write in writes))
            for write in writes:
                signalled = _signalled(steps, place[write], waited)
                full = next((root for root in waited if root in signalled), None)
                tokens = [
                    r for r in acquired if r in signalled and r not in kernel.expected_arrivals
                ]
                others = [root for root in acquired if root not in signalled]
                empties = tokens or _likeliest_first(others, buffers, write.root)
                if links := tuple(Link(consumer, write.root, empty, full) for empty in empties):
                    found[links].append(write)
    return [Guard(links, writes) for links, writes in found.items()]


def is_by(step: Step, task: Task) -> bool:
    """Leaves out what happens before and after the tasks, if those have regions."""
    return step.task.meets(task) and (step.task.region is None) == (task.region is None)


def _producers(kernel: Kernel, consumer: Task, released: Sequence[Value]) -> list[Task]:
    tasks = dict.fromkeys(s.task for root in released for s in kernel.steps_on(root, ACQUIRES))
    if consumer == EVERYONE:
        return list(tasks)
    writers = {step.task for step in kernel.steps if step.action in (Action.WRITE, Action.UNKNOWN)}
    if EVERYONE in tasks:  # A first acquire may stand before the tasks begin.
        tasks.update(dict.fromkeys(step.task for step in kernel.steps if step.task in writers))
    others = [task for task in tasks if not task.meets(consumer)]
    return others or [task for task in tasks if task == EVERYONE]


def _rounds(
    steps: Sequence[Step], consumer: Task, released: Sequence[Value], read: set[Value]
) -> Iterator[_Round]:
    rounds = [_Round([], [])]
    holds_token = False
    for step in steps:
        last = rounds[-1]
        if step.action in (*ACQUIRES, Action.WAIT, *COMMITS):
            holds_token = step.action is Action.ACQUIRE
        may_write = step.action is Action.UNKNOWN and (holds_token or not step.task.meets(consumer))
        if step.action in ACQUIRES and step.root in released:
            if last.writes:
                # With more acquires than buffers, some may be meant for a later write.
                has_spare = len(last.acquired) > len({write.root for write in last.writes})
                rounds.append(last := _Round(last.acquired[:] if has_spare else [], []))
            if step.root in last.acquired:
                last.acquired.remove(step.root)
            last.acquired.append(step.root)
        elif (step.action is Action.WRITE or may_write) and step.root in read:
            last.writes.append(step)
    first, last = rounds[0], rounds[-1]
    if (
        not first.acquired and not last.writes
    ):  # A loop that acquires at its end, for its next turn.
        looped = [write for write in first.writes if write.op.enclosing(LoopLike)]
        yield _Round(last.acquired, looped)
    yield from (each for each in rounds if each.acquired)


def _signalled(steps: Sequence[Step], write: int, waited: Collection[Value]) -> list[Value]:
    """The tokens or barriers by which the consumer learns that `steps[write]` is done."""
    later = steps[write + 1 :]
    if isinstance(mma := steps[write].op, ttng.AnyMma):
        # An accumulator stays with its producer while other MMAs announce their own results.
        without_others = [
            step for step in later if step.op is mma or not isinstance(step.op, ttng.AnyMma)
        ]
        return _first_signals(mma, without_others, waited) or _first_signals(mma, later, waited)
    return _first_signals(steps[write].op, later, waited)


def _first_signals(
    write: Operation, later: Sequence[Step], waited: Collection[Value]
) -> list[Value]:
    signals: list[Step] = []
    for step in later:
        if step.action in COMMITS and step.root in waited:
            signals.append(step)
        elif signals and step.op is not signals[-1].op:
            break
    own = [step for step in signals if step.op is write]
    return [step.root for step in own or signals]


def _likeliest_first(acquired: list[Value], buffers: Sequence[Value], buffer: Value) -> list[Value]:
    """Acquires and writes tend to come in the same order."""
    if len(acquired) < len(buffers):
        return acquired
    likeliest = acquired[buffers.index(buffer) - len(buffers)]
    return sorted(acquired, key=lambda root: root is not likeliest)

"""What could undo the check of a link, though its waits, reads and releases are in good order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irtool.dialects import nvws, ttng
from irtool.dialects.ttg.protocol import (
    Action,
)
from irtool.ir.core import Operation, Value
from irtool.passes.consumer_release.analysis.holding import Race
from irtool.passes.consumer_release.analysis.links import Link
from irtool.passes.consumer_release.analysis.ops import (
    attribute_numbers,
)
from irtool.passes.consumer_release.analysis.paths import Unchecked
from irtool.passes.consumer_release.analysis.steps import (
    ACQUIRES,
    EVERYONE,
    READS,
    Kernel,
    Step,
    Task,
)


def blind_spots(
    kernel: Kernel, releases: Sequence[Step], links: Sequence[Link]
) -> Iterator[Unchecked]:
    """`releases` are those of one token, barrier or aref by one task."""
    consumer, root = releases[0].task, releases[0].root
    buffers = dict.fromkeys(link.buffer for link in links if link.empty is root)
    if root in buffers:
        yield from _around_aref(kernel, releases)
    for step in escapes_of(kernel, root):
        yield Unchecked(
            f"it is not known what '{step.op.name}' does with its token or barrier", step.op
        )
    scheduled = [s.op for s in releases if any(map(_turn, (s.op, *s.op.ancestors())))]
    for buffer in buffers:
        covered = _tasks_in_step(kernel, buffer, root, links)
        for read in kernel.steps_on(buffer, READS):
            if read.task.meets(consumer):
                if any(_is_scheduled_before(release, read.op) for release in scheduled):
                    reason = "its 'loop.stage' and 'loop.cluster' schedule it before a reader"
                    yield Unchecked(reason, read.op)
            elif not any(task != EVERYONE and task.meets(read.task) for task in covered):
                yield Unchecked("another task reads its buffer, and never releases it", read.op)


def escapes_of(kernel: Kernel, root: Value) -> Iterator[Step]:
    """Where an unknown op is given the token, barrier or aref `root`."""
    for step in kernel.steps_on(root, [Action.UNKNOWN]):
        if not any(map(_is_buffer_of_aref, kernel.flow.chain(root, step.value))):
            yield step


def _is_buffer_of_aref(value: Value) -> bool:
    op = value.producer
    if isinstance(op, nvws.ArefGetEnter):
        return value is not op.results[-1] or len(op.results) == 1
    return isinstance(op, nvws.ArefBuffer)


def in_other_parts(
    kernel: Kernel, link: Link, races: Sequence[Race], writes: Sequence[Step]
) -> set[Race]:
    """Those of `races` that may mix up two channels that share one allocation."""

    def part(step: Step) -> list[int]:
        views = (value.producer for value in kernel.flow.chain(step.root, step.value))
        return [view.start for view in views if isinstance(view, ttng.TmemSubslice)]

    all_writes = kernel.steps_on(link.buffer, [Action.WRITE])
    is_shared = len({write.task for write in all_writes}) > 1 and any(map(part, all_writes))
    if not (is_shared and writes):
        return set()
    writers, written = {write.op for write in all_writes}, [*map(part, writes)]
    return {race for race in races if race.release in writers or part(race.read) not in written}


def _tasks_in_step(kernel: Kernel, buffer: Value, empty: Value, links: Sequence[Link]) -> set[Task]:
    """The consumers and producers of `buffer`."""
    steps = [*kernel.steps_on(buffer, [Action.WRITE]), *kernel.steps_on(empty, ACQUIRES)]
    consumers = {link.consumer for link in links if link.buffer is buffer}
    return consumers | {step.task for step in steps}


def _around_aref(kernel: Kernel, exits: Sequence[Step]) -> Iterator[Unchecked]:
    flow, consumer, aref = kernel.flow, exits[0].task, exits[0].root
    for step in exits:
        named = step.op.operands[0]
        if step.value is named or aref not in flow.roots(named):
            yield Unchecked("its token does not come from a 'get.enter' of the same aref", step.op)
    for operand in aref.producer.operands if aref.producer else ():
        for read in (read for root in flow.roots(operand) for read in kernel.steps_on(root, READS)):
            if read.task != EVERYONE or consumer == EVERYONE:
                yield Unchecked("its buffer is also read without a 'get.enter'", read.op)


def _is_scheduled_before(release: Operation, reader: Operation) -> bool:
    """Whether the software pipeliner is told to reorder the two, wherever they stand now."""
    for first in (release, *release.ancestors()):
        if turn := _turn(first):
            others = (op for op in (reader, *reader.ancestors()) if op.parent is first.parent)
            if any(turn < _turn(other) for other in others):
                return True
    return False


def _turn(op: Operation) -> list[int]:
    stage = attribute_numbers(op, "loop.stage")
    return stage and stage + attribute_numbers(op, "loop.cluster")

"""Finds the consumer releases that come too early, and those of which that cannot be told."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from irtool.dialects import nvws
from irtool.dialects.ttg.protocol import (
    Action,
)
from irtool.ir.core import Operation, Value
from irtool.passes.consumer_release.analysis.blind_spots import (
    blind_spots,
    escapes_of,
    in_other_parts,
)
from irtool.passes.consumer_release.analysis.holding import Holding, Race
from irtool.passes.consumer_release.analysis.links import Guard, Link, guards_of, is_by
from irtool.passes.consumer_release.analysis.ops import (
    is_release,
    signals_of,
)
from irtool.passes.consumer_release.analysis.paths import Unchecked
from irtool.passes.consumer_release.analysis.steps import (
    ACQUIRES,
    EVERYONE,
    READS,
    RELEASES,
    WAITS,
    Kernel,
    Step,
    Task,
)


class Early(NamedTuple):
    link: Link
    races: list[Race]
    """In the order of their readers."""


class Releases:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.early: dict[Operation, Early] = {}
        self.unchecked: dict[Operation, Unchecked] = {}
        self._releases: dict[Task, dict[Value, list[Step]]] = defaultdict(dict)
        for step in kernel.steps:
            if step.action in RELEASES and self._may_release(step):
                self._releases[step.task].setdefault(step.root, []).append(step)
        guards = [guard for task in self._releases for guard in self._guards(task)]
        for guard in guards:
            self._check(guard)
        self._note_unlinked([link for guard in guards for link in guard.links])
        self._note_unfollowed()
        self.early = dict(sorted(self.early.items(), key=lambda item: kernel.position[item[0]]))
        self.unchecked = {
            op: self.unchecked[op]
            for op in sorted(self.unchecked.keys() - self.early, key=kernel.position.__getitem__)
        }

    def _may_release(self, step: Step) -> bool:
        """An MMA's barrier releases nothing if only its own task waits for it."""
        if step.action is Action.RELEASE or step.queue is None:
            return True
        waits = self.kernel.steps_on(step.root, ACQUIRES)
        return any(wait.task != step.task for wait in waits)

    def _guards(self, consumer: Task) -> list[Guard]:
        released = self._releases[consumer]
        arefs = [root for root, steps in released.items() if isinstance(steps[0].op, nvws.OnAref)]
        others = [root for root in released if root not in arefs]
        guards = [Guard((Link(consumer, aref, aref, aref),), []) for aref in arefs]
        if consumer == EVERYONE and len(self._releases) > 1:
            # Before or after the tasks, an arrive on one of their barriers only sets it up.
            others = [root for root in others if not self._is_released_by_a_task(root)]
        return guards + guards_of(self.kernel, consumer, others)

    def _is_released_by_a_task(self, root: Value) -> bool:
        return any(task != EVERYONE and root in roots for task, roots in self._releases.items())

    def _check(self, guard: Guard) -> None:
        outcomes: list[list[Race] | Unchecked] = []
        for link in guard.links:
            try:
                outcomes.append(Holding(self.kernel, link, guard.writes).races())
            except Unchecked as unchecked:
                outcomes.append(unchecked)
            if outcomes[-1] == []:
                return
        link, outcome = guard.links[0], outcomes[0]
        if isinstance(outcome, Unchecked):
            self._give_up(link.consumer, link.empty, outcome)
            return
        mixed_up = in_other_parts(self.kernel, link, outcome, guard.writes)
        for race in outcome:
            if race in mixed_up:
                reason = "several tasks write parts of its buffer, which irtool cannot tell apart"
                self.unchecked.setdefault(race.release, Unchecked(reason, race.read.op))
            else:
                self.early.setdefault(race.release, Early(link, [])).races.append(race)

    def _give_up(self, task: Task, root: Value, why: Unchecked) -> None:
        for step in self._releases[task][root]:
            self.unchecked.setdefault(step.op, why)

    def _note_unlinked(self, links: list[Link]) -> None:
        linked = {(link.consumer, link.empty) for link in links}
        for task, released in self._releases.items():
            for root, steps in released.items():
                if (task, root) in linked:
                    why = next(blind_spots(self.kernel, steps, links), None)
                elif task == EVERYONE and self._is_released_by_a_task(root):
                    why = self._outside_the_tasks(steps, links)
                else:
                    why = self._missing_link(steps[0])
                if why is not None:
                    self._give_up(task, root, why)

    def _note_unfollowed(self) -> None:
        """A release may also hide in an unknown op, or name something that has no root."""
        kernel = self.kernel
        roots: dict[Value, None] = {}
        for op in kernel.flow.ops:
            roots.update((r, None) for value in signals_of(op) for r in kernel.flow.roots(value))
            if is_release(op) and not kernel.steps_by[op]:
                self.unchecked[op] = Unchecked("it is not known which token or barrier it releases")
        blamed = {why.see for why in self.unchecked.values()}
        for root in roots:
            escape = next(escapes_of(kernel, root), None)
            if escape is not None and escape.op not in blamed:
                reason = "it is given a token or barrier, and may release it"
                self.unchecked.setdefault(escape.op, Unchecked(reason))

    def _outside_the_tasks(self, releases: list[Step], links: list[Link]) -> Unchecked | None:
        """They only set the barrier up, unless the code around them consumes the buffer too."""
        kernel, position = self.kernel, self.kernel.position
        for link in links:
            if link.empty is not releases[0].root or link.full is None:
                continue
            waits = [s.op for s in kernel.steps_on(link.full, WAITS) if s.task == EVERYONE]
            reads = [s.op for s in kernel.steps_on(link.buffer, READS) if s.task == EVERYONE]
            if waits and reads and position[waits[0]] < position[releases[-1].op]:
                return Unchecked(
                    "the code outside the tasks also waits for its buffer and reads it", reads[-1]
                )
        return None

    def _missing_link(self, release: Step) -> Unchecked | None:
        kernel = self.kernel
        if release.action is Action.ARRIVE and self._commits(release):
            return None
        acquires = kernel.steps_on(release.root, ACQUIRES)
        if not acquires:
            return Unchecked(
                "no producer acquires its token or barrier, so its buffer is not known"
            )
        reason = "after its acquire, the producer writes no buffer that this task reads"
        return Unchecked(reason, acquires[0].op)

    def _commits(self, arrive: Step) -> bool:
        """Whether its task only writes buffers that those who wait for it go on to read."""
        kernel = self.kernel
        waiters = {wait.task for wait in kernel.steps_on(arrive.root, WAITS)}
        read = {s.root for s in kernel.steps if s.action in READS and s.task in waiters}
        return any(
            is_by(write, arrive.task) and kernel.position[write.op] <= kernel.position[arrive.op]
            for root in read
            for write in kernel.steps_on(root, [Action.WRITE])
        )

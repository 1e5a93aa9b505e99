"""Follows every path through a kernel, for all trip counts, knowing which slot each memdesc is.

A state holds the counters and memdescs of a slice. Loops widen their counters, so there are
finitely many states. A `Watcher` hangs its own marks on them; states that are alike pool theirs.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Generic, TypeVar

from irtool.analysis.integers.linear import Form
from irtool.dialects import scf
from irtool.dialects.ttg.protocol import (
    RunsTasks,
)
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.traits import constant_int
from irtool.passes.consumer_release.analysis import counters
from irtool.passes.consumer_release.analysis.counters import Split, between
from irtool.passes.consumer_release.analysis.facts import WHOLE, Facts, Held, Key, identity_of
from irtool.passes.consumer_release.analysis.slices import Slice
from irtool.passes.consumer_release.analysis.steps import Kernel

_BUDGET = 400_000

Mark = TypeVar("Mark", bound=Hashable)
T = TypeVar("T")


class Unchecked(Exception):
    """The analysis cannot answer for `reason`. `see` is the op to blame."""

    def __init__(self, reason: str, see: Operation | None = None) -> None:
        self.reason = reason
        self.see = see


Watcher = Callable[[Operation, Facts, frozenset[Mark]], frozenset[Mark]]
"""Gives the marks after an op. If a question raises `Split`, it is called again for each case."""
State = tuple[Facts, frozenset[Mark]]


class Paths(Generic[Mark]):
    def __init__(
        self,
        kernel: Kernel,
        uses: dict[Operation, list[Value]],
        roots: Collection[Value],
        watcher: Watcher[Mark],
    ) -> None:
        """`watcher` hears of the ops in `uses`, and may ask about the values listed there."""
        self._kernel = kernel
        self._watched = uses
        self._watcher = watcher
        self._slice = Slice(kernel, uses, roots)
        self._limit = 1 + max(map(kernel.flow.depth, roots))
        self._budget = _BUDGET + 100 * len(kernel.position)

    def follow(self, marks: Iterable[Mark]) -> None:
        whole = {root: frozenset([(root, WHOLE)]) for root in self._slice.roots}
        start = Facts(self._kernel, {}).binding(whole.items())
        for region in self._kernel.op.regions:
            self._run_region(region, [(start, frozenset(marks))])

    def _run_region(self, region: Region, states: list[State[Mark]]) -> list[State[Mark]]:
        if len(region.blocks) > 1 and any(block in self._slice.plan for block in region.blocks):
            raise Unchecked("its control flow is not structured", region.parent)
        return self._run_block(region.entry, states) if region.blocks else states

    def _run_block(self, block: Block, states: list[State[Mark]]) -> list[State[Mark]]:
        for op in self._slice.plan.get(block, ()):
            before = len(states)
            states = self._run_op(op, states)
            if op in self._watched:
                states = [
                    answer
                    for facts, marks in states
                    for answer in self._cases(facts, partial(self._tell_watcher, op, marks))
                ]
            if op.regions or len(states) > before:
                states = self._pool({}, states, self._slice.end_of(op))
        return states

    def _tell_watcher(self, op: Operation, marks: frozenset[Mark], facts: Facts) -> frozenset[Mark]:
        return self._watcher(op, facts, marks)

    def _cases(self, facts: Facts, ask: Callable[[Facts], T]) -> Iterator[tuple[Facts, T]]:
        """The answer in each case that `facts` must be split into to have one."""
        pending = [facts]
        while pending:
            facts = pending.pop()
            self._budget -= 1
            if self._budget < 0:
                raise Unchecked("there are too many paths to follow")
            try:
                answer = ask(facts)
            except Split as split:
                pending += [facts.substitute(split.unknown, case) for case in split.cases]
            else:
                yield facts, answer

    def _pool(
        self, seen: dict[Hashable, frozenset[Mark]], states: list[State[Mark]], position: int
    ) -> list[State[Mark]]:
        """What `states` add to `seen`, once values not needed after `position` are forgotten."""
        fresh: dict[Hashable, State[Mark]] = {}
        last_use = self._slice.last_use
        for facts, marks in states:
            live = {
                key: held
                for key, held in facts.held.items()
                if isinstance(key, Operation) or last_use.get(key, -1) > position
            }
            identity = identity_of(live)
            old = seen.get(identity)
            if old is None or not marks <= old:
                seen[identity] = marks = marks | (old or marks)
                fresh[identity] = (Facts(self._kernel, live), marks)
        return list(fresh.values())

    def _run_op(self, op: Operation, states: list[State[Mark]]) -> list[State[Mark]]:
        if isinstance(op, scf.For):
            return self._run_for(op, states)
        if isinstance(op, scf.While):
            return self._run_while(op, states)
        if isinstance(op, scf.If | scf.IndexSwitch | scf.ExecuteRegion):
            return self._run_choice(op, states)
        if isinstance(op, RunsTasks):
            return self._run_tasks(op, states)
        if op.regions:
            states = self._run_anyhow(op, states)
        results = [value for value in op.results if value in self._slice.values]
        if not results:
            return states
        return [
            (case.binding(bound), marks)
            for facts, marks in states
            for case, bound in self._cases(facts, partial(self._evaluate, op, results))
        ]

    def _evaluate(
        self, op: Operation, results: Sequence[Value], facts: Facts
    ) -> list[tuple[Key, Held]]:
        return [(result, facts.result(op, result, self._slice)) for result in results]

    def _hand_over(
        self, states: list[State[Mark]], given: Sequence[Value], taken: Sequence[Value]
    ) -> list[State[Mark]]:
        pairs = [pair for pair in zip(given, taken, strict=False) if pair[1] in self._slice.values]
        return [
            (facts.binding([(new, facts.passed(old)) for old, new in pairs]), marks)
            for facts, marks in states
        ]

    def _run_yielding(
        self, region: Region, states: list[State[Mark]], taken: Sequence[Value]
    ) -> list[State[Mark]]:
        end = region.entry.last if region.blocks else None
        if len(region.blocks) > 1 and not self._slice.values.isdisjoint(taken):
            raise Unchecked("its control flow is not structured", region.parent)
        return self._hand_over(self._run_region(region, states), end.operands if end else (), taken)

    def _branch(
        self, states: list[State[Mark]], ask: Callable[[Facts], bool | None]
    ) -> tuple[list[State[Mark]], list[State[Mark]]]:
        """The states in which the answer may be yes, and those in which it may be no."""
        cases = [(c, marks, a) for facts, marks in states for c, a in self._cases(facts, ask)]
        return (
            [(facts, marks) for facts, marks, answer in cases if answer is not False],
            [(facts.binding(()), marks) for facts, marks, answer in cases if answer is not True],
        )

    def _run_choice(self, op: Operation, states: list[State[Mark]]) -> list[State[Mark]]:
        entries: list[list[State[Mark]]] = [states]
        if isinstance(op, scf.If):
            entries = [*self._branch(states, partial(_holds, op.condition))]
        elif isinstance(op, scf.IndexSwitch):
            for case in op.cases:
                taken, entries[0] = self._branch(entries[0], partial(_equals, op.selector, case))
                entries.append(taken)
        pairs = zip(op.regions, entries, strict=True)
        return [s for region, entry in pairs for s in self._run_yielding(region, entry, op.results)]

    def _run_tasks(self, op: RunsTasks, states: list[State[Mark]]) -> list[State[Mark]]:
        """One task is watched at a time, so the others only come in for the values they yield."""
        for region in op.regions:
            if region.blocks:
                states = self._hand_over(states, op.entry_operands(region), region.entry.args)
                end = region.entry.last
                states = self._run_yielding(region, states, op.results if end else ())
        return states

    def _run_anyhow(self, op: Operation, states: list[State[Mark]]) -> list[State[Mark]]:
        """An unknown op may run its regions in any order, and any number of times."""
        seen: dict[Hashable, frozenset[Mark]] = {}
        start = self._kernel.position[op]
        regions = [region for region in op.regions if region.blocks]
        ends = list(states)
        while states := self._pool(seen, self._without_inner_counts(op, states), start):
            entries, states = states, []
            for region in regions:
                arguments = [arg for arg in region.entry.args if arg in self._slice.values]
                entered = [
                    (facts.binding((arg, facts.aliases(op)) for arg in arguments), marks)
                    for facts, marks in entries
                ]
                states += self._run_region(region, entered)
            ends += states
        return ends

    def _without_inner_counts(
        self, loop: Operation, states: list[State[Mark]], carried: Sequence[Value] = ()
    ) -> list[State[Mark]]:
        """The states at the top of an iteration: the last one's values gone, the counters wide."""
        inner = [v for v in self._slice.values if any(r.defines(v) for r in loop.regions)]
        stale = set(inner).difference(carried)
        widen = partial(counters.widen, period=self._slice.period, limit=self._limit)
        counted: list[Key] = [*carried, loop]
        tops = []
        for facts, marks in states:
            held = {key: old for key, old in facts.held.items() if key not in stale}
            for key in counted:
                if isinstance(old := held.get(key), Form):
                    held[key] = widen(old)
            tops.append((Facts(self._kernel, held), marks))
        return tops

    def _run_for(self, loop: scf.For, states: list[State[Mark]]) -> list[State[Mark]]:
        seen: dict[Hashable, frozenset[Mark]] = {}
        start = self._kernel.position[loop]
        counts = loop.induction_var in self._slice.values or all(
            constant_int(bound) is not None for bound in loop.operands[:3]
        )
        states = self._hand_over(states, loop.initial_values, loop.iter_args)
        states = [(facts.binding([(loop, 0)]), marks) for facts, marks in states]
        ends: list[State[Mark]] = []
        while states := self._pool(
            seen, self._without_inner_counts(loop, states, loop.iter_args), start
        ):
            states = [
                (facts.binding([(loop.induction_var, _induction(loop, facts))]), marks)
                for facts, marks in states
            ]
            states, done = self._branch(states, partial(_goes_on, loop, counts))
            ends += self._hand_over(done, loop.iter_args, loop.results)
            states = self._run_yielding(loop.body, states, loop.iter_args)
            for facts, _ in states:
                facts.held[loop] = _iteration(loop, facts) + 1 if counts else 1
        for facts, _ in ends:
            del facts.held[loop]
        return ends

    def _run_while(self, loop: scf.While, states: list[State[Mark]]) -> list[State[Mark]]:
        seen: dict[Hashable, frozenset[Mark]] = {}
        start, test = self._kernel.position[loop], loop.condition_op
        states = self._hand_over(states, loop.initial_values, loop.iter_args)
        ends: list[State[Mark]] = []
        while states := self._pool(
            seen, self._without_inner_counts(loop, states, loop.iter_args), start
        ):
            tested = self._run_region(loop.before, states)
            states, done = self._branch(tested, partial(_holds, test.condition))
            ends += self._hand_over(done, test.values, loop.results)
            states = self._hand_over(states, test.values, loop.after.entry.args)
            states = self._run_yielding(loop.after, states, loop.iter_args)
        return ends


def _holds(condition: Value, facts: Facts) -> bool:
    return counters.is_true(facts.number(condition))


def _equals(selector: Value, case: int, facts: Facts) -> bool | None:
    return counters.compare("eq", facts.number(selector), case)


def _iteration(loop: scf.For, facts: Facts) -> Form:
    iteration = facts.held[loop]
    assert isinstance(iteration, Form)
    return iteration


def _induction(loop: scf.For, facts: Facts) -> Form:
    first, step = facts.number(loop.lower_bound), facts.number(loop.step)
    iteration = _iteration(loop, facts)
    if isinstance(step, int):
        return first + iteration * step
    return first if iteration == 0 else first + between(1)


def _goes_on(loop: scf.For, counts: bool, facts: Facts) -> bool | None:
    if not counts and _iteration(loop, facts) != 0:
        return None
    current, end = facts.number(loop.induction_var), facts.number(loop.upper_bound)
    return counters.compare("ult" if loop.unsigned else "slt", current, end)

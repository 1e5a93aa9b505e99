"""Decides, from the last op to the first, which operands keep their buffer and which are copied.

Each tensor starts in a group of its own, with the spans of time in which its elements are still
needed. Keeping an operand's buffer merges its group with that of the op's result, and adds the
op's write. That is allowed unless a write would then fall into a span that it harms.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from irtool.ir.core import Operation, Value
from irtool.ir.types import TensorType
from irtool.passes.bufferize.analysis.groups import FOREVER, Budget, Conflict, Group, Span, Write
from irtool.passes.bufferize.analysis.interface import Carried, Use
from irtool.passes.bufferize.analysis.memory import Memory, is_memref
from irtool.passes.bufferize.analysis.places import Place
from irtool.passes.bufferize.analysis.survey import Survey

Cause = Conflict | Literal["yield", "option"]


class Copy(NamedTuple):
    """An operand gets a new buffer. The old elements go there only if it `has_contents`."""

    cause: Cause
    has_contents: bool


class Plan:
    def __init__(
        self, survey: Survey, *, copy_before_write: bool, loops_may_allocate: bool
    ) -> None:
        self.survey = survey
        self.flow = survey.flow
        self.copies: dict[Use, Copy] = {}
        self.stable: set[Value] = set()
        """The carried arguments of loops that are one buffer in all iterations."""
        self._copy_before_write = copy_before_write
        self._loops_may_allocate = loops_may_allocate or copy_before_write
        self._timeline = survey.timeline
        self._budget = Budget(200_000 + 8 * survey.timeline.now)
        self._groups = {value: self._new_group(value) for value in survey.places}
        self._memory = Memory(survey)
        self._leaders: dict[Value, Value] = {}
        self._threads: dict[Use, Operation] = {}
        uses = [use for op in survey.ops for use in self._uses_at(op)]
        self._needed = self._find_needed(uses)
        for use in uses:
            self._add_spans(use)
        self._merge_first(uses)
        self._decide_all()

    def group(self, value: Value) -> Group:
        group = self._groups[value] = self._groups[value].find()
        return group

    def leader(self, value: Value) -> Value:
        """The earliest tensor that is certain to be exactly the same buffer as `value`."""
        leaders, path = self._leaders, []
        while value in leaders:
            path.append(value)
            value = leaders[value]
        for follower in path:
            leaders[follower] = value
        return value

    def is_needed(self, value: Value) -> bool:
        """Whether the elements of `value` can matter."""
        return value in self._needed and value not in self.survey.undefined

    def is_self_copy(self, op: Operation, index: int) -> bool:
        """Whether the source of this update already lies where it is to be written."""
        update = self.flow.uses[op][index]
        if update.source is None or update in self.copies:
            return False
        source, whole = self.leader(update.source), self.leader(update.value)
        if update.part is None:
            return source is whole
        view = self._view_behind(source)
        if view is None or view.part_key != update.part_key:
            return False
        return self.leader(view.value) is whole

    def _view_behind(self, value: Value) -> Use | None:
        sources = self.flow.sources.get(value, ())
        return next((use for use in sources if use.kind == "view" and use not in self.copies), None)

    def _uses_at(self, op: Operation) -> Iterator[Use]:
        return iter(self.flow.uses[op].values() if op in self.flow.uses else ())

    def _new_group(self, value: Value) -> Group:
        group = Group(self._timeline.defined_at(value))
        if definition := self.flow.definitions.get(value):
            group.read_only = value if definition.is_read_only else None
            group.earliest = -1 if definition.is_external else group.earliest
        return group

    def _find_needed(self, uses: list[Use]) -> set[Value]:
        pending = [use.value for use in uses if use.reads or use.index < 0]
        needed: set[Value] = set()
        while pending:
            if (value := pending.pop()) not in needed:
                needed.add(value)
                sources = self.flow.sources.get(value, ())
                pending += [use.value for use in sources if value in use.feeds]
        return needed

    def _has_contents(self, use: Use) -> bool:
        if use.kind == "borrow":
            return self.is_needed(use.aliases[0])
        is_read = use.reads or not self._needed.isdisjoint(use.feeds)
        return is_read and use.value not in self.survey.undefined

    def _add_spans(self, use: Use) -> None:
        if use.kind == "borrow":
            return
        is_choice, is_nested = _is_choice(use), use.op.parent is not use.value.block
        if (
            is_choice
            and is_nested
            and (threads := self._timeline.threads_between(use.value, use.op))
        ):
            self._threads[use] = threads
        if not self._has_contents(use):
            return
        ranges, is_direct, is_complete = self._timeline.reach(use.value, use.op)
        spans, place = self.group(use.value).spans, self.survey.places[use.value]
        # In another iteration, the same box may mean other elements.
        spared = [place.part(box) for box in use.spared] if is_direct else ()
        if use.kind == "view" and use.part and is_complete:
            place = place.part(use.part)
        spans += [Span(first, last, use, place, spared) for first, last in ranges]
        if use.reads and not is_choice:
            spans.append(self._span_during(use))
        if is_nested and (unknown := self._timeline.unknown_between(use.value, use.op)):
            # It may run its region long after it seems to have ended.
            first = 0 if self._timeline.may_repeat(unknown) else self._timeline.start[unknown]
            spans.append(Span(first, FOREVER, use, self.survey.places[use.value]))
            self.group(use.value).is_pinned = True

    def _span_during(self, use: Use) -> Span:
        first, last = self._timeline.start[use.op] + 1, self._timeline.end[use.op]
        if use.pins:
            last = FOREVER
            if (use.kind == "view" or _hands_on(use.op)) and self._timeline.may_repeat(use.op):
                first = 0
        return Span(first, last, use, self.survey.places[use.value], is_during=True)

    def _merge_first(self, uses: list[Use]) -> None:
        for values in (*self.flow.sharing, *(use.aliases for use in uses)):
            for value in values[1:]:
                self.group(values[0]).merge(self.group(value))
        for use in uses:
            if use.is_forced and (conflict := self._keep_in_place(use)):
                error = use.op.error(f"must write to operand #{use.index} in place, but cannot")
                if isinstance(victim := conflict.victim, Span):
                    raise error.note("this still needs the old value", victim.use.op.origin)
                raise error.note("that buffer is read-only", use.op.origin)
        # Joins come first, since one copy after a join is better than one on each way into it.
        for use in uses:
            if use.kind == "forward" and (conflict := self._keep_in_place(use)):
                self.copies[use] = Copy(conflict, self._has_contents(use))

    def _decide_all(self) -> None:
        """Later ops come first, but an op waits for all inside it."""
        start, end = self._timeline.start, self._timeline.end
        waiting: list[Operation] = []
        for op in sorted(self.survey.ops, key=end.__getitem__, reverse=True):
            while waiting and start[waiting[-1]] > end[op]:
                self._decide(waiting.pop())
            waiting.append(op)
        for op in reversed(waiting):
            self._decide(op)

    def _decide(self, op: Operation) -> None:
        for target in self.flow.forwarded.get(op, ()):
            sources = self.flow.sources[target]
            leaders = {target if use in self.copies else self.leader(use.value) for use in sources}
            if len(leaders) == 1 and target not in leaders:
                self._leaders[target] = leaders.pop()
        varying = self._settle_yields(op) if op in self.flow.carried else set()
        clashes = self._keep_shared_apart(op) if op in self.flow.carried else {}
        for use in filter(_is_choice, self._uses_at(op)):
            same, is_open = [use.value, *use.same], not use.is_forced and use.kind != "forward"
            if is_open and (cause := clashes.get(use) or self._cause_to_copy(use)):
                self.copies[use] = Copy(cause, self._has_contents(use))
                del same[0]
            if use not in varying:
                self._leaders.update((follower, same[0]) for follower in same[1:])

    def _cause_to_copy(self, use: Use) -> Cause | None:
        return "option" if use.writes and self._copy_before_write else self._keep_in_place(use)

    def _keep_in_place(self, use: Use) -> Conflict | None:
        """Let the op have the operand's own buffer, or say why it cannot."""
        own = self._effects_in_place(use)
        if use in self._threads and own.writes:
            return Conflict(own.writes[0], own.spans[-1])
        before = self._memory.group(use.value) if use.kind == "borrow" else self.group(use.value)
        after = self.group(use.aliases[0]) if use.aliases else before
        budget = self._budget
        conflict = own.conflict_with(before, budget)
        if after is not before:
            conflict = conflict or own.conflict_with(after, budget)
            conflict = conflict or after.conflict_with(before, budget)
        if use.kind == "borrow":
            conflict = conflict or self._stray_write(use, after)
        if conflict is None:
            before.merge(after).merge(own)
        return conflict

    def _effects_in_place(self, use: Use) -> Group:
        own, timeline, places = Group(), self._timeline, self.survey.places
        if use.kind == "borrow":
            return own
        place = places[use.value]
        own.is_pinned = use.pins
        if use.writes:
            written = place if use.part is None else place.part(use.part)
            unchanged = use.source if use.source and places[use.source] is written else None
            own.add_write(Write(timeline.start[use.op] + 1, use.op, written, use, unchanged))
        if use.writes or (use.reads and use.value not in self.survey.undefined):
            own.spans.append(self._span_during(use))
        if threads := self._threads.get(use):
            first, last = timeline.start[threads] + 2, timeline.end[threads]
            own.spans.append(Span(first, last, use, place, is_for_threads=True))
        return own

    def _stray_write(self, use: Use, borrower: Group) -> Conflict | None:
        """A write under another name that may hit the borrowed memory while that is needed."""
        if not (strays := self._memory.strays_into(use.value)).writes:
            return None
        if self._timeline.is_among_blocks(use.op):
            # A branch may take the tensor back to ops that are not decided yet.
            borrower = Group()
            borrower.spans.append(Span(0, FOREVER, use, Place()))
        return strays.conflict_with(borrower, self._budget)

    def _settle_yields(self, loop: Operation) -> set[Use]:
        """Make each carried tensor its own buffer or one that nothing else sees.

        Returns the initial operands whose buffer the loop may not keep throughout.
        """
        carried, varying = self.flow.carried[loop], set()
        taken = {self.group(each.argument) for each in carried}
        for each in carried:
            end = each.yielded
            if end is None or self.leader(end.value) is each.argument:
                self.stable.add(each.argument)
                continue
            varying.add(each.init)
            if self._is_reshaped_back(end.value, each):
                continue
            if not self._loops_may_allocate:
                raise end.op.error(
                    f"hands on operand #{end.index} in another buffer than the loop gave it; "
                    "'allow-return-allocs-from-loops' permits that"
                )
            group = self.group(end.value)
            if group in taken or group.is_shared or group.earliest <= self._timeline.start[loop]:
                self.copies[end] = Copy("yield", self._has_contents(end))
            taken.add(group)
        return varying

    def _keep_shared_apart(self, loop: Operation) -> dict[Use, Conflict]:
        """Allow no further writes, during the loop, to a buffer that all iterations share.

        Returns the initial operands that need a copy, because two already share a written buffer.
        """
        first, last = self._timeline.start[loop] + 1, self._timeline.end[loop]
        clashes, taken = {}, set()
        for each in self.flow.carried[loop]:
            if each.yielded is None:
                group = self.group(each.argument)
                span = Span(first, last, each.init, self.survey.places[each.argument])
                group.spans.append(span)
                if group in taken and group.writes:
                    clashes[each.init] = Conflict(group.writes[0], span)
                taken.add(group)
        return clashes

    def _is_reshaped_back(self, value: Value, carried: Carried) -> bool:
        type = value.type
        if not isinstance(type, TensorType) or type.shape.count(None) > 1:
            return False
        while (value := self.leader(value)) is not carried.argument:
            view = self._view_behind(value)
            if view is None or view.part is not None:
                return False
            value = view.value
        return True


def _is_choice(use: Use) -> bool:
    """Whether it matters to others that the op gets this very buffer."""
    return use.writes or use.pins or bool(use.aliases)


def _hands_on(op: Operation) -> bool:
    """Whether a result of `op` could outlive the iteration that made it."""
    users = (user for result in op.results for user in result.users)
    return any(user.is_terminator or any(map(is_memref, user.results)) for user in users)

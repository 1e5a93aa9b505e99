"""Which ops on memrefs may change the memory that a tensor has borrowed.

Distinct allocations and distinct arguments of a function are taken not to overlap. The result
of a `to_buffer` is no such thing: it may be the memory that its tensor has borrowed, or the result
of another `to_buffer`.
"""

from __future__ import annotations

from functools import cached_property

from irtool.analysis.aliases import Aliases, origin
from irtool.analysis.views import uses_through_views, viewed
from irtool.dialects import bufferization, memref
from irtool.ir.core import Operation, Value
from irtool.ir.effects import CHANGES, own_effects
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import AnyMemRef
from irtool.passes.bufferize.analysis.groups import Group, Write
from irtool.passes.bufferize.analysis.places import Place
from irtool.passes.bufferize.analysis.survey import Survey


def is_memref(value: Value) -> bool:
    return isinstance(value.type, AnyMemRef)


class Memory:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._root = Aliases().root
        self._groups: dict[Value, Group] = {}
        self._exposed: dict[Value, bool] = {}

    def group(self, view: Value) -> Group:
        """The memory behind `view`, with the writes that go through its own views."""
        if (root := self._root(view)) not in self._groups:
            group = self._groups[root] = Group(-1)
            for op, through in uses_through_views(root):
                effects = own_effects(op)
                if effects is None or any(kind != "read" and at is through for kind, at in effects):
                    self._add_write(group, op, through)
        return self._groups[root].find()

    def strays_into(self, view: Value) -> Group:
        """The writes under other names that may hit the memory behind `view`."""
        if self._is_exposed(view):
            return self._strays
        return self._strays_through_buffers if self._root(view) in self._given_back else Group(-1)

    def _is_exposed(self, view: Value) -> bool:
        """Whether the memory may also be reached under another name."""
        if (root := self._root(view)) not in self._exposed:
            escapes = (_escapes(op, through) for op, through in uses_through_views(root))
            is_own = origin(root) in ("allocation", "argument")
            self._exposed[root] = not is_own or any(escapes)
        return self._exposed[root]

    @cached_property
    def _strays(self) -> Group:
        """The writes that may hit any exposed memory."""
        group = Group(-1)
        for op in self._survey.timeline.start:
            if not isinstance(op, Operation):
                continue
            effects = own_effects(op)
            changes = [at for kind, at in effects or () if kind in CHANGES]
            for at in [None] if effects is None else changes:
                if at is None or (is_memref(at) and self._is_exposed(at)):
                    self._add_write(group, op, at)
        return group

    @cached_property
    def _strays_through_buffers(self) -> Group:
        """The same, for memory that they can reach only by way of a `to_buffer`."""
        group = Group(-1)
        for write in self._strays.writes:
            group.add_write(write._replace(lenders=self._lenders))
        return group

    @cached_property
    def _lenders(self) -> set[Operation]:
        return {op for op in self._survey.ops if isinstance(op, bufferization.ToBuffer)}

    def _add_write(self, group: Group, op: Operation, view: Value | None) -> None:
        if (start := self._survey.timeline.start.get(op)) is not None:
            place = self._survey.place_of_memref(view) if view else Place()
            maker = view and self._root(view).producer
            lenders = [maker] if isinstance(maker, bufferization.ToBuffer) else []
            group.add_write(Write(start + 1, op, place, lenders=lenders))

    @cached_property
    def _given_back(self) -> set[Value]:
        """The roots of the borrowed memory that a `to_buffer` may hand out under a new name."""
        sources = self._survey.flow.sources
        values = [op.operands[0] for op in self._lenders]
        seen = set(values)
        for value in values:
            fresh = {use.value for use in sources.get(value, ())} - seen
            values += fresh
            seen |= fresh
        return {self._root(value) for value in seen if is_memref(value)}


def _escapes(op: Operation, view: Value) -> bool:
    """Whether `op` may give the memory of `view` another name in this function."""
    if any(viewed(result) is view for result in op.results):
        return False
    if op.is_terminator:
        return bool(op.successors) or not isinstance(op.parent_op, FunctionLike)
    if (effects := own_effects(op)) is None:
        return True
    if any(at is view for _, at in effects):
        return False
    return not isinstance(op, memref.Dim | memref.Rank)

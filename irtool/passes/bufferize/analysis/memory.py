"""Which ops on memrefs may change the memory that a tensor has borrowed.

Distinct allocations and distinct arguments of a function are taken not to overlap.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from irtool.dialects import bufferization, memref
from irtool.ir.core import Operation, Value
from irtool.ir.effects import CHANGES, own_effects
from irtool.ir.interfaces import ViewLike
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
        self._roots: dict[Value, Value] = {}
        self._groups: dict[Value, Group] = {}
        self._exposed: dict[Value, bool] = {}

    def group(self, view: Value) -> Group:
        """The memory behind `view`, with the writes that go through its own views."""
        if (root := self._root(view)) not in self._groups:
            group = self._groups[root] = Group(-1)
            for op, through in _users(root):
                effects = own_effects(op)
                if effects is None or any(kind != "read" and at is through for kind, at in effects):
                    self._add_write(group, op, through)
        return self._groups[root].find()

    def is_exposed(self, view: Value) -> bool:
        """Whether the memory may also be reached under another name."""
        if (root := self._root(view)) not in self._exposed:
            escapes = (_escapes(op, through) for op, through in _users(root))
            self._exposed[root] = not _is_origin(root) or any(escapes)
        return self._exposed[root]

    @cached_property
    def strays(self) -> Group:
        """The writes that may hit any exposed memory."""
        group = Group(-1)
        for op in self._survey.timeline.start:
            if not isinstance(op, Operation):
                continue
            effects = own_effects(op)
            changes = [at for kind, at in effects or () if kind in CHANGES]
            for at in [None] if effects is None else changes:
                if at is None or (is_memref(at) and self.is_exposed(at)):
                    self._add_write(group, op, at)
        return group

    def _add_write(self, group: Group, op: Operation, view: Value | None) -> None:
        if (start := self._survey.timeline.start.get(op)) is not None:
            place = self._survey.place_of_memref(view) if view else Place()
            group.add_write(Write(start + 1, op, place))

    def _root(self, view: Value) -> Value:
        path: dict[Value, None] = {}
        while view not in self._roots and view not in path and isinstance(view.producer, ViewLike):
            path[view] = None
            view = view.producer.viewed(view)
        root = self._roots.get(view, view)
        self._roots.update(dict.fromkeys(path, root))
        return root


def _users(root: Value) -> Iterator[tuple[Operation, Value]]:
    """The ops that use `root`, each with the view through which it does."""
    views, seen = [root], {root}
    for view in views:
        for op in view.users:
            if isinstance(op, ViewLike):
                made = [each for each in op.results if is_memref(each) and op.viewed(each) is view]
                views += [each for each in made if each not in seen]
                seen.update(made)
            yield op, view


def _is_origin(root: Value) -> bool:
    if root.producer is not None:
        return isinstance(root.producer, memref.Allocation | bufferization.ToBuffer)
    block = root.block
    assert block and block.parent
    return block is block.parent.entry and isinstance(block.parent_op, FunctionLike)


def _escapes(op: Operation, view: Value) -> bool:
    """Whether `op` may give the memory of `view` another name in this function."""
    if isinstance(op, ViewLike):
        return False
    if op.is_terminator:
        return bool(op.successors) or not isinstance(op.parent_op, FunctionLike)
    if (effects := own_effects(op)) is None:
        return True
    if any(at is view for _, at in effects):
        return False
    return not isinstance(op, memref.Dim | memref.Rank)

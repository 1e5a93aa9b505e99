"""`--cse`: an op is replaced with an equal one that has always run before it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from irtool.ir.core import Block, Operation, Region
from irtool.ir.dominance import DominatorTree
from irtool.ir.effects import CHANGES, Effect, effects_of, is_dead
from irtool.ir.traits import Commutative, FixedRegions, HasParent, may_be_isolated
from irtool.ir.unknown import UnknownOp
from irtool.rewrite import Builder, Declined, Listener, Pass, Remarks
from irtool.rewrite.builder import NOBODY

Key = tuple[object, ...]


class CSE(Pass, name="cse"):
    """Compute each value once, and erase ops whose results are unused.

    An op is replaced by an equal op that dominates it. Two ops are equal if their names,
    attributes, result types, operands and regions are. The operands of a commutative op may come in
    any order. An unused op is erased only if it has no effects.

    # What it leaves alone

    - Ops that write or allocate memory are never merged, and neither are foreign ops.
    - An op that reads memory is replaced only if nothing can have written or freed any memory since
      the equal op.
    - A `bufferization.to_buffer` may give a copy, or the memory that its tensor already lives in.
      So it counts as reading memory, and without `read_only` as allocating too. A write through its
      result stays.
    """

    needs_one_index_width = False
    counts_every_change = True

    def run(self, root: Operation, remarks: Remarks, listener: Listener = NOBODY) -> None:
        _Eliminator(remarks, listener).visit_regions(root, may_write=True)


class _Eliminator:
    def __init__(self, remarks: Remarks, listener: Listener) -> None:
        self._remarks = remarks
        self._listener = listener
        self._available: dict[Key, tuple[Operation, int]] = {}
        """The ops that dominate the place in hand, each with the state of memory that it saw."""
        self._undo: list[tuple[Key, tuple[Operation, int] | None]] = []
        self._first_with: dict[Key, Operation] = {}
        self._bodies: dict[Operation, Key | None] = {}
        self._states = count(1)
        self._state = 0
        """Changes wherever memory may have."""

    def visit_regions(self, op: Operation, may_write: bool) -> None:
        outer = self._available
        if may_be_isolated(op):
            self._available = {}
        for region in op.regions:
            if len(region.blocks) > 1:
                self._visit_dominator_tree(region, may_write)
            elif region.blocks:
                mark = len(self._undo)
                self._visit_block(region.blocks[0], may_write)
                self._forget_since(mark)
        self._available = outer

    def _visit_dominator_tree(self, region: Region, may_write: bool) -> None:
        tree = DominatorTree(region).children
        pending: list[Block | int] = [region.entry]
        while pending:
            item = pending.pop()
            if isinstance(item, int):
                self._forget_since(item)
                continue
            pending += [len(self._undo), *reversed(tree.get(item, ()))]
            self._visit_block(item, may_write)

    def _visit_block(self, block: Block, may_write: bool) -> None:
        if may_write:
            self._state = next(self._states)
        for op in block:
            self._visit(op)

    def _forget_since(self, mark: int) -> None:
        while len(self._undo) > mark:
            key, hidden = self._undo.pop()
            if hidden is None:
                del self._available[key]
            else:
                self._available[key] = hidden

    def _visit(self, op: Operation) -> None:
        results = op.results
        may_be_dead = not (results[0].users if results else op.is_terminator)
        if may_be_dead and is_dead(op):
            op.erase()
            self._remarks.count("dead ops erased")
            return
        effects = effects_of(op)
        may_write = any(kind in CHANGES for kind, _ in effects) if effects else effects is None
        if op.regions and not isinstance(op, FixedRegions):
            self.visit_regions(op, may_write)
        if may_write:
            self._state = next(self._states)
        elif effects is not None and results and not op.is_terminator and not _is_unique(op):
            self._share(op, effects)

    def _share(self, op: Operation, effects: Sequence[Effect]) -> None:
        if effects and any(kind != "read" for kind, _ in effects):
            return
        if (key := self._key(op)) is None:
            return
        earlier = self._available.get(key)
        if earlier is not None:
            if not effects or earlier[1] == self._state:
                Builder(op, listener=self._listener).replace(op, earlier[0].results)
                self._remarks.count("ops shared")
                return
            reason = "memory may have been written since an equal op read it"
            self._remarks.declined(op, Declined(reason, earlier[0]))
        self._undo.append((key, earlier))
        self._available[key] = op, self._state

    def _key(self, op: Operation) -> Key | None:
        """Equal for ops that compute the same; None if that cannot be told."""
        key = op.parent if isinstance(op, HasParent) else None, *_outline(op, op.operands)
        # Most ops differ outside already, so regions are read only when a second one looks alike.
        if not op.regions or (first := self._first_with.setdefault(key, op)) is op:
            return key
        if (body := _body(op)) is None:
            return None
        if first not in self._bodies:
            self._bodies[first] = _body(first)
        return key if body == self._bodies[first] else (key, body)


def _is_unique(op: Operation) -> bool:
    """Whether `op` is the only user of a block argument. This pass never gives one more users."""
    for value in op.operands:  # noqa: SIM110 (a generator takes twice as long)
        if value.producer is None and len(value.users) == 1:
            return True
    return False


def _body(op: Operation) -> Key | None:
    ops = op.walk()
    if any(isinstance(inner, UnknownOp) for inner in ops):
        return None
    blocks = [block for inner in ops for region in inner.regions for block in region.blocks]
    own: list[object] = [*blocks, *(arg for block in blocks for arg in block.args)]
    own += [result for inner in ops for result in inner.results]
    numbers = {part: number for number, part in enumerate(own)}
    return tuple(
        (
            _outline(inner, [numbers.get(value, value) for value in inner.operands]),
            numbers.get(inner.parent),
            *(numbers[block] for block in inner.successors),
            *(tuple(block.arg_types for block in region.blocks) for region in inner.regions),
        )
        for inner in ops
    )


def _outline(op: Operation, operands: Sequence[object]) -> Key:
    if isinstance(op, Commutative):
        operands = sorted(operands, key=id)
    return type(op), frozenset(op.attrs.items()), op.result_types, *operands

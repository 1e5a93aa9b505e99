"""Where a pass may follow a value from its use back to its definition."""

from __future__ import annotations

from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.dominance import reverse_postorder
from irtool.ir.traits import GraphRegions, IsolatedFromAbove
from irtool.ir.unknown import UnknownOp


class Visibility:
    """Following only what `sees` allows never leaves an unknown op, and never goes in a circle.

    An unknown op may isolate its regions, so that a name inside means something else. A use may
    precede its definition only in a graph region or in a block that never runs.
    """

    def __init__(self) -> None:
        self._scopes: dict[Block | None, Region | None] = {}
        self._reached: dict[Region, set[Block]] = {}

    def sees(self, user: Operation, value: Value) -> bool:
        producer = value.producer
        here, there = user.parent, producer.parent if producer else value.block
        if here is there and self._scopes.get(here):
            return True
        if here is None or there is None or (scope := self._scope(here)) is None:
            return False
        return here is there or scope is self._scope(there)

    def is_ordered(self, op: Operation) -> bool:
        """Whether definitions come before their uses around `op`."""
        return op.parent is not None and self._scope(op.parent) is not None

    def _scope(self, block: Block) -> Region | None:
        if block not in self._scopes:
            self._scopes[block] = self._find_scope(block)
        return self._scopes[block]

    def _find_scope(self, block: Block) -> Region | None:
        region, owner = block.parent, block.parent_op
        if region is None or owner is None:
            return region
        if len(region.blocks) > 1:
            if region not in self._reached:
                self._reached[region] = set(reverse_postorder(region))
            if block not in self._reached[region]:
                return None
        elif isinstance(owner, GraphRegions | UnknownOp) and _uses_ahead(block):
            return None
        if isinstance(owner, UnknownOp | IsolatedFromAbove) or owner.parent is None:
            return region
        return self._scope(owner.parent)


def _uses_ahead(block: Block) -> bool:
    ahead = {result for op in block for result in op.results}
    for op in block:
        users = [op] if isinstance(op, IsolatedFromAbove) else op.walk()
        if not all(ahead.isdisjoint(user.operands) for user in users):
            return True
        ahead.difference_update(op.results)
    return False

"""Numbers the points of a function in order, and finds those at which a value is still needed."""

from __future__ import annotations

from typing import NamedTuple

from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.dominance import reverse_postorder
from irtool.ir.interfaces import AT_MOST_ONCE, Runs
from irtool.ir.unknown import UnknownOp

Range = tuple[int, int]
"""Both ends are included."""

_MAX_BLOCKS_TRACED = 256


def blocks_in_order(region: Region) -> list[Block]:
    """Each block after those that dominate it; the ones that are never reached come last."""
    if len(region.blocks) < 2:
        return region.blocks
    return list(dict.fromkeys([*reverse_postorder(region), *region.blocks]))


class Reach(NamedTuple):
    ranges: list[Range]
    is_direct: bool
    """The use runs at most once for each time that the value is defined."""
    is_complete: bool
    """No range is left out for having been given for another use of the value."""


class Timeline:
    """An op copies operands at its `start`, writes one point later, and defines at its `end`."""

    def __init__(self) -> None:
        self.now = 0
        self.start: dict[Operation | Block, int] = {}
        self.end: dict[Operation | Block, int] = {}
        self.runs: dict[Operation, Runs] = {}
        self._predecessors: dict[Region, dict[Block, list[Block]]] = {}
        self._region_end: dict[Region, int] = {}
        self._traced: dict[tuple[Value, Region], set[Block] | None] = {}
        """The blocks that a value is known to outlive; None for all that follow its definition."""

    def open(self, item: Operation | Block) -> None:
        self.start[item] = self.now
        self.now += 2

    def close(self, item: Operation | Block) -> None:
        self.end[item] = self.now
        if isinstance(item, Block) and item.parent:
            self._region_end[item.parent] = self.now
        self.now += 1

    def defined_at(self, value: Value) -> int:
        if value.producer is not None:
            return self.end[value.producer]
        assert value.block is not None
        return self.start[value.block]

    def may_repeat(self, op: Operation) -> bool:
        """Whether one run of the function may run `op` several times."""
        for inner in (op, *op.ancestors()):
            region = inner.parent.parent if inner.parent else None
            if region is None or region.parent not in self.runs:
                break
            if len(region.blocks) > 1 or self.runs[region.parent] not in AT_MOST_ONCE:
                return True
        return False

    def threads_between(self, value: Value, user: Operation) -> Operation | None:
        """The outermost op around `user`, and not around `value`, that runs concurrently."""
        owners = reversed(_owners_between(value, user))
        return next((op for op in owners if self.runs[op] == "concurrently"), None)

    def unknown_between(self, value: Value, user: Operation) -> Operation | None:
        """The outermost op around `user`, and not around `value`, of which nothing is known."""
        owners = reversed(_owners_between(value, user))
        return next((op for op in owners if isinstance(op, UnknownOp)), None)

    def is_among_blocks(self, op: Operation) -> bool:
        """Whether `op` lies, at any depth, in a region of several blocks."""
        blocks = (inner.parent for inner in (op, *op.ancestors()))
        return any(block and block.parent and len(block.parent.blocks) > 1 for block in blocks)

    def reach(self, value: Value, user: Operation) -> Reach:
        """The points that lie on some way from the definition of `value` to `user`."""
        home, block, last = value.block, user.parent, self.start[user]
        ranges: list[Range] = []
        is_direct = is_complete = True
        while block is not home:
            assert home and block and block.parent and block.parent.parent
            region, owner = block.parent, block.parent.parent
            if region is not home.parent and self.runs[owner] not in AT_MOST_ONCE:
                block, last, is_direct = owner.parent, self.end[owner], False
                continue
            if len(region.blocks) > 1:
                ranges += self._ways_to(block, region, value)
                is_direct = is_complete = False
            ranges.append((self.start[block], last))
            if region is home.parent:
                return Reach(ranges, False, False)
            block, last = owner.parent, self.start[owner] + 1
        ranges.append((self.defined_at(value), last))
        return Reach(ranges, is_direct, is_complete)

    def _ways_to(self, block: Block, region: Region, value: Value) -> list[Range]:
        """The blocks through which `value` gets to `block`, except those given before."""
        if (seen := self._traced.setdefault((value, region), set())) is None:
            return []
        predecessors, defined = self._predecessors_in(region), self.defined_at(value)
        pending, ranges = list(predecessors[block]), list[Range]()
        while pending:
            if (earlier := pending.pop()) in seen:
                continue
            seen.add(earlier)
            if len(ranges) == _MAX_BLOCKS_TRACED:
                self._traced[value, region] = None
                return [(max(defined, self.start[region.entry]), self._region_end[region])]
            if earlier is value.block:
                ranges.append((defined, self.end[earlier]))
            else:
                ranges.append((self.start[earlier], self.end[earlier]))
                pending += predecessors[earlier]
        return _coalesced(ranges)

    def _predecessors_in(self, region: Region) -> dict[Block, list[Block]]:
        if region not in self._predecessors:
            found = self._predecessors[region] = {block: [] for block in region.blocks}
            for block in region.blocks:
                for successor in block.successors:
                    found[successor].append(block)
        return self._predecessors[region]


def _owners_between(value: Value, user: Operation) -> list[Operation]:
    owners, block, home = [], user.parent, value.block
    while block and home and block.parent is not home.parent and (owner := block.parent_op):
        owners.append(owner)
        block = owner.parent
    return owners


def _coalesced(ranges: list[Range]) -> list[Range]:
    merged: list[Range] = []
    for first, last in sorted(ranges):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(last, merged[-1][1])
        else:
            merged.append((first, last))
    return merged

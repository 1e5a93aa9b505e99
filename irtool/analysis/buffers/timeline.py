"""Numbers the points of a function in order, and finds those at which a value is still needed."""

from __future__ import annotations

from typing import NamedTuple

from irtool.analysis.buffers.interface import Runs
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.dominance import reverse_postorder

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
    threads: Operation | None
    """The outermost op between the two whose regions run concurrently."""


class Timeline:
    """An op copies operands at its `start`, writes one point later, and defines at its `end`."""

    def __init__(self) -> None:
        self.now = 0
        self.start: dict[Operation | Block, int] = {}
        self.end: dict[Operation | Block, int] = {}
        self.runs: dict[Operation, Runs] = {}
        self._predecessors: dict[Region, dict[Block, list[Block]]] = {}
        self._region_end: dict[Region, int] = {}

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
            if len(region.blocks) > 1 or self.runs[region.parent] != "once":
                return True
        return False

    def reach(self, value: Value, user: Operation) -> Reach:
        """The points that lie on some way from the definition of `value` to `user`."""
        home, block, last = value.block, user.parent, self.start[user]
        ranges: list[Range] = []
        is_direct, threads = True, None
        while block is not home:
            assert home and block and block.parent
            region = block.parent
            if region is home.parent:
                ranges += self._ways_to(block, last, region, value)
                return Reach(ranges, False, threads)
            owner = region.parent
            assert owner is not None
            if (runs := self.runs[owner]) == "once":
                ranges += self._ways_to(block, last, region, None)
                last = self.start[owner] + 1
                is_direct &= len(region.blocks) == 1
            else:
                ranges, last, is_direct = [], self.end[owner], False
                threads = owner if runs == "concurrently" else threads
            block = owner.parent
        ranges.append((self.defined_at(value), last))
        return Reach(ranges, is_direct, threads)

    def _ways_to(self, block: Block, last: int, region: Region, value: Value | None) -> list[Range]:
        """The points up to `last` in `block`, from `value` or else from the region's entry."""
        ranges = [(self.start[block], last)]
        if len(region.blocks) == 1:
            return ranges
        predecessors = self._predecessors_in(region)
        pending, seen = list(predecessors[block]), set()
        while pending:
            if (earlier := pending.pop()) in seen:
                continue
            seen.add(earlier)
            if len(seen) > _MAX_BLOCKS_TRACED:
                first = self.start[region.entry] if value is None else self.defined_at(value)
                return [(first, self._region_end[region])]
            if value is not None and earlier is value.block:
                ranges.append((self.defined_at(value), self.end[earlier]))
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


def _coalesced(ranges: list[Range]) -> list[Range]:
    merged: list[Range] = []
    for first, last in sorted(ranges):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(last, merged[-1][1])
        else:
            merged.append((first, last))
    return merged

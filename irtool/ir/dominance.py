"""What must have run before a block or an op does."""

from __future__ import annotations

from irtool.ir.core import Block, Operation, Region
from irtool.ir.traits import GraphRegions, IsolatedFromAbove, may_be_isolated
from irtool.ir.unknown import UnknownOp


def reverse_postorder(region: Region) -> list[Block]:
    """The blocks that the entry reaches, each before its successors except along back edges."""
    order: list[Block] = []
    seen = {region.entry}
    stack = [(region.entry, iter(region.entry.successors))]
    while stack:
        block, successors = stack[-1]
        for successor in successors:
            if successor not in seen:
                seen.add(successor)
                stack.append((successor, iter(successor.successors)))
                break
        else:
            order.append(block)
            stack.pop()
    return order[::-1]


class DominatorTree:
    """Of one region's reachable blocks, by the iteration of Cooper, Harvey and Kennedy."""

    def __init__(self, region: Region) -> None:
        order = reverse_postorder(region)
        self.children: dict[Block, list[Block]] = {block: [] for block in order}
        for block, parent in zip(order[1:], _immediate_dominators(order)[1:], strict=True):
            self.children[order[parent]].append(block)
        sizes: dict[Block, int] = {}
        for block in reversed(order):
            sizes[block] = 1 + sum(sizes[child] for child in self.children[block])
        self.preorder: list[Block] = []
        self._subtree: dict[Block, range] = {}
        stack = [region.entry]
        while stack:
            block = stack.pop()
            self._subtree[block] = range(len(self.preorder), len(self.preorder) + sizes[block])
            self.preorder.append(block)
            stack += reversed(self.children[block])

    def dominates(self, first: Block, second: Block) -> bool:
        """Every block dominates itself, and any block that cannot be reached."""
        if second not in self._subtree:
            return True
        return first in self._subtree and self._subtree[second].start in self._subtree[first]


def _immediate_dominators(order: list[Block]) -> list[int]:
    number = {block: index for index, block in enumerate(order)}
    predecessors: list[list[int]] = [[] for _ in order]
    for index, block in enumerate(order):
        for successor in block.successors:
            predecessors[number[successor]].append(index)
    parents = [0] + [-1] * (len(order) - 1)
    changed = True
    while changed:
        changed = False
        for index in range(1, len(order)):
            # Latest first, so that the meeting point climbs the tree only once.
            common, *others = (p for p in reversed(predecessors[index]) if parents[p] >= 0)
            for other in others:
                while other != common:
                    if other > common:
                        other = parents[other]
                    else:
                        common = parents[common]
            changed |= parents[index] != common
            parents[index] = common
    return parents


class DefinitionOrder:
    """Where definitions come before their uses, so that no chain of operands goes in a circle.

    A use may precede its definition only in a graph region, or in a block that never runs.
    """

    def __init__(self) -> None:
        self._is_ordered: dict[Block, bool] = {}
        self._reached: dict[Region, set[Block]] = {}

    def holds_at(self, op: Operation) -> bool:
        if (block := op.parent) is None:
            return False
        if block not in self._is_ordered:
            self._is_ordered[block] = self._find(block)
        return self._is_ordered[block]

    def _find(self, block: Block) -> bool:
        region, owner = block.parent, block.parent_op
        if region is None or owner is None:
            return region is not None
        if len(region.blocks) > 1:
            if region not in self._reached:
                self._reached[region] = set(reverse_postorder(region))
            if block not in self._reached[region]:
                return False
        elif isinstance(owner, GraphRegions | UnknownOp) and _uses_ahead(block):
            return False
        return may_be_isolated(owner) or owner.parent is None or self.holds_at(owner)


def _uses_ahead(block: Block) -> bool:
    ahead = {result for op in block for result in op.results}
    for op in block:
        used = op.operands if isinstance(op, IsolatedFromAbove) else op.all_operands()
        if not ahead.isdisjoint(used):
            return True
        ahead.difference_update(op.results)
    return False

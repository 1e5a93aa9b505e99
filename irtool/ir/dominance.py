"""Which blocks must have run before another does."""

from __future__ import annotations

from irtool.ir.core import Block, Region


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

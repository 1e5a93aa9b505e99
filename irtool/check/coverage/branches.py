"""The conditions of branches and loops, and the paths between blocks."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import cf, llvm, ub
from irtool.ir.affine import IntegerSet
from irtool.ir.attributes import IntegerSetAttr
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.dominance import DominatorTree
from irtool.ir.interfaces import AffineBound, LoopLike, RegionBranch
from irtool.ir.traits import HasEdges, constant_int


def conditions_of(op: Operation) -> Sequence[Value]:
    """The values that decide where control goes from `op`."""
    if isinstance(op, LoopLike) and op.bounds:
        parts = [part for bounds in op.bounds for part in bounds[:3]]
        groups = [part.operands if isinstance(part, AffineBound) else [part] for part in parts]
        return [value for group in groups for value in group if isinstance(value, Value)]
    if isinstance(op, LoopLike):
        own = [end.operands[: len(end.operands) - len(end.handed_on)] for end in op.exits]
        return [value for values in own for value in values] or op.results
    if isinstance(op, HasEdges):
        return op.operands[: len(op.operands) - sum(len(values) for _, values in op.edges)]
    return op.operands


def integer_set_of(op: Operation) -> IntegerSet | None:
    """The set that a branch tests its operands against."""
    sets = [attr.value for attr in op.attrs.values() if isinstance(attr, IntegerSetAttr)]
    return sets[0] if sets and isinstance(op, RegionBranch) else None


def aborts(block: Block) -> bool:
    """Whether a run that enters the block is sure to be undefined."""
    seen = set()
    while block not in seen:
        seen.add(block)
        for op in block:
            if isinstance(op, ub.Unreachable | llvm.Unreachable):
                return True
            if isinstance(op, cf.Assert) and constant_int(op.condition) == 0:
                return True
        if len(block.successors) == 1:
            block = block.successors[0]
    return False


class BlockGraph:
    """The blocks of one region."""

    def __init__(self, region: Region) -> None:
        self.tree = DominatorTree(region)
        self.ways_in: dict[Block, list[Block]] = {block: [] for block in region.blocks}
        for block in region.blocks:
            for successor in block.successors:
                self.ways_in[successor].append(block)
        self._parents = {c: block for block, each in self.tree.children.items() for c in each}

    def branches_to(self, block: Block) -> list[Operation]:
        """The branches that decide by which way, and how often, control enters a block."""
        found, seen, parent = [block], {block}, self._parents.get(block)
        for each in found:
            if each is not parent:
                found += [other for other in dict.fromkeys(self.ways_in[each]) if other not in seen]
                seen.update(self.ways_in[each])
        repeats = any(each is not parent for each in self.ways_in[block])
        found = [each for each in found[not repeats :] if len(each.successors) > 1]
        if repeats and len(self.ways_in[block]) == 2:
            # With one way back, only the ways out of the loop decide how often it is taken.
            loop = {each for each in seen if self.tree.dominates(block, each)}
            if not loop.issuperset(self.ways_in[block]) and not loop.isdisjoint(
                self.ways_in[block]
            ):
                found = [
                    each
                    for each in found
                    if any(to not in loop and not aborts(to) for to in each.successors)
                ]
        return [each.terminator for each in found]

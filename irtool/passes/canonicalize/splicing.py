"""The blocks of an op such as `scf.execute_region` become blocks of the region around it."""

from __future__ import annotations

from typing import TypeGuard

from irtool.dialects import cf
from irtool.ir.core import Block, Operation, Region
from irtool.ir.interfaces import InlinableFunction, RegionBranch, ReturnLike, runs_of
from irtool.ir.unknown import UnknownOp
from irtool.rewrite import Builder
from irtool.rewrite.regions import takes_blocks


def can_splice(op: Operation) -> TypeGuard[RegionBranch]:
    if not (isinstance(op, RegionBranch) and op.is_transparent and takes_blocks(op)):
        return False
    if not (isinstance(op.parent_op, InlinableFunction) or runs_of(op.parent_op) == "once"):
        return False
    return not any(isinstance(block.last, UnknownOp) for block in op.regions[0].blocks)


def splice_all(region: Region, build: Builder) -> None:
    """One walk for all of them, so that each op moves once."""
    for block in region.take_blocks().blocks:
        current = region.append(block)
        for op in list(block):
            if current is not block:
                build.at_end(current).move(op)
            if can_splice(op):
                current = _splice(op, region, build.on_behalf_of(op))


def _splice(op: RegionBranch, region: Region, build: Builder) -> Block:
    """Returns the block for the ops after `op`."""
    tail, blocks = Block(op.result_types), op.regions[0].take_blocks().blocks
    build.insert(cf.Br(op.entry_operands(op.regions[0]), successors=blocks[:1]))
    for block in blocks:
        region.append(block).name = None
        if isinstance(end := block.terminator, ReturnLike):
            build.replace(end, cf.Br(end.handed_on, successors=[tail]))
    region.append(tail)
    build.replace(op, tail.args)
    return tail

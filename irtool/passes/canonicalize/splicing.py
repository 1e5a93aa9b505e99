"""The blocks of an `scf.execute_region` become blocks of the region around it."""

from __future__ import annotations

from irtool.dialects import cf
from irtool.ir.core import Block, Operation, Region
from irtool.ir.unknown import UnknownOp
from irtool.rewrite import Builder

# Named, not imported, so that a program without these ops does not load their dialects.
_EXECUTE_REGION = "scf.execute_region"
_HOSTS = ("func.func", _EXECUTE_REGION)


def can_splice(op: Operation) -> bool:
    if op.name != _EXECUTE_REGION or "no_inline" in op.attrs:
        return False
    if op.parent_op is None or op.parent_op.name not in _HOSTS:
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


def _splice(op: Operation, region: Region, build: Builder) -> Block:
    """Returns the block for the ops after `op`."""
    tail, blocks = Block(op.result_types), op.regions[0].take_blocks().blocks
    build.insert(cf.Br(successors=blocks[:1]))
    for block in blocks:
        region.append(block).name = None
        if (end := block.terminator).name == "scf.yield":
            build.replace(end, cf.Br(end.operands, successors=[tail]))
    region.append(tail)
    build.replace(op, tail.args)
    return tail

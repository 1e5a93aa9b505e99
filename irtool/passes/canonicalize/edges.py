"""Reading and changing the edges between the blocks of a region."""

from __future__ import annotations

from collections.abc import Sequence, Set

from irtool.ir.core import Block, Operation, Region
from irtool.ir.traits import Branch, Edge
from irtool.rewrite import Builder

Incoming = list[tuple[Operation, int]]
"""Each terminator that leads to a block, with the number of that successor."""


def incoming_edges(region: Region) -> dict[Block, Incoming]:
    incoming: dict[Block, Incoming] = {block: [] for block in region.blocks}
    for block in region.blocks:
        for index, successor in enumerate(block.successors):
            incoming[successor].append((block.terminator, index))
    return incoming


def redirect(branch: Branch, edges: Sequence[Edge], build: Builder) -> None:
    if list(edges) != branch.edges:
        build.replace(branch, branch.with_edges(edges))


def erase_blocks(region: Region, blocks: Set[Block], build: Builder) -> None:
    for block in region.blocks:
        if block in blocks:
            for op in block:
                build.erase(op)
            block.parent = None
    region.blocks = [block for block in region.blocks if block not in blocks]

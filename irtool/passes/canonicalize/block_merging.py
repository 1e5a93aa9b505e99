"""Makes one block of several that do the same. Operands in which they differ become arguments."""

from __future__ import annotations

from collections import defaultdict

from irtool.ir.core import Block, Region, Value
from irtool.ir.dominance import reverse_postorder
from irtool.ir.traits import AffineScope, Branch, Edge
from irtool.ir.unknown import UnknownOp
from irtool.passes.canonicalize.edges import erase_blocks, incoming_edges, redirect
from irtool.rewrite import Builder


def merge_equal_blocks(region: Region, build: Builder) -> None:
    sources = {
        block: [op.parent for op, _ in edges if op.parent]
        for block, edges in incoming_edges(region).items()
    }
    # Elsewhere an argument could not stand where an affine op needs a symbol.
    may_differ = isinstance(region.parent, AffineScope)
    merged: set[Block] = set()
    for level in _levels(region):
        groups: dict[object, list[Block]] = defaultdict(list)
        for block in level:
            is_redirectable = all(isinstance(each.last, Branch) for each in sources[block])
            if block is not region.entry and is_redirectable and _is_self_contained(block):
                groups[_outline(block, may_differ)].append(block)
        detours: dict[Block, Edge] = {}
        for group in groups.values():
            if len(group) > 1:
                detours |= _merge(group, build)
                merged.update(group[1:])
        for source in dict.fromkeys(source for block in detours for source in sources[block]):
            if isinstance(branch := source.last, Branch):
                redirect(branch, [_divert(edge, detours) for edge in branch.edges], build)
    erase_blocks(region, merged, build)


def _divert(edge: Edge, detours: dict[Block, Edge]) -> Edge:
    target, extra = detours.get(edge[0], (edge[0], ()))
    return target, edge[1] + extra


def _levels(region: Region) -> list[list[Block]]:
    """The blocks that have no back edge, by their distance from the end. Equal blocks share one."""
    heights: dict[Block, int] = {}
    levels: dict[int, list[Block]] = defaultdict(list)
    for block in reversed(reverse_postorder(region)):
        known = [heights[successor] for successor in block.successors if successor in heights]
        heights[block] = max(known, default=0) + 1
        if len(known) == len(block.successors):
            levels[heights[block]].append(block)
    place = {block: index for index, block in enumerate(region.blocks)}
    return [sorted(levels[height], key=place.__getitem__) for height in sorted(levels)]


def _is_self_contained(block: Block) -> bool:
    if any(op.regions or isinstance(op, UnknownOp) for op in block):
        return False
    return all(user.parent is block for value in block.own_values() for user in value.users)


def _outline(block: Block, may_differ: bool) -> tuple[object, ...]:
    numbers = {value: number for number, value in enumerate(block.own_values())}
    return block.arg_types, *(
        (
            type(op),
            frozenset(op.attrs.items()),
            op.result_types,
            op.successors,
            *(numbers.get(value, value.type if may_differ else value) for value in op.operands),
        )
        for op in block
    )


def _merge(group: list[Block], build: Builder) -> dict[Block, Edge]:
    """Make the first block serve for all. Returns where each edge goes now, and what it adds."""
    first = group[0]
    new_args: dict[tuple[Value, ...], Value] = {}
    for ops in zip(*group, strict=True):
        for index, values in enumerate(zip(*(op.operands for op in ops), strict=True)):
            if values[0].block is not first and len(set(values)) > 1:
                if values not in new_args:
                    new_args[values] = first.add_arg(values[0].type)
                build.set_operand(ops[0], index, new_args[values])
    return {
        block: (first, tuple(values[at] for values in new_args)) for at, block in enumerate(group)
    }

"""After each sweep of the patterns, the pass tidies the blocks of each region whose op is known.

These steps have no names. The first three always run:

- A branch to a block that only jumps on goes straight to where that block leads.
- A block that only one `cf.br` leads to is joined to the block that holds the branch.
- An `scf.execute_region` with several blocks gives them to the region around it. It must stand
  directly in a function or in another such op, and must not be marked `no_inline`.

These run unless `region-simplify` is `disabled`:

- A block argument that gets the same value on every edge is replaced by that value.
- A branch that repeats the test of an earlier branch takes the edge that is known by then.
- A `cf.cond_br` with one target for both edges becomes a `cf.br`, with an `arith.select` for each
  argument. Unlike in mlir-opt 22, it stays if an argument is a tensor of unknown size, because the
  operands of a select must have the same shape.
- Unreachable blocks are erased, and so are ops and block arguments that only feed each other. A
  reachable cycle of blocks stays, because it may never end.

With `region-simplify=aggressive`, blocks that do the same are merged too.
"""

from __future__ import annotations

from collections import Counter

from irtool.dialects import cf
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.dominance import reverse_postorder
from irtool.ir.effects import is_removable
from irtool.ir.traits import Branch, Edge, GraphRegions, IsolatedFromAbove
from irtool.ir.unknown import UnknownOp
from irtool.passes.canonicalize.block_merging import merge_equal_blocks
from irtool.passes.canonicalize.edges import erase_blocks, incoming_edges, redirect
from irtool.passes.canonicalize.propagation import propagate_along_edges
from irtool.passes.canonicalize.splicing import can_splice, splice_all
from irtool.rewrite import Builder


def simplify_regions(root: Operation, build: Builder, level: str) -> None:
    """`level` is the value of the option `region-simplify`."""
    hosts: set[Operation | None] = set()
    for op in reversed(root.ops_with_regions()):
        if isinstance(op, UnknownOp):
            continue
        if op in hosts:
            splice_all(op.regions[0], build)
        if can_splice(op):
            hosts.add(op.parent_op)
        for region in op.regions:
            if len(region.blocks) > 1:
                _simplify_control_flow(region, build, level)
            elif region.blocks and isinstance(op, GraphRegions) and level != "disabled":
                _erase_dead_values(region, build)


def _simplify_control_flow(region: Region, build: Builder, level: str) -> None:
    _skip_empty_blocks(region, build)
    if level != "disabled":
        propagate_along_edges(region, build)
        erase_blocks(region, set(region.blocks).difference(reverse_postorder(region)), build)
        _erase_dead_values(region, build)
    _join_blocks(region, build)
    if level == "aggressive":
        merge_equal_blocks(region, build)


def _only_jumps(block: Block) -> bool:
    jump = block.first
    if not isinstance(jump, cf.Br) or jump.attrs:
        return False
    return all(user is jump for arg in block.args for user in arg.users)


def _skip_empty_blocks(region: Region, build: Builder) -> None:
    """An edge to a block that only jumps on goes straight to where that leads."""
    skipped: set[Block] = set()

    def shorten(edge: Edge) -> Edge:
        block, values = edge
        if block not in skipped:
            return edge
        given: dict[Value, Value] = dict(zip(block.args, values, strict=True))
        jump = block.terminator
        return jump.successors[0], tuple(given.get(value, value) for value in jump.operands)

    done: set[Block] = set()
    for block in reversed(reverse_postorder(region)):
        if isinstance(branch := block.last, Branch):
            redirect(branch, [shorten(edge) for edge in branch.edges], build)
        # A circle of empty blocks has no end to go to.
        if _only_jumps(block) and ((to := block.successors[0]) in done or not _only_jumps(to)):
            skipped.add(block)
        done.add(block)


def _join_blocks(region: Region, build: Builder) -> None:
    """A block that only one plain jump leads to becomes part of the block that jumps."""
    entrances = Counter(successor for block in region.blocks for successor in block.successors)
    joined: set[Block] = set()
    for block in reverse_postorder(region):
        while isinstance(jump := block.last, cf.Br) and entrances[jump.dest] == 1:
            joined.add(jump.dest)
            build.at_end(block).inline(jump.dest, jump.operands)
            build.erase(jump)
    erase_blocks(region, joined, build)


def _erase_dead_values(region: Region, build: Builder) -> None:
    """Erase the ops and block arguments that only feed each other."""
    incoming = incoming_edges(region)
    ops = [op for block in region.blocks for op in block]
    removable = {op for op in ops if is_removable(op)}
    needed = [value for op in ops if op not in removable for value in _inputs(op)]
    for block, edges in incoming.items():
        if not all(isinstance(op, Branch) for op, _ in edges):
            needed += block.args
    live = set(needed := list(dict.fromkeys(needed)))
    while needed:
        value = needed.pop()
        if (producer := value.producer) in removable:
            removable.remove(producer)
            sources = _inputs(producer)
        elif producer is None and value.block in incoming:
            branches = [(op, at) for op, at in incoming[value.block] if isinstance(op, Branch)]
            sources = [op.successor_operands(at)[value.index] for op, at in branches]
        else:
            continue
        needed += [source for source in dict.fromkeys(sources) if source not in live]
        live.update(sources)

    def without_dead(block: Block, values: tuple[Value, ...]) -> Edge:
        return block, tuple(value for at, value in enumerate(values) if block.args[at] in live)

    for op in ops:
        if op in removable:
            build.erase(op)
        elif isinstance(op, Branch):
            redirect(op, [without_dead(*edge) for edge in op.edges], build)
    for block in region.blocks[1:]:
        block.erase_args([arg.index for arg in block.args if arg not in live])


def _inputs(op: Operation) -> list[Value]:
    """What `op` needs for itself, and so not what a branch only hands on."""
    if isinstance(op, Branch):
        handed_on = Counter(value for _, values in op.edges for value in values)
        return list(Counter(op.operands) - handed_on)
    users = [op] if isinstance(op, IsolatedFromAbove) else op.walk()
    return [value for user in users for value in user.operands]

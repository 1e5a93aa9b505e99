"""Compiles a loop op, or a cycle of blocks, with all the loops inside it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from irtool.interp.compiled.source import Source, is_ours
from irtool.interp.machine import CompiledLoop
from irtool.interp.program import Program
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.op_table import OpTable

Edge = tuple[Block, Sequence[Value]]
# Writing a block in place recurses, and a conditional branch also indents the code.
_MOST_DEPTH = 512
_DEPTH_OF_A_CHOICE = 64

BRANCHES: OpTable[Callable[[Any], tuple[Value | None, Sequence[Edge]]]] = OpTable(
    "compiled branch", "irtool.interp.compiled.dialects"
)
"""Gives the one edge of a branch, or its condition and then the edges for true and for false."""
LOOPS: OpTable[Callable[[Source, Any], None]] = OpTable(
    "compiled loop", "irtool.interp.compiled.dialects"
)
"""Writes a loop that carries `args`. `start` is its range, or else how many trips it has had."""


def compile_loop(program: Program, op: Operation, is_exact: bool) -> CompiledLoop | None:
    write = LOOPS.get(op)
    if not write or not is_ours(op) or any(len(r.blocks) != 1 for r in op.regions):
        return None
    source = Source(program, is_exact)
    write(source, op)
    source.add(f"outcome = {source.boxed(op.results)}")
    captures = dict.fromkeys(value for region in op.regions for value in region.captures())
    return source.finish(captures) if source.is_worthwhile else None


def cycles_of(region: Region) -> dict[Block, Sequence[Block]]:
    """For a block in a cycle, the run of blocks that holds it and all cycles that overlap it."""
    blocks = list(region.blocks)
    places = {block: place for place, block in enumerate(blocks)}
    back = [(places[to], n) for n, b in enumerate(blocks) for to in b.successors if places[to] <= n]
    spans: list[list[int]] = []
    for first, last in sorted(back):
        if spans and first <= spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], last)
        else:
            spans.append([first, last])
    runs = [blocks[first : last + 1] for first, last in spans]
    return {block: run for run in runs for block in run}


def compile_blocks(
    program: Program, blocks: Sequence[Block], is_exact: bool
) -> dict[Block, CompiledLoop]:
    """The code, for each block at which it can start. It returns the jump that leaves `blocks`."""
    source = Source(program, is_exact)
    writer = _Blocks(source, blocks)
    writer.write()
    if not source.is_worthwhile:
        return {}
    inside = set(blocks)
    used = dict.fromkeys(v for b in blocks for op in b for each in op.walk() for v in each.operands)
    region = blocks[0].parent

    def leaves_its_block(value: Value) -> set[Block]:
        users = (each for user in value.users for each in (user, *user.ancestors()))
        return {op.parent for op in users if op.parent and op.parent.parent is region} - {
            value.block
        }

    own = [v for v in source.locals if v.block in inside and leaves_its_block(v)]
    around = {op.parent for op in (blocks[0].terminator, *blocks[0].terminator.ancestors())}
    regions = {block.parent for block in around if block}
    outer = [v for v in used if v.block and v.block not in inside and v.block.parent in regions]
    # The machine may go on in one of `blocks` too, so it gets back all that crosses a block's end.
    return dict.fromkeys(writer.labels, source.finish([*outer, *own], own))


class _Blocks:
    """A block with one way in is written where that leads to it. The others get a number."""

    def __init__(self, source: Source, blocks: Sequence[Block]) -> None:
        self._source, self._inside = source, set(blocks)
        ways = Counter(to for block in blocks for to in block.successors)
        depths, self.labels = dict[Block, int](), dict[Block, int]()
        for block in blocks:
            if ways[block] != 1 or depths.get(block, _MOST_DEPTH) >= _MOST_DEPTH:
                self.labels[block], depths[block] = len(self.labels), 0
            if BRANCHES.get(block.terminator):
                deeper = _DEPTH_OF_A_CHOICE if len(block.successors) > 1 else 1
                for to in block.successors:
                    depths.setdefault(to, depths[block] + deeper)

    def write(self) -> None:
        source = self._source
        source.add(f"label = {source.refer(self.labels)}[start]")
        for block, label in self.labels.items():
            if block.args:
                with source.under(f"if label == {label}:"):
                    source.take(block.args, "args")
        with source.under("while label >= 0:"):
            self._dispatch(list(self.labels))

    def _dispatch(self, blocks: list[Block]) -> None:
        source, half = self._source, len(blocks) // 2
        if not half:
            with source.under("while True:"):
                self._block(blocks[0], blocks[0])
            return
        with source.under(f"if label < {self.labels[blocks[half]]}:"):
            self._dispatch(blocks[:half])
        with source.under("else:"):
            self._dispatch(blocks[half:])

    def _block(self, block: Block, head: Block) -> None:
        source, end = self._source, block.terminator
        source.block(block)
        if describe := BRANCHES.get(end):
            condition, edges = describe(end)
            if any(to in self.labels for to, _ in edges):
                number, source.branches = source.branches, source.branches + 1
                source.add(
                    f"if untold[{number}]: untold[{number}] -= 1; frame.tell({source.site(end)})"
                )
            if condition is None:
                return self._jump(*edges[0], head)
            source.add(f"taken = {source.name(condition)}")
            for edge, case in zip(edges, ("True", "False"), strict=True):
                with source.under(f"if taken is {case}:"):
                    self._jump(*edge, head)
        source.add(source.by_machine(end))
        for to in dict.fromkeys(end.successors):
            if to in self.labels and not describe:
                with source.under(f"if outcome.block is {source.refer(to)}:"):
                    source.take(to.args, "outcome.args")
                    source.add(f"label = {self.labels[to]}; break")
        source.add("label = -1; break")
        return None

    def _jump(self, to: Block, values: Sequence[Value], head: Block) -> None:
        source = self._source
        if to not in self._inside:
            source.add(f"outcome = Jump({source.refer(to)}, {source.boxed(values)})")
            source.add("label = -1; break")
            return
        source.assign(to.args, source.all(values))
        if to not in self.labels:
            self._block(to, head)
        else:
            source.add("continue" if to is head else f"label = {self.labels[to]}; break")

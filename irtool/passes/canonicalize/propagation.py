"""Carries what is known along the edges of a region, so that a chain of branches folds at once."""

from __future__ import annotations

from irtool.dialects import arith, cf
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.dominance import DominatorTree, reverse_postorder
from irtool.ir.traits import Branch, Elementwise
from irtool.ir.types import I1, has_open_sizes
from irtool.passes.canonicalize.cf import jump, keep_cases, switch_edge, take_known_edge
from irtool.passes.canonicalize.edges import Incoming, incoming_edges
from irtool.passes.canonicalize.general import fold_constants
from irtool.rewrite import Builder, Outcome


def propagate_along_edges(region: Region, build: Builder) -> None:
    """May leave blocks unreachable, which the caller must erase."""
    order, tree = reverse_postorder(region), DominatorTree(region)
    place = {block: index for index, block in enumerate(order)}
    backward = {
        block: [(op, at) for op, at in edges if op.parent and place.get(op.parent, -1) >= own]
        for block, edges in incoming_edges(region).items()
        if (own := place.get(block)) is not None
    }
    forward: dict[Block, Incoming] = {block: [] for block in order}
    tested: dict[Value, dict[int, Block]] = {}
    for block in order:
        if forward[block]:
            edges = forward[block] + backward[block]
            _use_entrances(block, edges, build)
            if len(edges) == 1 and isinstance(branch := edges[0][0], cf.CondBr):
                tested.setdefault(branch.condition, {})[edges[0][1]] = block
        elif block is not region.entry and all(
            op.parent and tree.dominates(block, op.parent) for op, _ in backward[block]
        ):
            continue
        for op in block:
            if isinstance(op, Elementwise):
                _replace(op, fold_constants(op, build.before(op)), build)
            elif isinstance(op, cf.CondBr | cf.Switch):
                _replace(op, take_known_edge(op, build), build)
        if isinstance(last := block.last, cf.CondBr):
            for index, reached in tested.get(last.condition, {}).items():
                if tree.dominates(reached, block):
                    _replace(last, jump(last, index), build)
                    break
        for index, successor in enumerate(block.successors):
            if place[successor] > place[block]:
                forward[successor].append((block.terminator, index))


def _replace(op: Operation, outcome: Outcome, build: Builder) -> None:
    if isinstance(outcome, Operation):
        outcome.copy_location(op)
    if isinstance(outcome, Operation | list):
        build.replace(op, outcome)


def _use_entrances(block: Block, edges: Incoming, build: Builder) -> None:
    passed = [op.successor_operands(at) for op, at in edges if isinstance(op, Branch)]
    if len(passed) < len(edges):
        return
    for arg in block.args:
        values = {values[arg.index] for values in passed} - {arg}
        if len(values) == 1:
            build.replace_uses(arg, values.pop())
    branch, index = edges[0]
    if isinstance(branch, cf.CondBr) and len(edges) == 1:
        _assume_condition(block, branch, index == 0, build)
    elif isinstance(branch, cf.CondBr) and [op for op, _ in edges] == [branch, branch]:
        _select_arguments(branch, build)
    elif isinstance(branch, cf.Switch) and len(edges) == 1:
        _assume_case(block, branch, index, build)


def _assume_condition(block: Block, branch: cf.CondBr, holds: bool, build: Builder) -> None:
    condition = branch.condition
    if users := [op for op in block if condition in op.operands]:
        constant = arith.Constant.number(holds, I1).copy_location(branch)
        known = build.at_start(block).insert(constant).result
        for op in users:
            build.set_operands(op, [known if old is condition else old for old in op.operands])


def _assume_case(block: Block, outer: cf.Switch, index: int, build: Builder) -> None:
    inner = block.last
    if not isinstance(inner, cf.Switch) or inner.flag is not outer.flag:
        return
    if index:
        _replace(inner, jump(inner, switch_edge(inner, outer.cases[index - 1])), build)
    else:
        ruled_out = set(outer.cases)
        kept = [at for at, case in enumerate(inner.cases, 1) if case not in ruled_out]
        _replace(inner, keep_cases(inner, kept), build)


def _select_arguments(branch: cf.CondBr, build: Builder) -> None:
    """Both edges lead to one block, so only the values that they pass differ."""
    if any(map(has_open_sizes, branch.true_dest.arg_types)):
        return
    values = []
    for yes, no in zip(branch.true_operands, branch.false_operands, strict=True):
        select = arith.Select.build(condition=branch.condition, true_value=yes, false_value=no)
        values.append(build.before(branch).insert(select.copy_location(branch)).result)
    _replace(branch, cf.Br.build(dest=branch.true_dest, dest_operands=values), build)

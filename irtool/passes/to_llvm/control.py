"""Loops and branches, as blocks."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from irtool.dialects import cf, llvm, scf
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.dominance import reverse_postorder
from irtool.ir.traits import constant_int
from irtool.ir.types import I1, bit_width
from irtool.passes.to_llvm.code import Edge, Refused
from irtool.passes.to_llvm.lowering import CONTROL, Lowering, Tile, blaming
from irtool.rewrite import Builder


def _finish(lo: Lowering, block: Block, arguments: Sequence[Tile] = ()) -> list[Value]:
    """Write the code of `block`, and give what it yields."""
    end = lo.inline(block, arguments)
    if not isinstance(end, scf.Yield | scf.Condition):
        raise Refused(f"its body ends in '{end.name}'")
    return lo.flat(end.operands)


class Jumps:
    """Jumps between the blocks that stand for the regions of one op."""

    def __init__(self, lo: Lowering, op: Operation) -> None:
        self._code, self.fence = lo.code, lo.fence_for(op)

    def jump(self, block: Block, values: Sequence[Value]) -> None:
        self.fence()
        self._code.jump(block, values)

    def branch(self, condition: Value, yes: Edge, no: Edge) -> None:
        self.fence()
        self._code.branch(condition, yes, no)


def _may_wrap(op: scf.For) -> bool:
    upper, step = constant_int(op.upper_bound), constant_int(op.step)
    if upper is None or step is None or min(upper, step) < 0:
        return step != 1
    return upper + step > 1 << bit_width(op.step.type) - 1


@CONTROL.register(scf.For)
def _for(lo: Lowering, op: scf.For) -> Sequence[Tile]:
    code, flow, body = lo.code, Jumps(lo, op), op.body.entry
    if op.step.type is I1:
        raise Refused("its counter is an i1")
    lower, upper, step = lo.flat(op.operands[:3])
    may_wrap = _may_wrap(op)
    header, inside, after = lo.new_block(body.args), Block(), Block()
    flow.jump(header, [lower, *lo.flat(op.inits)])
    lo.code.enter(header)
    counter = header.args[0]
    goes_on = code.compare("ult" if op.unsigned else "slt", counter, upper)
    flow.branch(goes_on, (inside, ()), (after, ()))
    lo.code.enter(inside)
    yielded = _finish(lo, body, lo.grouped(body.args, header.args))
    following = code.binary(llvm.Add, counter, step)
    if may_wrap:
        # The last step stops at the bound, since one beyond it could wrap around.
        has_room = code.compare("ugt", code.binary(llvm.Sub, upper, counter), step)
        following = code.select(has_room, following, upper)
    flow.jump(header, [following, *yielded])
    lo.code.enter(after)
    return lo.grouped(op.results, header.args[1:])


@CONTROL.register(scf.While)
def _while(lo: Lowering, op: scf.While) -> Sequence[Tile]:
    flow, header, inside, after = Jumps(lo, op), lo.new_block(op.inits), Block(), Block()
    flow.jump(header, lo.flat(op.inits))
    lo.code.enter(header)
    goes_on, *forwarded = _finish(lo, op.before.entry, lo.grouped(op.inits, header.args))
    results = lo.grouped(op.results, forwarded)
    flow.branch(goes_on, (inside, ()), (after, ()))
    lo.code.enter(inside)
    flow.jump(header, _finish(lo, op.after.entry, results))
    lo.code.enter(after)
    return results


def _run_one(
    lo: Lowering, op: Operation, cases: Sequence[tuple[Value, Region]], otherwise: Region
) -> Sequence[Tile]:
    flow, after = Jumps(lo, op), lo.new_block(op.results)
    for condition, region in cases:
        taken, rest = Block(), Block()
        flow.branch(condition, (taken, ()), (rest, ()))
        lo.code.enter(taken)
        flow.jump(after, _finish(lo, region.entry))
        lo.code.enter(rest)
    flow.jump(after, _finish(lo, otherwise.entry) if otherwise.blocks else ())
    lo.code.enter(after)
    return lo.grouped(op.results, after.args)


@CONTROL.register(scf.If)
def _if(lo: Lowering, op: scf.If) -> Sequence[Tile]:
    return _run_one(lo, op, [(lo[op.condition][0], op.then_region)], op.else_region)


@CONTROL.register(scf.IndexSwitch)
def _switch(lo: Lowering, op: scf.IndexSwitch) -> Sequence[Tile]:
    conditions = [lo.code.compare("eq", lo[op.selector][0], case) for case in op.cases]
    return _run_one(lo, op, list(zip(conditions, op.case_regions, strict=True)), op.default_region)


@CONTROL.register(scf.ExecuteRegion)
def _execute(lo: Lowering, op: scf.ExecuteRegion) -> Sequence[Tile]:
    flow, after = Jumps(lo, op), lo.new_block(op.results)
    lower_blocks(lo, op, [], scf.Yield, lambda end: flow.jump(after, lo.flat(end.operands)))
    lo.code.enter(after)
    return lo.grouped(op.results, after.args)


def lower_blocks(
    lo: Lowering,
    op: Operation,
    arguments: Sequence[Tile],
    way_out: type[Operation] | tuple[type[Operation], ...],
    leave: Callable[[Operation], object],
) -> None:
    """Write the code of those blocks of `op` that can run. `leave` writes that of a `way_out`."""
    flow, order = Jumps(lo, op), reverse_postorder(op.regions[0])
    twins = {block: lo.twin_of(block) for block in order[1:]}
    for block in order:
        if block in twins:
            lo.code.enter(twins[block])
            arguments = lo.received(block, twins[block])
        lo.code.source = end = lo.inline(block, arguments)
        with blaming(end):
            if isinstance(end, way_out):
                if twins:
                    # The ways out will join, so this is a jump between blocks too.
                    flow.fence()
                leave(end)
            elif isinstance(end, cf.Br):
                flow.jump(twins[end.dest], lo.passed(end.operands))
            elif isinstance(end, cf.CondBr):
                yes, no = ((twins[dest], lo.passed(values)) for dest, values in end.edges)
                flow.branch(lo[end.condition][0], yes, no)
            else:
                lo.end_block(end, [twins[dest] for dest in end.successors])


def make_loops_sequential(root: Operation) -> None:
    """Turn the parallel loops inside `root` into `scf.for`, where that can say the same."""
    for op in root.walk()[1:]:
        is_plain_forall = isinstance(op, scf.Forall) and not op.results
        if is_plain_forall or (isinstance(op, scf.Parallel) and not op.unsigned):
            from irtool.transforms.loops import sequential  # Most programs have no such loop.

            assert isinstance(op, scf.Forall | scf.Parallel)
            sequential(op, Builder(op))

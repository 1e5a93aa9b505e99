"""Loops and branches, as blocks."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from irtool.dialects import cf, llvm, scf
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.dominance import reverse_postorder
from irtool.ir.types import I1
from irtool.passes.triton_to_llvm.layout import Refused
from irtool.passes.triton_to_llvm.lowering import (
    ANY_ACCESS,
    Access,
    Lowering,
    Tile,
    blaming,
    lowers,
)


def _finish(lo: Lowering, block: Block, arguments: Sequence[Tile] = ()) -> list[Value]:
    """Write the code of `block`, and give what it yields."""
    end = lo.inline(block, arguments)
    if not isinstance(end, scf.Yield | scf.Condition):
        raise Refused(f"its body ends in '{end.name}'")
    return lo.flat(end.operands)


@lowers(scf.For)
def _for(lo: Lowering, op: scf.For) -> Sequence[Tile]:
    code, body = lo.code, op.body.entry
    if op.step.type is I1:
        raise Refused("it counts in i1")
    lower, upper, step = lo.flat(op.operands[:3])
    header, inside, after = lo.new_block(body.args), Block(), Block()
    code.jump(header, [lower, *lo.flat(op.inits)])
    code.enter(header)
    pending = lo.pending = lo.pending | lo.accesses_in(op)
    counter = header.args[0]
    code.branch(code.compare("ult" if op.unsigned else "slt", counter, upper), inside, after)
    code.enter(inside)
    yielded = _finish(lo, body, lo.grouped(body.args, header.args))
    # The last step stops at the bound, since one beyond it could wrap around.
    has_room = code.compare("ugt", code.binary(llvm.Sub, upper, counter), step)
    code.jump(
        header, [code.select(has_room, code.binary(llvm.Add, counter, step), upper), *yielded]
    )
    code.enter(after)
    lo.pending = pending
    return lo.grouped(op.results, header.args[1:])


@lowers(scf.While)
def _while(lo: Lowering, op: scf.While) -> Sequence[Tile]:
    code = lo.code
    header, inside, after = lo.new_block(op.inits), Block(), Block()
    code.jump(header, lo.flat(op.inits))
    code.enter(header)
    lo.pending |= lo.accesses_in(op)
    goes_on, *forwarded = _finish(lo, op.before.entry, lo.grouped(op.inits, header.args))
    results, pending = lo.grouped(op.results, forwarded), lo.pending
    code.branch(goes_on, inside, after)
    code.enter(inside)
    code.jump(header, _finish(lo, op.after.entry, results))
    code.enter(after)
    lo.pending = pending
    return results


def _run_one(
    lo: Lowering, op: Operation, cases: Sequence[tuple[Value, Region]], otherwise: Region
) -> Sequence[Tile]:
    code, before, after = lo.code, lo.pending, lo.new_block(op.results)
    pending: set[Access] = set()

    def run(region: Region) -> None:
        lo.pending = before
        code.jump(after, _finish(lo, region.entry) if region.blocks else ())
        pending.update(lo.pending)

    for condition, region in cases:
        taken, rest = Block(), Block()
        code.branch(condition, taken, rest)
        code.enter(taken)
        run(region)
        code.enter(rest)
    run(otherwise)
    code.enter(after)
    lo.pending = frozenset(pending)
    return lo.grouped(op.results, after.args)


@lowers(scf.If)
def _if(lo: Lowering, op: scf.If) -> Sequence[Tile]:
    return _run_one(lo, op, [(lo[op.condition][0], op.then_region)], op.else_region)


@lowers(scf.IndexSwitch)
def _switch(lo: Lowering, op: scf.IndexSwitch) -> Sequence[Tile]:
    conditions = [lo.code.compare("eq", lo[op.selector][0], case) for case in op.cases]
    return _run_one(lo, op, list(zip(conditions, op.case_regions, strict=True)), op.default_region)


@lowers(scf.ExecuteRegion)
def _execute(lo: Lowering, op: scf.ExecuteRegion) -> Sequence[Tile]:
    after = lo.new_block(op.results)
    lower_blocks(lo, op.body, [], scf.Yield, lambda end: lo.code.jump(after, lo.flat(end.operands)))
    lo.code.enter(after)
    lo.pending = ANY_ACCESS
    return lo.grouped(op.results, after.args)


def lower_blocks(
    lo: Lowering,
    region: Region,
    arguments: Sequence[Tile],
    way_out: type[Operation],
    leave: Callable[[Operation], object],
) -> None:
    """Write the code of the blocks that can run. `leave` writes that of each `way_out`."""
    code, order = lo.code, reverse_postorder(region)
    twins = {block: lo.new_block(block.args) for block in order[1:]}
    for block in order:
        if block in twins:
            code.enter(twins[block])
            arguments, lo.pending = lo.grouped(block.args, code.block.args), ANY_ACCESS
        code.source = end = lo.inline(block, arguments)
        with blaming(end):
            if isinstance(end, way_out):
                leave(end)
            elif isinstance(end, cf.Br):
                code.jump(twins[end.dest], lo.flat(end.operands))
            elif isinstance(end, cf.CondBr):
                branch = llvm.CondBr.build(
                    condition=lo[end.condition][0],
                    true_dest=twins[end.true_dest],
                    true_values=lo.flat(end.true_operands),
                    false_dest=twins[end.false_dest],
                    false_values=lo.flat(end.false_operands),
                )
                code.insert(branch)
            else:
                raise Refused("irtool has no lowering for it")

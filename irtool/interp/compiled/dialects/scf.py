"""The sequential loops and the branch of the scf dialect."""

from __future__ import annotations

from irtool.dialects import scf
from irtool.interp.compiled.loops import LOOPS
from irtool.interp.compiled.source import STRUCTURES, UNUSUAL, Source
from irtool.interp.compiled.structures import (
    counting_loop,
    counting_loop_alone,
    two_ways,
    unless_unusual,
    yield_into,
)
from irtool.interp.dialects.scf import counts_plainly

LOOPS.add([scf.For], counting_loop_alone)


@STRUCTURES.register(scf.For)
def _for(source: Source, op: scf.For) -> bool:
    start, stop, step = source.all(op.operands[:3])
    lines = [f"if {step} <= 0: {UNUSUAL}", f"trips = range({start}, {stop}, {step})"]
    return counts_plainly(op) and counting_loop(source, op, op.operands[:3], op.inits, lines)


@STRUCTURES.register(scf.If)
def _if(source: Source, op: scf.If) -> bool:
    with unless_unusual(source, op, [f"taken = +{source.name(op.operands[0])}"]):
        two_ways(source, op)
    return True


@STRUCTURES.register(scf.While)
def _while(source: Source, op: scf.While) -> bool:
    source.assign(op.before.entry.args, source.all(op.inits))
    _trips(source, op, 0)
    return True


@LOOPS.register(scf.While)
def _while_alone(source: Source, op: scf.While) -> None:
    source.take(op.before.entry.args, "args")
    _trips(source, op, "start")


def _trips(source: Source, op: scf.While, done: int | str) -> None:
    end, count = op.before.entry.terminator, source.fresh()
    condition, *passed = source.all(end.operands)
    source.add(f"{count} = {done}")
    with source.under("while True:"):
        source.block(op.before.entry)
        source.add(f"taken = {condition}", "if taken is False: break")
        source.add(f"if taken is not True: {source.by_machine(end)}")
        source.add(f"{count} += 1")
        source.add(f"if {count} == 2 and observer: observer.repeats({source.refer(op)})")
        source.assign(op.after.entry.args, passed)
        yield_into(source, op.after, op.before.entry.args)
    source.assign(op.results, passed)

"""These patterns hand fewer values into microkernels, and between the stages of a pipeline."""

from __future__ import annotations

from collections.abc import Collection

from irtool.dialects.quidditch_snitch import MemRefMicrokernel, Pipeline
from irtool.ir.cloning import clone
from irtool.ir.core import Block, Operation, Value
from irtool.ir.traits import ConstantLike
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical


@canonical
def sink_constants(op: MemRefMicrokernel, build: Builder) -> Outcome:
    """A constant operand of a microkernel is copied into its body.

    Before: memref.microkernel(%c4) { ^bb0(%n): use(%n) }
    After:  memref.microkernel(%c4) { ^bb0(%n): use(arith.constant 4) }
    """
    inside, has_sunk = build.at_start(op.body.entry), False
    for value, arg in zip(op.inputs, op.body.entry.args, strict=True):
        if arg.users and isinstance(value.producer, ConstantLike):
            build.replace_uses(arg, inside.insert(clone(value.producer)).results[0])
            has_sunk = True
    return has_sunk


@canonical
def drop_needless_operands(op: MemRefMicrokernel, build: Builder) -> Outcome:
    """A microkernel drops the operands that are repeated or unused.

    Before: memref.microkernel(%a, %a, %b) { ^bb0(%x, %y, %z): use(%x, %y) }
    After:  memref.microkernel(%a) { ^bb0(%x): use(%x, %x) }
    """
    block = op.body.entry
    firsts: dict[Value, Value] = {}
    for value, arg in zip(op.inputs, block.args, strict=True):
        build.replace_uses(arg, firsts.setdefault(value, arg))
    return _drop(op, block, {arg.index for arg in block.args if not arg.users}, build)


@canonical
def drop_needless_handovers(op: Pipeline, build: Builder) -> Outcome:
    """A pipeline stage stops yielding a value that comes from outside or that the next one ignores.

    Before: pipeline { ^bb0(%i): A; yield %outer }, { ^bb0(%i, %x): use(%x) }
    After:  pipeline { ^bb0(%i): A }, { ^bb0(%i): use(%outer) }
    """
    has_dropped = False
    for end, stage in op.handovers:
        for value, arg in zip(end.operands, stage.args[1:], strict=True):
            if value.block is not end.parent:
                build.replace_uses(arg, value)
        unused = {arg.index - 1 for arg in stage.args[1:] if not arg.users}
        has_dropped |= _drop(end, stage, unused, build)
    return has_dropped


def _drop(giver: Operation, block: Block, indices: Collection[int], build: Builder) -> bool:
    """Remove operands, and their partners among the last arguments of `block`."""
    if indices:
        first = len(block.args) - len(giver.operands)
        block.erase_args(first + index for index in indices)
        build.set_operands(giver, [v for n, v in enumerate(giver.operands) if n not in indices])
    return bool(indices)

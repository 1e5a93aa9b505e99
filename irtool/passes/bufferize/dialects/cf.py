"""Branches hand their buffers to the arguments of their successors."""

from __future__ import annotations

from irtool.dialects import cf
from irtool.ir.traits import Branch
from irtool.passes.bufferize.analysis.interface import Flow, is_tensor
from irtool.passes.bufferize.model import Model


class Branching(Model[Branch], ops=[cf.Br, cf.CondBr, cf.Switch]):
    def describe(self, op: Branch, flow: Flow) -> None:
        # Each of these ops has the operands for its successors last, and in their order.
        args = [arg for block in op.successors for arg in block.args]
        for index, arg in enumerate(args, len(op.operands) - len(args)):
            if is_tensor(arg):
                flow.forward(op, index, arg)

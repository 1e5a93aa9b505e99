"""Constants and selects."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import arith, memref
from irtool.ir.core import Operation, Value
from irtool.ir.elements import ElementsAttr
from irtool.ir.types import I1, MemRefType
from irtool.passes.bufferize.analysis.interface import Flow, is_tensor
from irtool.passes.bufferize.buffer_types import plain_type
from irtool.passes.bufferize.elementwise import ElementwiseModel
from irtool.passes.bufferize.model import Model
from irtool.passes.bufferize.rewriter import Rewriter


class Constant(Model[arith.Constant], ops=[arith.Constant]):
    def describe(self, op: arith.Constant, flow: Flow) -> None:
        flow.define(op.result, flow.default_space(op.result.type), read_only=True)

    def rewrite(
        self, op: arith.Constant, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        type = plain_type(op.result.type, rewriter.plan.flow.space(op.result))
        if (
            not isinstance(type, MemRefType)
            or not type.is_static
            or not isinstance(op.constant, ElementsAttr)
        ):
            raise rewriter.refusal("a global cannot hold its value")
        name = rewriter.program.constant_global(op, op.constant, type)
        return rewriter.insert(memref.GetGlobal.build(symbol=name, result=type)).results


class Select(ElementwiseModel, ops=[arith.Select]):
    """With one condition for all elements, it picks a buffer."""

    def describe(self, op: Operation, flow: Flow) -> None:
        if not is_tensor(op.operands[0]):
            flow.forward(op, 1, op.results[0])
            flow.forward(op, 2, op.results[0])

    def rewrite(
        self, op: Operation, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value] | None:
        return None if operands[0].type is I1 else super().rewrite(op, operands, rewriter)

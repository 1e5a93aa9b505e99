"""Constants, selects, and arithmetic on whole tensors."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import arith, linalg, memref
from irtool.ir.affine import AffineMap
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.elements import ElementsAttr
from irtool.ir.registry import ops_of
from irtool.ir.traits import Elementwise
from irtool.ir.types import I1, MemRefType, element_of
from irtool.passes.bufferize.analysis.interface import Flow, is_tensor
from irtool.passes.bufferize.buffer_types import (
    plain_type,
)
from irtool.passes.bufferize.registry import Model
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


def elementwise_ops(dialect: str) -> list[type[Operation]]:
    ops = ops_of(dialect).values()
    return [op for op in ops if issubclass(op, Elementwise) and op is not arith.Select]


class ElementwiseModel(Model[Operation], ops=elementwise_ops("arith")):
    """Becomes a `linalg.generic` that applies the op to each element, into new buffers."""

    def on_scalars(self, op: Operation, scalars: Sequence[Value]) -> Operation:
        return op.remake(scalars, map(element_of, op.result_types))

    def rewrite(
        self, op: Operation, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value] | None:
        positions = list(rewriter.plan.flow.uses[op])
        inputs = [operands[position] for position in positions]
        sizes = rewriter.sizes(inputs[0])
        outputs = [rewriter.allocate_for(result, sizes) for result in op.results]
        block = Block(element_of(buffer.type) for buffer in (*inputs, *outputs))
        scalars = dict(zip(positions, block.args, strict=False))
        inner = self.on_scalars(op, [scalars.get(n, value) for n, value in enumerate(operands)])
        block.insert(linalg.Yield.build(values=block.insert(inner).results))
        rewriter.insert(
            linalg.Generic.build(
                inputs=inputs,
                inits=outputs,
                indexing_maps=[AffineMap.identity(len(sizes))] * len(block.args),
                iterator_types=["parallel"] * len(sizes),
                body=Region([block]),
            )
        )
        return outputs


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

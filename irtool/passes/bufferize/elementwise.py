"""Elementwise ops on whole tensors, whatever their dialect."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import linalg
from irtool.dialects.scalar_bodies import has_scalar_form, is_number, on_elements
from irtool.ir.affine import AffineMap
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.traits import Elementwise, NoEffect
from irtool.ir.types import element_of
from irtool.passes.bufferize.model import Model
from irtool.passes.bufferize.rewriter import Rewriter


class ElementwiseModel(Model[Operation]):
    """Becomes a `linalg.generic` that computes each element, into new buffers."""

    def compute(self, op: Operation, elements: Sequence[Value], block: Block) -> Sequence[Value]:
        return on_elements(op, elements, block.insert)

    def rewrite(
        self, op: Operation, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value] | None:
        positions = list(rewriter.plan.flow.uses[op])
        inputs = [operands[position] for position in positions]
        sizes = rewriter.sizes(inputs[0])
        outputs = [rewriter.allocate_for(result, sizes) for result in op.results]
        block = Block(element_of(buffer.type) for buffer in (*inputs, *outputs))
        scalars = dict(zip(positions, block.args, strict=False))
        elements = [scalars.get(n, value) for n, value in enumerate(operands)]
        block.insert(linalg.Yield.build(values=self.compute(op, elements, block)))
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


class AnyElementwise(ElementwiseModel, ops=[Elementwise]):
    def covers(self, op: Operation) -> bool:
        elements = map(element_of, (*op.operand_types, *op.result_types))
        return isinstance(op, NoEffect) and all(map(is_number, elements)) and has_scalar_form(op)

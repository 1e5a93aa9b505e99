"""Elementwise ops on whole tensors, whatever their dialect."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from irtool.dialects.scalar_bodies import has_scalar_form, is_number, on_elements
from irtool.ir.core import Block, Operation, Value
from irtool.ir.traits import Elementwise, NoEffect
from irtool.ir.types import element_of
from irtool.passes.bufferize.model import Model
from irtool.passes.bufferize.rewriter import Rewriter
from irtool.transforms.generics import pointwise


class ElementwiseModel(Model[Operation]):
    """Becomes a `linalg.generic` that computes each element, into new buffers."""

    def compute(self, op: Operation, elements: Sequence[Value], block: Block) -> Sequence[Value]:
        return on_elements(op, elements, block.insert)

    def rewrite(
        self, op: Operation, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value] | None:
        positions = list(rewriter.plan.flow.uses[op])
        sizes = rewriter.sizes(operands[positions[0]])
        outputs = [rewriter.allocate_for(result, sizes) for result in op.results]
        rewriter.insert(pointwise(operands, positions, outputs, partial(self.compute, op)))
        return outputs


class AnyElementwise(ElementwiseModel, ops=[Elementwise]):
    def covers(self, op: Operation) -> bool:
        elements = map(element_of, (*op.operand_types, *op.result_types))
        return isinstance(op, NoEffect) and all(map(is_number, elements)) and has_scalar_form(op)

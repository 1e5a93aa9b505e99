"""Vector ops on tensors. On a buffer, each is the same op."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import vector
from irtool.dialects.vector.accesses import VectorAccess
from irtool.ir.core import Operation, Value
from irtool.passes.bufferize.analysis.interface import Flow, is_tensor
from irtool.passes.bufferize.model import Model
from irtool.passes.bufferize.rewriter import Rewriter


class Access(
    Model[VectorAccess],
    ops=[vector.TransferRead, vector.TransferWrite, vector.Gather, vector.Scatter],
):
    def describe(self, op: VectorAccess, flow: Flow) -> None:
        if op.access == "write" and is_tensor(op.base):
            is_whole = isinstance(op, vector.Transfer) and op.moves_all_of_base
            result = next(iter(op.results), None)
            flow.update(op, op.operands.index(op.base), result, reads=not is_whole)

    def rewrite(
        self, op: VectorAccess, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        if op.access == "read":
            return rewriter.insert(op.remake(operands, op.result_types)).results
        rewriter.insert(op.remake(operands, ()))
        return [operands[op.operands.index(op.base)]] * len(op.results)


class Mask(Model[vector.Mask], ops=[vector.Mask]):
    """Copies that the masked op needs are made in its region, and then moved in front."""

    is_always_rewritten = True

    def describe(self, op: vector.Mask, flow: Flow) -> None:
        for number, result in enumerate(op.results):
            if is_tensor(result):
                flow.forward(op.body.entry.terminator, number, result)

    def rewrite(
        self, op: vector.Mask, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        *inside, end = op.body.entry
        masked: Operation | None = None
        for inner in inside:
            if isinstance(inner, vector.Maskable) or len(inside) == 1:
                masked = inner
            else:
                inner.move_before(op)
        values = list(end.operands)
        if masked is None:
            return values
        new = rewriter.insert(vector.Mask.around(masked.detach(), *operands))
        swapped = dict(zip(masked.results, new.results, strict=True))
        return [swapped.get(value, value) for value in values]

"""A copy of a tensor becomes a transfer into a new buffer, unless the tensor is there already."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import dma, tensor
from irtool.dialects.affine.validity import AffineLoop
from irtool.dialects.quidditch_snitch import Pipeline
from irtool.ir.affine import Dim
from irtool.ir.core import Operation, Value
from irtool.passes.bufferize.analysis.interface import Flow, Space
from irtool.passes.bufferize.buffer_types import plain_type, type_of
from irtool.passes.bufferize.model import Model
from irtool.passes.bufferize.rewriter import Rewriter
from irtool.transforms.index import Entry, apply
from irtool.transforms.slices import Box


def keep_buffer(flow: Flow, op: Operation, index: int, result: Value) -> None:
    """`result` is the operand's own buffer: a copy would be made before the op has waited."""
    flow.view(op, index, result, same=True)
    flow.uses[op][index].is_forced = True


class Start(Model[dma.StartTensorCopy], ops=[dma.StartTensorCopy]):
    def describe(self, op: dma.StartTensorCopy, flow: Flow) -> None:
        if _is_needless(op, flow):
            flow.view(op, 0, op.result, same=True)
        else:
            flow.define(op.result, _space(op))

    def rewrite(
        self, op: dma.StartTensorCopy, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        source, plan = operands[0], rewriter.plan
        if _is_needless(op, plan.flow):
            if type_of(source).memory_space is not _space(op):
                raise rewriter.refusal(f"its source turned out to be {source.type}")
            return [rewriter.cast_shape(source, op.result.type), _completed(rewriter)]
        extents = rewriter.sizes(source)
        axes = zip(op.result.type.shape, extents, op.padding, strict=True)
        sizes = [_sum(terms, op, rewriter) if size is None else size for size, *terms in axes]
        buffer = rewriter.allocate_for(op.result, sizes)
        if not plan.is_needed(op.result):
            return [buffer, _completed(rewriter)]
        if op.is_padded and not op.undef_padding:
            zeroing = rewriter.insert(dma.StartZeroMemTransfer.build(dest=buffer))
            rewriter.insert(dma.WaitForTransfer.build(token=zeroing.token))
        if not plan.is_needed(op.source) or 0 in (*extents, *sizes):
            return [buffer, _completed(rewriter)]
        part = rewriter.subview(buffer, Box.whole(extents)) if extents else buffer
        token = rewriter.insert(dma.StartTransfer.build(source=source, dest=part)).token
        rewriter.remarks.count("transfers")
        if not _is_sure_to_be_awaited(op, rewriter):
            rewriter.build.remark("waits at once, because its own wait is not sure to come first")
            rewriter.insert(dma.WaitForTransfer.build(token=token))
        return [buffer, token]


def _space(op: dma.StartTensorCopy) -> Space:
    return plain_type(op.result.type, op.memory_space).memory_space


def _is_needless(op: dma.StartTensorCopy, flow: Flow) -> bool:
    return not op.is_padded and flow.space(op.source) is _space(op)


def _completed(rewriter: Rewriter) -> Value:
    return rewriter.insert(dma.CompletedToken.build()).token


def _sum(terms: Sequence[Entry], op: Operation, rewriter: Rewriter) -> Entry:
    # In an affine loop, a value may be barred from being a symbol.
    return apply(rewriter.maker(), Dim(0) + Dim(1), terms, as_symbols=not op.enclosing(AffineLoop))


def _is_sure_to_be_awaited(op: dma.StartTensorCopy, rewriter: Rewriter) -> bool:
    """Whether a wait keeps the source alive, and nothing can copy the result before that wait.

    The wait may be in the same block, or in a later stage of a pipeline.
    """
    pending: Value = op.result
    token: Value = op.token
    sources: set[Value] = {op.source}
    while True:
        users = [user for user in pending.users if not isinstance(user, tensor.Dim)]
        if all(isinstance(user, dma.WaitForTensorCopy) for user in users):
            return any(
                user.parent is pending.block
                and user.operands[:2] == (pending, token)
                and user.operands[2] in sources
                for user in users
            )
        end, owner = users[0], users[0].parent_op
        if len(users) > 1 or end.parent is not pending.block or token not in end.operands:
            return False
        stage = dict(owner.handovers).get(end) if isinstance(owner, Pipeline) else None
        if stage is None or rewriter.program.is_excluded(end) or end.operands.count(pending) > 1:
            return False
        handed = dict(zip(end.operands, stage.args[1:], strict=True))
        pending, token = handed[pending], handed[token]
        sources |= {handed[each] for each in sources if each in handed}


class Wait(Model[dma.WaitForTensorCopy], ops=[dma.WaitForTensorCopy]):
    """It counts as a read of the source, so nothing overwrites that while the transfer runs."""

    def describe(self, op: dma.WaitForTensorCopy, flow: Flow) -> None:
        keep_buffer(flow, op, 0, op.result)

    def rewrite(
        self, op: dma.WaitForTensorCopy, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        if not dma.is_completed(op.token):
            rewriter.insert(dma.WaitForTransfer.build(token=op.token))
        return operands[:1]

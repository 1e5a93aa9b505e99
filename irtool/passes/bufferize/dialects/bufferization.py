"""The ops on the border between tensors and buffers."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import bufferization, memref
from irtool.dialects.shaped.rules import mixed_shape
from irtool.ir.core import Operation, Value
from irtool.ir.types import AnyMemRef, TensorType
from irtool.passes.bufferize.analysis.interface import Flow
from irtool.passes.bufferize.buffer_types import plain_type, type_of
from irtool.passes.bufferize.model import Model
from irtool.passes.bufferize.rewriter import Rewriter


class AllocTensor(Model[bufferization.AllocTensor], ops=[bufferization.AllocTensor]):
    def describe(self, op: bufferization.AllocTensor, flow: Flow) -> None:
        inherited = flow.space(op.copy) if op.copy else flow.default_space(op.result.type)
        stated = plain_type(op.result.type, op.memory_space).memory_space
        space = inherited if op.memory_space is None else stated
        flow.define(op.result, space, undefined=op.copy is None)

    def rewrite(
        self, op: bufferization.AllocTensor, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        if op.copy is None:
            type = op.result.type
            sizes = mixed_shape(type, op.dynamic_sizes) if isinstance(type, TensorType) else ()
            return [rewriter.allocate_for(op.result, sizes)]
        buffer = rewriter.allocate_for(op.result, rewriter.sizes(operands[0]))
        rewriter.copy(operands[0], buffer)
        return [buffer]


class DeallocTensor(Model[bufferization.DeallocTensor], ops=[bufferization.DeallocTensor]):
    def describe(self, op: bufferization.DeallocTensor, flow: Flow) -> None:
        """Freeing counts as a write, after which nothing may use the buffer again."""
        use = flow.use(op, 0)
        use.writes = use.pins = True

    def rewrite(
        self, op: bufferization.DeallocTensor, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        rewriter.insert(memref.Dealloc.build(memref=operands[0]))
        return ()


class ToBuffer(Model[bufferization.ToBuffer], ops=[bufferization.ToBuffer]):
    def describe(self, op: bufferization.ToBuffer, flow: Flow) -> None:
        _require_memref(op, op.result)
        flow.read(op, 0, pins=True).writes = not op.read_only

    def rewrite(
        self, op: bufferization.ToBuffer, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        return [rewriter.convert(operands[0], type_of(op.result))]


class ToTensor(Model[bufferization.ToTensor], ops=[bufferization.ToTensor]):
    def describe(self, op: bufferization.ToTensor, flow: Flow) -> None:
        space = _require_memref(op, op.buffer).memory_space
        if op.restrict:
            flow.borrow(op, 0, op.result, space, op.writable)
        else:
            flow.define(op.result, space)

    def rewrite(
        self, op: bufferization.ToTensor, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        if op.restrict:
            return operands
        return [rewriter.duplicate(operands[0], "without 'restrict' anything may write to it")]


def _require_memref(op: Operation, value: Value) -> AnyMemRef:
    if not isinstance(value.type, AnyMemRef):
        raise op.error(f"cannot be bufferized: {value.type} is no memref")
    return value.type


class Materialize(
    Model[bufferization.MaterializeInDestination], ops=[bufferization.MaterializeInDestination]
):
    def describe(self, op: bufferization.MaterializeInDestination, flow: Flow) -> None:
        if op.result:
            flow.update(op, 1, op.result, reads=False, source=op.source, forced=True)

    def rewrite(
        self,
        op: bufferization.MaterializeInDestination,
        operands: Sequence[Value],
        rewriter: Rewriter,
    ) -> Sequence[Value]:
        source, dest = operands
        if source is not dest and not (op.results and rewriter.plan.is_self_copy(op, 1)):
            rewriter.copy(source, dest)
        return [dest] if op.results else []

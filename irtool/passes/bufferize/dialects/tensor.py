"""Tensor ops that read, update or view a buffer. Those that make one are in `filling`."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import arith, builtin, memref, tensor
from irtool.dialects.memref import layouts
from irtool.dialects.scalar_ops import signless
from irtool.dialects.tensor.indexing import SliceInsertion
from irtool.ir.core import Block, Operation, Value
from irtool.ir.types import MemRefType, element_of
from irtool.passes.bufferize.analysis.interface import Flow
from irtool.passes.bufferize.buffer_types import (
    is_contiguous,
    plain_type,
    ranked_type_of,
    type_of,
)
from irtool.passes.bufferize.dialects import filling
from irtool.passes.bufferize.elementwise import ElementwiseModel
from irtool.passes.bufferize.model import Model
from irtool.passes.bufferize.rewriter import Rewriter
from irtool.transforms.slices import Box

__all__ = ["filling"]  # Importing it registers the models of the other tensor ops.


class Query(Model[Operation], ops=[tensor.Dim, tensor.Rank]):
    def describe(self, op: Operation, flow: Flow) -> None:
        flow.inspect(op, 0)

    def rewrite(
        self, op: Operation, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        kind = memref.Dim if isinstance(op, tensor.Dim) else memref.Rank
        return rewriter.insert(kind(operands, op.result_types)).results


class Extract(Model[tensor.Extract], ops=[tensor.Extract]):
    def rewrite(
        self, op: tensor.Extract, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        return rewriter.insert(memref.Load.build(memref=operands[0], indices=op.indices)).results


class Insert(Model[tensor.Insert], ops=[tensor.Insert]):
    def describe(self, op: tensor.Insert, flow: Flow) -> None:
        flow.update(op, 1, op.result, reads=op.result.type.size != 1)

    def rewrite(
        self, op: tensor.Insert, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        rewriter.insert(memref.Store.build(value=op.scalar, memref=operands[1], indices=op.indices))
        return [operands[1]]


class ExtractSlice(Model[tensor.ExtractSlice], ops=[tensor.ExtractSlice]):
    def describe(self, op: tensor.ExtractSlice, flow: Flow) -> None:
        flow.view(op, 0, op.result, part=Box.of(op))

    def rewrite(
        self, op: tensor.ExtractSlice, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        return [rewriter.subview(operands[0], Box.of(op))]


class InsertSlice(Model[SliceInsertion], ops=[SliceInsertion]):
    def describe(self, op: SliceInsertion, flow: Flow) -> None:
        box, shape = Box.of(op).with_constants(), op.whole_type.shape
        is_whole = box.sizes == shape and set(box.offsets) <= {0} and set(box.strides) <= {1}
        if op.results:
            flow.update(op, 1, op.results[0], reads=not is_whole, part=box, source=op.source)
        else:
            flow.update(op, 1, None, reads=False, part=box, source=op.source, forced=True)

    def rewrite(
        self, op: SliceInsertion, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        source, dest = operands[:2]
        if not rewriter.plan.is_self_copy(op, 1):
            part = rewriter.subview(dest, Box.of(op))
            rewriter.copy(source, part)
        return [dest] if op.results else []


class Cast(Model[tensor.Cast], ops=[tensor.Cast]):
    def describe(self, op: tensor.Cast, flow: Flow) -> None:
        flow.view(op, 0, op.result, same=True)

    def rewrite(
        self, op: tensor.Cast, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        return [rewriter.cast_shape(operands[0], op.result.type)]


class Bitcast(ElementwiseModel, ops=[tensor.Bitcast]):
    def compute(self, op: Operation, elements: Sequence[Value], block: Block) -> Sequence[Value]:
        # `arith` takes only signless integers. The other casts vanish in the lowering to LLVM.
        (value,), type = elements, element_of(op.results[0].type)
        for kind, step in (
            (builtin.UnrealizedConversionCast, signless(value.type)),
            (arith.Bitcast, signless(type)),
            (builtin.UnrealizedConversionCast, type),
        ):
            if step is not value.type:
                (value,) = block.insert(kind([value], [step])).results
        return [value]


class Reshaping(Model[Operation]):
    def describe(self, op: Operation, flow: Flow) -> None:
        flow.view(op, 0, op.results[0])


class ExpandShape(Reshaping, ops=[tensor.ExpandShape]):
    def rewrite(
        self, op: Operation, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        assert isinstance(op, tensor.ExpandShape)
        source, groups, shape = operands[0], op.reassociation, op.result.type.shape
        if not groups:
            shape = (1,) * len(shape)
        if ranked_type_of(source).strides_and_offset() is None:
            source = rewriter.duplicate(source, f"the layout of {source.type} cannot be expanded")
        type = layouts.expanded_type(ranked_type_of(source), groups, shape)
        assert type is not None
        sizes = op.output_shape if groups else shape
        view = memref.ExpandShape.build(
            source=source, reassociation=groups, output_shape=sizes, result=type
        )
        return [rewriter.cast_shape(rewriter.make(view), op.result.type)]


class CollapseShape(Reshaping, ops=[tensor.CollapseShape]):
    def rewrite(
        self, op: Operation, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        assert isinstance(op, tensor.CollapseShape)
        source, groups, shape = operands[0], op.reassociation, op.result.type.shape
        if not groups:
            source = rewriter.cast_shape(
                source, op.source.type.with_shape([1] * op.source.type.rank)
            )
        if not is_contiguous(ranked_type_of(source), groups):
            source = rewriter.duplicate(source, f"{source.type} may not be contiguous")
        type = layouts.collapsed_type(ranked_type_of(source), groups, shape)
        assert type is not None
        return [rewriter.make(memref.CollapseShape([source], [type], op.attrs))]


class Reshape(Reshaping, ops=[tensor.Reshape]):
    def rewrite(
        self, op: Operation, operands: Sequence[Value], rewriter: Rewriter
    ) -> Sequence[Value]:
        source, shape = operands
        while not isinstance(source.type, MemRefType) and isinstance(source.producer, memref.Cast):
            source = source.producer.source
        is_plain = isinstance(source.type, MemRefType) and source.type.layout is None
        if not (is_plain or isinstance(source.producer, memref.Reshape)):
            source = rewriter.duplicate(source, f"{source.type} may not be contiguous")
        type = plain_type(op.results[0].type, type_of(source).memory_space)
        return [rewriter.make(memref.Reshape.build(source=source, shape=shape, result=type))]

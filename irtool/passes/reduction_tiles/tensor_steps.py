"""How the ops of the tensor dialect are cut."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from irtool.analysis.constants.scalars import uniform_scalar
from irtool.analysis.integers.linear import Interval
from irtool.dialects import arith, tensor
from irtool.ir.attributes import Attribute
from irtool.ir.cloning import Cloner
from irtool.ir.core import Operation, Value
from irtool.ir.effects import is_effect_free
from irtool.ir.kinds import I64_ARRAY
from irtool.passes.reduction_tiles.steps import (
    PER_ROW,
    Axis,
    Cut,
    Cutter,
    Fact,
    Knowledge,
    Refusal,
    Step,
    Varying,
    first_varying,
    is_tile,
    shape_of,
)
from irtool.transforms.index import compute


def _axis(op: Operation, source: int | None, result: int | None) -> Axis:
    """Of an op whose only tile among its operands is the first."""
    return Axis((source, *[None] * (len(op.operands) - 1)), (result,))


def _interval(step: Step, entry: int | Value) -> Interval:
    if isinstance(entry, int):
        return Interval(entry, entry)
    return step.known.ranges.of(entry).interval


def _with_size(op: Operation, key: str, dim: int, size: int) -> Mapping[str, Attribute]:
    sizes = list(I64_ARRAY.decode(op.attrs[key]))
    sizes[dim] = size
    return {**op.attrs, key: I64_ARRAY.encode(sizes)}


class Pad(Step):
    op: tensor.Pad

    def __init__(self, op: tensor.Pad, axis: Axis, known: Knowledge) -> None:
        super().__init__(op, axis, known)
        ((_, self._dim),) = self.outputs
        size, least = op.result.type.shape[self._dim], _interval(self, op.high[self._dim]).low
        if size is not None and least > 0:
            self.live = size - least

    @classmethod
    def axes(cls, op: tensor.Pad) -> Iterable[Axis]:
        for dim, amounts in enumerate(zip(op.low, op.high, strict=True)):
            if is_effect_free(op):
                yield _axis(op, dim if amounts == (0, 0) else None, dim)

    @property
    def is_cuttable(self) -> bool:
        return bool(self.inputs) or self.live is not None

    def fact(self, operands: Sequence[Fact], cut: Cut) -> Fact:
        op, fill = self.op, self.op.fill
        if op.nofold:
            raise Refusal("a pad is marked nofold", op)
        if fill is None:
            return Varying(op)
        own = uniform_scalar(fill) or (Varying(op) if op.body.defines(fill) else PER_ROW)
        if not self.inputs or own is operands[0]:
            return own
        return first_varying([own, operands[0]]) or PER_ROW

    def cut(self, c: Cutter) -> Sequence[Value]:
        if self.inputs:
            return super().cut(c)
        op, type, high = self.op, c.type_of(self.op.result, self._dim), list(self.op.high)
        high[self._dim] = compute(c.build, arith.SubI, high[self._dim], c.padding)
        if all(entry == 0 for entry in (*op.low, *high)):
            if type is op.source.type:
                return [op.source]
            return c.build.insert(tensor.Cast([op.source], [type])).results
        body = Cloner().region(op.body)
        pad = tensor.Pad.build(source=op.source, low=op.low, high=high, body=body, result=type)
        return c.build.insert(pad).results

    def tail(self, c: Cutter) -> Sequence[Value]:
        if self.inputs:
            return self.resized(c, c.tail_tiles(self), is_tail=True)
        return self.op.body.entry.terminator.operands


class Filled(Step):
    """`tensor.empty`, and a splat of either dialect."""

    op: Operation

    def fact(self, operands: Sequence[Fact], cut: Cut) -> Fact:
        return Varying(self.op) if isinstance(self.op, tensor.Empty) else operands[0]


class Cast(Step):
    op: tensor.Cast

    @classmethod
    def axes(cls, op: tensor.Cast) -> Iterable[Axis]:
        return super().axes(op) if all(map(is_tile, (*op.operands, *op.results))) else ()


class Regrouping(Step):
    """The axis must be alone in its group, but for dimensions of size 1."""

    op: tensor.ExpandShape | tensor.CollapseShape

    @classmethod
    def axes(cls, op: tensor.ExpandShape | tensor.CollapseShape) -> Iterable[Axis]:
        for outer, group in enumerate(op.reassociation):
            dims = [dim for dim in group if op.expanded_type.shape[dim] != 1]
            if len(dims) == 1:
                ends = (outer, dims[0]) if isinstance(op, tensor.ExpandShape) else (dims[0], outer)
                if isinstance(op, tensor.CollapseShape) or isinstance(
                    op.output_shape[dims[0]], int
                ):
                    yield _axis(op, *ends)

    def attrs(self, extent: int) -> Mapping[str, Attribute]:
        if isinstance(self.op, tensor.CollapseShape):
            return self.op.attrs
        return _with_size(self.op, "static_output_shape", self.outputs[0][1], extent)


class Slice(Step):
    """It either takes the whole axis along, or ends it."""

    op: tensor.ExtractSlice

    def __init__(self, op: tensor.ExtractSlice, axis: Axis, known: Knowledge) -> None:
        super().__init__(op, axis, known)
        ((_, self._dim),) = self.inputs
        if not self.outputs:
            lists = op.offsets, op.sizes, op.strides
            offset, size, stride = (_interval(self, each[self._dim]).high for each in lists)
            self.reach = offset + max(size - 1, 0) * max(stride, 0) + 1

    @classmethod
    def axes(cls, op: tensor.ExtractSlice) -> Iterable[Axis]:
        dropped = op.dropped_dims
        for dim, window in enumerate(zip(op.offsets, op.sizes, op.strides, strict=True)):
            is_whole = window == (0, op.source.type.shape[dim], 1) and dim not in dropped
            yield _axis(op, dim, dim - sum(each < dim for each in dropped) if is_whole else None)

    def attrs(self, extent: int) -> Mapping[str, Attribute]:
        if not self.outputs:
            return self.op.attrs
        return _with_size(self.op, "static_sizes", self._dim, extent)

    def cut(self, c: Cutter) -> Sequence[Value]:
        op, source = self.op, c.cut_operands(self)[0]
        is_whole = op.sizes == shape_of(source) and {*op.offsets} == {0} and {*op.strides} == {1}
        if is_whole and source.type is op.result.type:
            return [source]
        return super().cut(c)


class Extract(Step):
    op: tensor.Extract

    def __init__(self, op: tensor.Extract, axis: Axis, known: Knowledge) -> None:
        super().__init__(op, axis, known)
        self.reach = _interval(self, op.indices[self.inputs[0][1]]).high + 1

    @classmethod
    def axes(cls, op: tensor.Extract) -> Iterable[Axis]:
        return [_axis(op, dim, None) for dim in range(op.tensor.type.rank)]


class Dim(Step):
    op: tensor.Dim

    @classmethod
    def axes(cls, op: tensor.Dim) -> Iterable[Axis]:
        rank = 0 if op.dimension is None else len(shape_of(op.source))
        return [_axis(op, dim, None) for dim in range(rank)]

    def cut(self, c: Cutter) -> Sequence[Value]:
        if self.op.dimension != self.inputs[0][1]:
            return super().cut(c)
        return [arith.index_value(c.build, c.extent + c.padding)]

"""Writes the tensor and arith ops that a pad pass has made as StableHLO ops."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from irtool.analysis.sizes import same_size
from irtool.dialects import arith, tensor
from irtool.dialects.builtin import UnrealizedConversionCast
from irtool.dialects.shaped.rules import static_shape
from irtool.dialects.stablehlo import arithmetic, bitwise, comparisons, padding, shapes, slicing
from irtool.dialects.stablehlo.constants import Constant
from irtool.dialects.stablehlo.conversions import Convert
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.elements import DenseElementsAttr, element_bytes
from irtool.ir.sizes import Size, extents
from irtool.ir.symbols import FunctionLike
from irtool.ir.traits import constant_int, constant_of, discardable
from irtool.ir.types import I32, INDEX, TensorType
from irtool.rewrite import Builder
from irtool.transforms.index import Entries, Entry, with_constants

_SIZE = TensorType((), I32)
_BINARY: dict[type[Operation], type[Operation]] = {
    arith.AddF: arithmetic.Add,
    arith.AddI: arithmetic.Add,
    arith.SubI: arithmetic.Subtract,
    arith.MulI: arithmetic.Multiply,
    arith.OrI: bitwise.Or,
    arith.MaxSI: comparisons.Maximum,
    arith.MinSI: comparisons.Minimum,
}
_CORE = ("arith.", "linalg.", "tensor.")


class Speller:
    """`old` are the ops from before the pass. `fills` has the tensor that a scalar stands for."""

    def __init__(self, old: set[Operation], fills: Mapping[Value, Value[Any]]) -> None:
        self._old, self._fills = old, fills

    def spell(self, root: Operation) -> None:
        """In a function that had ops of the core dialects, those stay."""
        mixed = {op.enclosing(FunctionLike) for op in self._old if op.name.startswith(_CORE)}
        new = [op for op in root.walk() if op not in self._old and op.results]
        for op in new:
            is_due = (
                isinstance(op.results[0].type, TensorType)
                and op.enclosing(FunctionLike) not in mixed
            )
            if is_due and (twin := self._twin(op, build := Builder(op))):
                twin.attrs = {**twin.attrs, **discardable(op)}
                build.replace(op, twin)
        for op in reversed(new):
            if op.parent is None or isinstance(op.results[0].type, TensorType):
                continue
            if not op.results[0].users and op.parent_op in self._old:
                op.erase()
            elif isinstance(op, UnrealizedConversionCast) or _has_sign(op):
                source = self._tensor(op.results[0], build := Builder(op))
                build.replace(op, tensor.Extract.build(tensor=source))

    def _twin(self, op: Operation, build: Builder) -> Operation | None:
        type: Any = op.results[0].type
        if op.__class__ in _BINARY:
            return _BINARY[op.__class__](op.operands, [type])
        if isinstance(op, tensor.Cast):
            return Convert(op.operands, [type])
        if isinstance(op, tensor.Concat):
            return slicing.Concatenate.build(inputs=op.inputs, dimension=op.dim, result=type)
        if isinstance(op, tensor.Splat):
            fields = {"source": self._tensor(op.input, build), "dimensions": (), "result": type}
            if type.is_static:
                return shapes.BroadcastInDim.build(**fields)
            return shapes.DynamicBroadcastInDim.build(shape=self._list(op.sizes, build), **fields)
        if isinstance(op, tensor.Pad):
            fill = self._tensor(op.body.entry.terminator.operands[0], build)
            lists = {"low": op.low, "high": op.high, "interior": [0] * type.rank}
            kinds = padding.Pad, padding.DynamicPad
            return self._with_lists(kinds, lists, build, source=op.source, fill=fill, result=type)
        return self._slice(op, build) if isinstance(op, tensor.ExtractSlice) else None

    def _slice(self, op: tensor.ExtractSlice, build: Builder) -> Operation:
        source, type = op.source, op.result.type
        offsets, sizes = with_constants(op.offsets), with_constants(op.sizes)
        ends = [_cropped(*axis) for axis in zip(extents(source), offsets, sizes, strict=True)]
        if not type.is_static and None not in ends and set(op.strides) == {1}:
            # Only a pad can crop some dimensions and keep all of an open one.
            zero = DenseElementsAttr(type.with_shape(()), bytes(element_bytes(type.element)))
            return padding.Pad.build(
                source=source,
                fill=build.insert(Constant.build(value=zero)).result,
                low=[-(offset or 0) for offset in static_shape(offsets)],
                high=ends,
                interior=[0] * type.rank,
                result=type,
            )
        limits: list[Entry] = []
        for offset, size, stride in zip(offsets, sizes, op.strides, strict=True):
            assert isinstance(stride, int)
            if isinstance(offset, int) and isinstance(size, int):
                limits.append(offset + max((size - 1) * stride + 1, 0))
            else:
                terms = [self._size(entry, build) for entry in (offset, size)]
                limits.append(build.insert(arithmetic.Add(terms, [_SIZE])).result)
        lists = {"starts": offsets, "limits": limits, "strides": op.strides}
        kinds = slicing.Slice, slicing.RealDynamicSlice
        return self._with_lists(kinds, lists, build, source=source, result=type)

    def _with_lists(
        self,
        kinds: Sequence[type[Operation]],
        lists: Mapping[str, Entries],
        build: Builder,
        **fields: Any,
    ) -> Operation:
        """The first of `kinds` has the lists as attributes, and the second as operands."""
        if all(isinstance(entry, int) for entries in lists.values() for entry in entries):
            return kinds[0].build(**lists, **fields)
        return kinds[1].build(**{key: self._list(v, build) for key, v in lists.items()}, **fields)

    def _tensor(self, scalar: Value, build: Builder) -> Value:
        type, fill = TensorType((), scalar.type), self._fills.get(scalar)
        if fill is not None and fill.type is type:
            return fill
        if (number := constant_of(scalar)) is not None:
            return build.insert(Constant.build(value=DenseElementsAttr.splat(type, number))).result
        return build.insert(Convert([self._fills[scalar]], [type])).result

    def _size(self, entry: Entry, build: Builder) -> Value:
        if isinstance(entry, Value) and entry.type is not INDEX:
            return entry
        if (number := constant_int(entry)) is not None:
            value = DenseElementsAttr.splat(_SIZE, IntegerAttr(number, I32))
            return build.insert(Constant.build(value=value)).result
        assert isinstance(entry, Value) and entry.producer is not None
        op = entry.producer
        new: Operation
        if isinstance(op, tensor.Dim):
            fields = {"source": op.source, "dimension": op.dimension, "result": _SIZE}
            new = shapes.GetDimensionSize.build(**fields)
        else:
            new = _BINARY[type(op)]([self._size(each, build) for each in op.operands], [_SIZE])
        return build.insert(new).results[0]

    def _list(self, entries: Entries, build: Builder) -> Value:
        one, type = _SIZE.with_shape([1]), _SIZE.with_shape([len(entries)])
        sizes = [self._size(entry, build) for entry in entries]
        parts = [build.insert(shapes.Reshape([size], [one])).result for size in sizes]
        return build.insert(
            slicing.Concatenate.build(inputs=parts, dimension=0, result=type)
        ).result


def _cropped(extent: Size, offset: Entry, size: Entry) -> int | None:
    """The high edge of a pad that ends where this part of a dimension does."""
    if isinstance(extent, int) and isinstance(offset, int) and isinstance(size, int):
        return offset + size - extent
    return 0 if offset == 0 and same_size(size, extent) else None


def _has_sign(op: Operation) -> bool:
    return isinstance(op, arith.Constant) and bool(getattr(op.result.type, "sign", ""))

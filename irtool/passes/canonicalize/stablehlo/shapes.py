"""Rearrangements that do nothing, and two of them that are one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects.stablehlo.padding import Pad
from irtool.dialects.stablehlo.shapes import BroadcastInDim, Reshape, Reverse, Transpose
from irtool.dialects.stablehlo.slicing import Concatenate, DynamicUpdateSlice, Slice
from irtool.dialects.stablehlo.types import is_static_tensor
from irtool.ir.core import Operation, Value
from irtool.ir.traits import is_bare
from irtool.passes.canonicalize.stablehlo.elements import same_as
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import benefit, canonical


def _is_static(op: Operation | None) -> bool:
    if op is None or not is_bare(op):
        return False
    return all(map(is_static_tensor, (*op.operand_types, *op.result_types)))


def _keeps_order(op: Operation | None) -> bool:
    """Whether `op` gives the elements of its source in row-major order, as a reshape does."""
    if not isinstance(op, Reshape | Transpose | BroadcastInDim) or not _is_static(op):
        return False
    if isinstance(op, Reshape):
        return True
    dims = [
        dim for dim, size in zip(_placement(op), op.source.type.shape, strict=True) if size != 1
    ]
    return dims == sorted(dims) and op.source.type.size == op.result.type.size


def _placement(op: Transpose | BroadcastInDim) -> Sequence[int]:
    """For each dimension of the source, that of the result."""
    if isinstance(op, BroadcastInDim):
        return op.dimensions
    return [op.permutation.index(dim) for dim in range(len(op.permutation))]


@benefit(1)
@canonical
def drop_idle(
    op: Reshape | Transpose | BroadcastInDim | Reverse | Slice | Pad, build: Builder
) -> Outcome:
    """A reshape, transpose, broadcast, reverse, slice or pad that changes nothing is removed.

    Before: transpose(%x, dims = [0, 1])
    After:  %x
    """
    if isinstance(op, Pad):
        is_idle = not any((*op.low, *op.high, *op.interior))
    elif isinstance(op, Reverse):
        is_idle = all(op.source.type.shape[dim] == 1 for dim in op.dimensions)
    elif isinstance(op, Transpose) and list(op.permutation) == sorted(op.permutation):
        is_idle = True
    else:
        is_idle = _is_static(op) if isinstance(op, Slice) else _keeps_order(op)
    return same_as(op, op.source) if is_idle else None


@canonical
def compose_reshapes(op: Reshape | Transpose | BroadcastInDim, build: Builder) -> Outcome:
    """Two ops in a row that keep their elements in row-major order become one reshape.

    Such an op is a reshape, or a transpose or broadcast that only moves or adds dimensions of size
    1.

    Before: reshape(reshape(%x : tensor<2x6xf32>) : tensor<12xf32>) : tensor<3x4xf32>
    After:  reshape(%x) : tensor<3x4xf32>
    """
    inner = op.source.producer
    if inner is None or not (_keeps_order(op) and _keeps_order(inner)):
        return None
    return Reshape.build(source=inner.operands[0], result=op.result.type)


@canonical
def compose_placements(op: Transpose | BroadcastInDim, build: Builder) -> Outcome:
    """Two transposes become one, and any other two transposes or broadcasts become one broadcast.

    The first op may also be a reshape that only adds dimensions of size 1.

    Before: transpose(broadcast_in_dim(%x, dims = [0]), dims = [1, 0])
    After:  broadcast_in_dim(%x, dims = [1])
    """
    inner = op.source.producer
    if not isinstance(inner, Transpose | BroadcastInDim | Reshape) or not is_bare(inner):
        return None
    if isinstance(op, Transpose) and isinstance(inner, Transpose) and is_bare(op):
        order = [inner.permutation[dim] for dim in op.permutation]
        return Transpose.build(source=inner.source, permutation=order, result=op.result.type)
    if not (_is_static(op) and _is_static(inner)):
        return None
    first: Sequence[int]
    if isinstance(inner, Reshape):
        first = [dim for dim, size in enumerate(inner.result.type.shape) if size != 1]
        if tuple(inner.result.type.shape[dim] for dim in first) != inner.source.type.shape:
            return None
    else:
        first = _placement(inner)
    dims = [_placement(op)[dim] for dim in first]
    return BroadcastInDim.build(source=inner.source, dimensions=dims, result=op.result.type)


@canonical
def reshape_broadcast_scalar(op: Reshape | Slice | Reverse, build: Builder) -> Outcome:
    """A reshape, slice or reverse of a broadcast scalar is a broadcast of that scalar.

    Before: reshape(broadcast_in_dim(%s, dims = []) : tensor<12xf32>) : tensor<3x4xf32>
    After:  broadcast_in_dim(%s, dims = []) : tensor<3x4xf32>
    """
    inner = op.source.producer
    if not isinstance(inner, BroadcastInDim) or inner.dimensions:
        return None
    new = {"source": inner.source, "dimensions": (), "result": op.result.type}
    return BroadcastInDim.build(**new) if _is_static(op) and is_bare(inner) else None


@canonical
def compose_reverses(op: Reverse, build: Builder) -> Outcome:
    """Two reverses become one, of the dimensions that only one of them names.

    Before: reverse(reverse(%x, dims = [0, 1]), dims = [1])
    After:  reverse(%x, dims = [0])
    """
    inner = op.source.producer
    if not isinstance(inner, Reverse) or not (is_bare(op) and is_bare(inner)):
        return None
    dims = sorted(set(op.dimensions) ^ set(inner.dimensions))
    return Reverse.build(source=inner.source, dimensions=dims, result=op.result.type)


def slice_at(source: Value, starts: Sequence[int], strides: Sequence[int], type: Any) -> Slice:
    """The slice of `source` that has the static `type`."""
    axes = zip(starts, type.shape, strides, strict=True)
    limits = [start + max((size - 1) * stride + 1, 0) for start, size, stride in axes]
    return Slice.build(source=source, starts=starts, limits=limits, strides=strides, result=type)


@canonical
def slice_earlier(op: Slice, build: Builder) -> Outcome:
    """A slice of a slice becomes one slice.

    A slice that lies within one operand of a concatenation reads that operand.

    Before: slice(slice(%x [2:10]) [1:5])
    After:  slice(%x [3:7])
    """
    inner, type = op.source.producer, op.result.type
    if not (_is_static(op) and _is_static(inner) and type.size):
        return None
    if isinstance(inner, Slice):
        axes = zip(inner.starts, op.starts, inner.strides, strict=True)
        strides = [a * b for a, b in zip(inner.strides, op.strides, strict=True)]
        starts = [first + start * stride for first, start, stride in axes]
        return (
            slice_at(inner.source, starts, strides, type) if max([0, *strides]) < 1 << 62 else None
        )
    if isinstance(inner, Concatenate):
        dim, starts = inner.dimension, list(op.starts)
        length = op.limits[dim] - starts[dim]
        for part in inner.inputs:
            size = part.type.shape[dim] or 0
            if 0 <= starts[dim] <= size - length:
                return slice_at(part, starts, op.strides, type)
            starts[dim] -= size
    return None


@canonical
def simplify_concatenation(op: Concatenate, build: Builder) -> Outcome:
    """A concatenation drops empty operands, and one with a single operand is removed.

    It also takes in the operands of a concatenation along the same dimension that has no other use.

    Before: concatenate(concatenate(%a, %b), %empty, %c)
    After:  concatenate(%a, %b, %c)
    """
    if len(op.inputs) == 1:
        return same_as(op, op.inputs[0])
    parts: list[Value[Any]] = []
    for value in op.inputs:
        inner = value.producer
        is_nested = isinstance(inner, Concatenate) and inner.dimension == op.dimension
        is_only_use = len(value.users) == 1 and op.operands.count(value) == 1
        if inner and is_nested and is_only_use and _is_static(inner):
            parts += inner.operands
        elif value.type.shape[op.dimension] != 0:
            parts.append(value)
    if not parts or tuple(parts) == op.operands or not _is_static(op):
        return None
    build.set_operands(op, parts)
    return True


@canonical
def update_all_or_nothing(op: DynamicUpdateSlice, build: Builder) -> Outcome:
    """A `dynamic_update_slice` gives the update if that covers the whole operand.

    It gives the operand if the update is empty.

    Before: dynamic_update_slice(%x : tensor<8xf32>, %u : tensor<8xf32>, %i)
    After:  %u
    """
    if not _is_static(op):
        return None
    return same_as(op, op.source if op.update.type.size == 0 else op.update)

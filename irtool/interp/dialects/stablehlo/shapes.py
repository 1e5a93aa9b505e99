"""The ops that count, and those that give elements another shape or order."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from irtool.dialects.stablehlo import shapes
from irtool.interp.dialects.stablehlo.elements import converted
from irtool.interp.dialects.stablehlo.sizes import checked, listed, reserve_results
from irtool.interp.dialects.tensor import reserve_result
from irtool.interp.faults import Undefined
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data
from irtool.ir.types import I64


def _result_shape(m: Machine, op: shapes.Counts | shapes.Copies) -> list[int]:
    if not isinstance(
        op, shapes.DynamicIota | shapes.DynamicBroadcastInDim | shapes.DynamicReshape
    ):
        return reserve_results(m, op)
    shape: list[int] = listed(m, op.shape)
    reserve_result(m, op, shape)
    return shape


def along(dim: int, shape: Sequence[int]) -> list[int]:
    """The shape of what varies only along one dimension of `shape`."""
    return [size if each == dim else 1 for each, size in enumerate(shape)]


def placed(data: Data, dims: Sequence[int], rank: int) -> Data:
    """With its dimensions at `dims`, and one of size 1 in each other place."""
    sizes = dict(zip(dims, data.shape, strict=True))
    order = sorted(range(len(dims)), key=dims.__getitem__)
    return data.transposed(order).reshaped([sizes.get(dim, 1) for dim in range(rank)])


@semantics(shapes.Counts)
def _iota(m: Machine, op: shapes.Counts) -> Data:
    shape = _result_shape(m, op)
    counts = Data(np.arange(shape[op.dimension]).reshape(along(op.dimension, shape)))
    return converted(counts, I64, op.result.type.element).broadcast(shape)


@semantics(shapes.Broadcast)
def _broadcast(m: Machine, op: shapes.Broadcast) -> Data:
    source: Data = m[op.source]
    return source.broadcast(reserve_results(m, op))


@semantics(shapes.Spreads)
def _broadcast_in_dim(m: Machine, op: shapes.Spreads) -> Data:
    source: Data = m[op.source]
    shape, dims = _result_shape(m, op), op.dimensions
    checked(op.spread_shape, source.shape, shape)
    if isinstance(op, shapes.DynamicBroadcastInDim):
        grown = {dim for dim, size in enumerate(source.shape) if size != shape[dims[dim]]}
        is_one = all(source.shape[dim] == 1 for dim in op.expanding or ())
        if not is_one or grown.intersection(op.nonexpanding or ()):
            raise Undefined("is wrong about which of its dimensions expand")
    return placed(source, dims, len(shape)).broadcast(shape)


@semantics(shapes.Reshape, shapes.DynamicReshape)
def _reshape(m: Machine, op: shapes.Copies) -> Data:
    source: Data = m[op.source]
    return source.reshaped(checked(shapes.reshaped, source.shape, _result_shape(m, op)))


@semantics(shapes.Transpose)
def _transpose(m: Machine, op: shapes.Transpose) -> Data:
    source: Data = m[op.source]
    reserve_results(m, op)
    return source.transposed(op.permutation)


@semantics(shapes.Reverse)
def _reverse(m: Machine, op: shapes.Reverse) -> Data:
    source: Data = m[op.source]
    reserve_results(m, op)
    return source.moved(lambda array: np.flip(array, tuple(op.dimensions)))


@semantics(shapes.GetDimensionSize)
def _get_size(m: Machine, op: shapes.GetDimensionSize) -> Data:
    size = m[op.source].shape[op.dimension]
    if size >= 1 << 31:
        raise Undefined(f"has a size that an i32 cannot hold: {size}")
    return Data(np.int32(size))


@semantics(shapes.SetDimensionSize)
def _set_size(m: Machine, op: shapes.SetDimensionSize) -> Data:
    source: Data = m[op.source]
    shape, dim = list(source.shape), op.dimension
    limit, shape[dim] = op.source.type.shape[dim], listed(m, op.size)
    if limit is not None and shape[dim] > limit:
        raise Undefined(f"cannot grow a dimension of size {limit} to {shape[dim]}")
    reserve_result(m, op, shape)
    # A bounded dimension may grow again, but what it then shows is not specified.
    kept = (*[slice(None)] * dim, slice(min(shape[dim], source.shape[dim])))
    return Data.blank(shape, source.array.dtype).updated(kept, source[kept])

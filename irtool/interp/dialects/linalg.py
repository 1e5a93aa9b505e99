"""The linalg dialect."""

from __future__ import annotations

from math import sqrt

import numpy as np

from irtool.dialects import linalg
from irtool.interp.arrays.nests import run_nest
from irtool.interp.dialects.tensor import reserve_result
from irtool.interp.faults import SizeMismatch, Undefined
from irtool.interp.machine import Machine
from irtool.interp.nondeterminism import finite_size
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data, require_shape
from irtool.interp.values.memory import Buffer
from irtool.interp.values.numerics import as_double, as_index, round_to

semantics(linalg.Structured)(run_nest)


@semantics(linalg.Index, lanewise=True)
def _index(m: Machine, op: linalg.Index) -> Data:
    ranges = m.state[op.parent_op]
    indices = ranges[op.dim]
    if len(indices) == 1:
        return Data.index(indices.start)
    shape = [-1 if loop == op.dim else 1 for loop in range(len(ranges))]
    return Data(as_index(np.arange(indices.start, indices.stop).reshape(shape)))


@semantics(linalg.Softmax)
def _softmax(m: Machine, op: linalg.Softmax) -> Data:
    source, output, axis = m[op.input], m[op.output], op.dimension
    require_shape(output.shape, source.shape, "its output")
    m.reserve(source.shape, np.dtype(np.float64))
    data = source.read() if isinstance(source, Buffer) else source
    logits = as_double(data.array)
    logits = logits - logits.max(axis, keepdims=True, initial=-np.inf)
    shares = np.exp(logits) / np.exp(logits).sum(axis, keepdims=True)
    roundings = 1 + (finite_size(logits) + sqrt(data.shape[axis])) / 4
    array = m.nondeterminism.rounded(round_to(shares, data.array.dtype), shares * roundings)
    result = Data.marked(array, data.mask.any(axis, keepdims=True))
    if isinstance(output, Buffer):
        output.write(result)
    return result


class _Tiling:
    """How the dimensions of a packed tensor make up those of the plain one."""

    def __init__(self, m: Machine, op: linalg.Tiled, packed: tuple[int, ...]) -> None:
        rank, tiles = op.plain_type.rank, m.numbers(op.inner_tiles)
        if min(tiles, default=1) <= 0:
            raise Undefined(f"needs positive tile sizes, but has {min(tiles)}")
        require_shape(packed, [*[None] * rank, *tiles], "the packed tensor")
        self.tiles = [1] * rank
        groups = [[list(op.outer_order).index(axis)] for axis in range(rank)]
        for number, axis in enumerate(op.inner_dims_pos):
            self.tiles[axis] = tiles[number]
            groups[axis].append(rank + number)
        self.order = [axis for group in groups for axis in group]
        """The packed dimensions, with each tile right after the dimension that counts its kind."""
        self.counts = [packed[group[0]] for group in groups]
        self.padded = [count * tile for count, tile in zip(self.counts, self.tiles, strict=True)]

    def require_cover(self, plain: tuple[int, ...]) -> None:
        for axis, (size, count, tile) in enumerate(
            zip(plain, self.counts, self.tiles, strict=True)
        ):
            if count != -(-size // tile):
                raise SizeMismatch(f"the size of plain dimension {axis}", size, count * tile)


@semantics(linalg.Packing, linalg.Unpacking)
def _relayout(m: Machine, op: linalg.Packing | linalg.Unpacking) -> Data | None:
    source, dest = m[op.source], m[op.dest]
    if isinstance(dest, Buffer):
        m.reserve(dest.shape, dest.dtype)
        source = source.read()
    else:
        reserve_result(m, op, dest.shape)
    if isinstance(op, linalg.Packing):
        result = _pack(m, op, source, dest.shape)
    else:
        result = _unpack(m, op, source, dest.shape)
    if not isinstance(dest, Buffer):
        return result
    dest.write(result)
    return None


def _pack(m: Machine, op: linalg.Packing, source: Data, shape: tuple[int, ...]) -> Data:
    tiling = _Tiling(m, op, shape)
    tiling.require_cover(source.shape)
    if op.padding_value is None:
        require_shape(source.shape, tiling.padded, "a source without a padding value")
    elif list(source.shape) != tiling.padded:
        filled = m[op.padding_value].broadcast(tiling.padded)
        source = filled.updated(tuple(map(slice, source.shape)), source)
    split = source.reshaped([shape[axis] for axis in tiling.order])
    return split.transposed(np.argsort(tiling.order).tolist())


def _unpack(m: Machine, op: linalg.Unpacking, source: Data, shape: tuple[int, ...]) -> Data:
    tiling = _Tiling(m, op, source.shape)
    tiling.require_cover(shape)
    return source.transposed(tiling.order).reshaped(tiling.padded)[tuple(map(slice, shape))]

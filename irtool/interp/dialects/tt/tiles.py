"""Ops that make tiles, rearrange them or reinterpret their elements."""

from __future__ import annotations

import numpy as np

from irtool.dialects import tt
from irtool.interp.arrays.bits import reinterpret
from irtool.interp.arrays.elementwise import elementwise
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.kernels import launch_of
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data, joined
from irtool.interp.values.numerics import (
    Array,
    dtype_of,
)
from irtool.ir.core import Operation
from irtool.ir.types import bit_width, element_of


def result_shape(m: Machine, op: Operation) -> list[int]:
    type = op.results[0].type
    shape = list(getattr(type, "shape", ()))
    if None in shape:
        raise Unsupported("needs a tile of static shape")
    m.reserve(shape, dtype_of(element_of(type)))
    return shape


@semantics(tt.MakeRange)
def _make_range(m: Machine, op: tt.MakeRange) -> Data:
    result_shape(m, op)
    return Data(np.arange(op.start, op.end, dtype=np.int32))


@semantics(tt.Splat, tt.Broadcast)
def _repeat(m: Machine, op: Operation) -> Data:
    (source,) = op.operands
    allowed = launch_of(m).assumed.get(source)
    if allowed is not None and (found := m.number(source)) not in allowed:
        raise Undefined(f"is given {found}, but the pass was promised at most {allowed[-1]}")
    repeated: Data = m[source].broadcast(result_shape(m, op))
    return repeated


@semantics(tt.ExpandDims, tt.Reshape, tt.Unsplat)
def _reshape(m: Machine, op: Operation) -> Data:
    reshaped: Data = m[op.operands[0]].reshaped(result_shape(m, op))
    return reshaped


@semantics(tt.Trans)
def _transpose(m: Machine, op: tt.Trans) -> Data:
    transposed: Data = m[op.source].transposed(op.order)
    return transposed


@elementwise(tt.Bitcast)
def _bitcast(m: Machine, op: tt.Bitcast, a: Array) -> Data:
    source, target = element_of(op.source.type), element_of(op.result.type)
    if tt.is_pointer(source) and tt.is_pointer(target):
        return Data(a)
    if tt.is_pointer(source) or tt.is_pointer(target) or bit_width(source) != bit_width(target):
        raise Unsupported(f"reads {source} as {target}")
    return reinterpret(m, a, source, target)


@semantics(tt.Join)
def _join(m: Machine, op: tt.Join) -> Data:
    result_shape(m, op)
    return joined(lambda pair: np.stack(pair, -1), m.all(op.operands))


@semantics(tt.Cat)
def _concatenate(m: Machine, op: tt.Cat) -> Data:
    return joined(np.stack, m.all(op.operands)).reshaped(result_shape(m, op))


@semantics(tt.Split)
def _split(m: Machine, op: tt.Split) -> list[Data]:
    return [m[op.source][..., half] for half in (0, 1)]


@semantics(tt.Gather)
def _gather(m: Machine, op: tt.Gather) -> Data:
    source, indices, shape = m[op.source], m[op.indices], result_shape(m, op)
    outside = (indices.array < 0) | (indices.array >= source.shape[op.axis])
    if np.all(outside):
        return Data.blank(shape, source.array.dtype)
    places = np.where(outside, 0, indices.array).astype(np.int64)
    picked = source.moved(lambda array: np.take_along_axis(array, places, op.axis))
    return Data.marked(picked.array, picked.undefined, indices.undefined, outside)

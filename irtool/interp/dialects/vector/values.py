"""Ops that make vectors and rearrange their elements."""

from __future__ import annotations

from typing import NoReturn

import numpy as np

from irtool.dialects import vector
from irtool.dialects.vector.indexing import Positioned
from irtool.dialects.vector.rules import POISON_INDEX
from irtool.interp.arrays.bits import regrouped
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.constants import blank, static_shape
from irtool.interp.values.data import Data, joined
from irtool.interp.values.numerics import dtype_of, from_bits
from irtool.ir.core import Operation
from irtool.ir.types import Type, element_of


def reserved(m: Machine, type: Type) -> tuple[int, ...]:
    """The shape of a new value of `type`, which must not be scalable."""
    shape = static_shape(type)
    m.reserve(shape, dtype_of(element_of(type)))
    return shape


@semantics(vector.VScale, vector.ScalableExtract, vector.ScalableInsert)
def _scalable(m: Machine, op: Operation) -> NoReturn:
    raise Unsupported("cannot run, because the length of a scalable vector is not known")


@semantics(vector.Broadcast)
def _broadcast(m: Machine, op: vector.Broadcast) -> Data:
    source: Data = m[op.source]
    return source.broadcast(reserved(m, op.result.type))


@semantics(vector.Step)
def _step(m: Machine, op: vector.Step) -> Data:
    return Data(from_bits(np.arange(*reserved(m, op.result.type)), op.result.type.element))


@semantics(vector.FromElements)
def _from_elements(m: Machine, op: vector.FromElements) -> Data:
    return joined(np.stack, m.all(op.operands)).reshaped(reserved(m, op.result.type))


@semantics(vector.ToElements)
def _to_elements(m: Machine, op: vector.ToElements) -> list[Data]:
    m.spend(len(op.results))
    flat = m[op.source].reshaped([-1])
    return [flat[lane] for lane in range(len(op.results))]


def _position(m: Machine, op: Positioned) -> tuple[int, ...] | None:
    """None if it is poison or out of bounds."""
    position = op.position
    if any(not isinstance(i, int) and m[i].undefined is not None for i in position):
        return None
    numbers = m.numbers(position)
    pairs = zip(numbers, static_shape(op.whole_type), strict=False)
    return tuple(numbers) if all(0 <= index < size for index, size in pairs) else None


@semantics(vector.Extract)
def _extract(m: Machine, op: vector.Extract) -> Data:
    position = _position(m, op)
    return blank(op.result.type) if position is None else m[op.source][position]


@semantics(vector.Insert)
def _insert(m: Machine, op: vector.Insert) -> Data:
    reserved(m, op.result.type)
    position = _position(m, op)
    return blank(op.result.type) if position is None else m[op.dest].updated(position, m[op.value])


@semantics(vector.ExtractStridedSlice)
def _extract_slice(m: Machine, op: vector.ExtractStridedSlice) -> Data:
    source: Data = m[op.source]
    return source[tuple(slice(at, at + n) for at, n in zip(op.offsets, op.sizes, strict=True))]


@semantics(vector.InsertStridedSlice)
def _insert_slice(m: Machine, op: vector.InsertStridedSlice) -> Data:
    part, dest = m[op.value], m[op.dest]
    sizes = (1,) * (len(reserved(m, op.result.type)) - len(part.shape)) + part.shape
    box = tuple(slice(at, at + size) for at, size in zip(op.offsets, sizes, strict=True))
    result: Data = dest.updated(box, part)
    return result


@semantics(vector.ShapeCast)
def _shape_cast(m: Machine, op: vector.ShapeCast) -> Data:
    source: Data = m[op.source]
    return source.reshaped(reserved(m, op.result.type))


@semantics(vector.Transpose)
def _transpose(m: Machine, op: vector.Transpose) -> Data:
    source: Data = m[op.source]
    return source.transposed(op.permutation)


@semantics(vector.Shuffle)
def _shuffle(m: Machine, op: vector.Shuffle) -> Data:
    shape, mask = reserved(m, op.result.type), np.array(op.mask)
    picked = joined(np.concatenate, [each.moved(np.atleast_1d) for each in m.all(op.operands)])[
        mask
    ]
    holes = (mask == POISON_INDEX).reshape([-1] + [1] * (len(shape) - 1))
    return Data.marked(picked.array, picked.undefined, holes)


@semantics(vector.Interleave)
def _interleave(m: Machine, op: vector.Interleave) -> Data:
    pairs = joined(lambda both: np.stack(both, -1), m.all(op.operands))
    return pairs.reshaped(reserved(m, op.result.type))


@semantics(vector.Deinterleave)
def _deinterleave(m: Machine, op: vector.Deinterleave) -> list[Data]:
    return [m[op.source][..., start::2] for start in (0, 1)]


@semantics(vector.BitCast)
def _bitcast(m: Machine, op: vector.BitCast) -> Data:
    given, type = op.source.type.element, op.result.type
    return regrouped(m, m[op.source], given, static_shape(type), type.element)

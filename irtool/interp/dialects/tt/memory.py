"""Pointers and block pointers, and the loads and stores through them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from irtool.dialects import tt
from irtool.interp.arrays.elementwise import elementwise
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.pointers import StridedTensor, gather, scatter
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array, dtype_of, is_integer, signed, wrap
from irtool.ir.core import Operation, Value
from irtool.ir.types import I64, Type, bit_width, element_of


class _BlockPointer(NamedTuple):
    tensor: StridedTensor
    offsets: Sequence[int]


def pointee(pointers: Value) -> Type:
    found = tt.pointee_of(pointers.type)
    if found is None or dtype_of(found).hasobject:
        raise Unsupported(f"needs values of type {pointers.type}")
    return found


@elementwise(tt.AddPtr)
def _add_pointer(m: Machine, op: tt.AddPtr, pointers: Array, offsets: Array) -> Array:
    elements = wrap(signed(offsets, bit_width(element_of(op.offset.type))), 64)
    return pointers + elements * dtype_of(pointee(op.ptr)).itemsize


@elementwise(tt.IntToPtr, tt.PtrToInt)
def _address(m: Machine, op: Operation, addresses: Array) -> Array:
    types = [element_of(value.type) for value in (*op.operands, *op.results)]
    if not all(type is I64 or tt.is_pointer(type) for type in types):
        raise Unsupported("needs addresses of type i64")
    return addresses


@semantics(tt.MakeTensorPtr)
def _point_to_block(m: Machine, op: tt.MakeTensorPtr) -> _BlockPointer:
    size, block = dtype_of(pointee(op.base)).itemsize, tt.shape_of(op.result.type.pointee)
    strides = [stride * size for stride in m.numbers(op.strides)]
    tensor = StridedTensor(m[op.base], m.numbers(op.shape), strides, block)
    return _BlockPointer(tensor, m.numbers(op.offsets))


@semantics(tt.Advance)
def _advance(m: Machine, op: tt.Advance) -> _BlockPointer:
    tensor, offsets = m[op.ptr]
    return _BlockPointer(tensor, [*map(int.__add__, offsets, m.numbers(op.offsets))])


def active_lanes(m: Machine, pointers: Value, mask: Value | None) -> Array:
    shape = m[pointers].shape
    m.reserve(shape, np.dtype(np.int64))
    return np.broadcast_to(True if mask is None else m[mask].defined("its mask"), shape)


def padding(kind: str | None, shape: Sequence[int], element: Type) -> Data:
    if kind is None:
        return Data.blank(shape, dtype_of(element))
    if kind == "nan" and is_integer(element):
        raise Unsupported("pads integers with NaN")
    return Data(np.full(shape, np.nan if kind == "nan" else 0, dtype_of(element)))


def _lanes(m: Machine, op: tt.Load | tt.Store) -> tuple[Data, Array]:
    if not isinstance(pointer := m[op.ptr], _BlockPointer):
        pointee(op.ptr)
        return pointer, active_lanes(m, op.ptr, op.mask)
    if op.mask is not None:
        raise Unsupported("has both a block pointer and a mask")
    pairs = zip(pointer.offsets, pointer.tensor.block, strict=True)
    indices = [offset + np.arange(size) for offset, size in pairs]
    return pointer.tensor.lanes(m, indices, op.boundary_check or ())


@semantics(tt.Load)
def _load(m: Machine, op: tt.Load) -> Data:
    pointers, active = _lanes(m, op)
    element = element_of(op.result.type)
    other = padding(op.padding, pointers.shape, element) if op.other is None else m[op.other]
    if not op.is_volatile:
        return gather(m, pointers, active, other)
    # Kernels use it to watch a flag that another program sets with an atomic.
    with m.tasks.atomically(releases=False):
        return gather(m, pointers, active, other)


@semantics(tt.Store)
def _store(m: Machine, op: tt.Store) -> None:
    scatter(m, *_lanes(m, op), m[op.value])

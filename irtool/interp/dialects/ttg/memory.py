"""Shared and tensor memory. A buffer's layout plays no part: its elements lie in row-major order.

In tensor memory the rows come before the slots, as a row is one lane of the hardware.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from irtool.dialects import ttg, ttng
from irtool.dialects.tt.descriptors import MemDesc
from irtool.interp.dialects.ttg.state import program_of
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.pointers import pointer_to
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data, require_fit, require_inside, require_shape
from irtool.interp.values.memory import Buffer, row_major
from irtool.interp.values.numerics import dtype_of
from irtool.ir.core import Operation, Value
from irtool.ir.types import I8, Type, element_of

TOKEN = object()
"""Stands for any token. Tokens order ops for the compiler, and mean nothing in a run."""


def shape_and_element(value: Value) -> tuple[list[int], Type]:
    """The shape and the element type of a memdesc."""
    type = value.type
    if not isinstance(type, MemDesc) or None in type.shape:
        raise Unsupported(f"needs values of type {type}")
    return [size or 0 for size in type.shape], type.element


def buffer_of(m: Machine, value: Value) -> Buffer:
    if not isinstance(buffer := m[value], Buffer):
        raise Undefined("needs a buffer, but has poison or a tile")
    return buffer


def tile_of(m: Machine, value: Value) -> Data:
    """A tile, or what a buffer holds."""
    if isinstance(found := m[value], Data):
        return found
    buffer = buffer_of(m, value)
    m.reserve(buffer.shape, buffer.dtype)
    return buffer.read()


def fill(buffer: Buffer, data: Data) -> None:
    require_shape(data.shape, buffer.shape, "what it writes")
    if data.array.dtype != buffer.dtype:
        raise Undefined("writes elements of another type than the buffer has")
    buffer.write(data)


def holds(m: Machine, pred: Value | None) -> bool:
    return pred is None or bool(m.number(pred, "its predicate"))


def with_tokens(op: Operation, *results: Any) -> list[Any]:
    return [*results, *[TOKEN] * (len(op.results) - len(results))]


@semantics(ttg.ConvertLayout)
def _convert_layout(m: Machine, op: ttg.ConvertLayout) -> Any:
    return m[op.source]


def _lane_major(shape: Sequence[int], lane_stride: int) -> list[int]:
    *slots, _, columns = shape
    return [*row_major([*slots, columns])[:-1], lane_stride, 1]


@semantics(ttg.LocalAlloc, ttng.TmemAlloc)
def _allocate(m: Machine, op: ttg.LocalAlloc | ttng.TmemAlloc) -> list[Any]:
    shape, element = shape_and_element(op.result)
    strides = None
    if isinstance(op, ttng.TmemAlloc) and len(shape) > 1:
        strides = _lane_major(shape, prod(shape[:-2]) * shape[-1])
    buffer = m.allocate(shape, element, "heap", strides)
    if strides:
        program_of(m).lane_bytes[buffer.allocation] = strides[-2] * buffer.dtype.itemsize
    if op.source:
        fill(buffer, tile_of(m, op.source))
    return with_tokens(op, buffer)


@semantics(ttg.LocalDealloc)
def _deallocate(m: Machine, op: ttg.LocalDealloc) -> None:
    """Triton frees a buffer twice where two stores share it, so that is no fault."""
    buffer_of(m, op.buffer).allocation.release("was freed")


@semantics(ttg.LocalLoad, ttng.TmemLoad)
def _load(m: Machine, op: ttg.LocalLoad | ttng.TmemLoad) -> list[Any]:
    data = tile_of(m, op.source)
    require_fit(data.shape, op.result.type)
    if data.array.dtype != dtype_of(element_of(op.result.type)):
        raise Undefined("reads elements of another type than the buffer has")
    return with_tokens(op, data)


@semantics(ttg.LocalStore, ttng.TmemStore)
def _store(m: Machine, op: ttg.LocalStore | ttng.TmemStore) -> list[Any]:
    if holds(m, op.given("pred")):
        fill(buffer_of(m, op.dest), tile_of(m, op.source))
    return with_tokens(op)


@semantics(ttg.GlobalScratchAlloc)
def _scratch(m: Machine, op: ttg.GlobalScratchAlloc) -> Data:
    scratch = program_of(m).scratch
    if op not in scratch:
        number = -1 - len(scratch)
        scratch[op] = number, pointer_to(m, number, m.allocate([op.nbytes], I8, "heap"))
    return scratch[op][1]


def _part(source: Buffer, offsets: Sequence[int], result: Value) -> Buffer:
    """The part at `offsets`. Where `result` has fewer dimensions, the first ones are dropped."""
    shape, _ = shape_and_element(result)
    dropped = len(source.shape) - len(shape)
    if dropped < 0 or len(offsets) != len(source.shape):
        raise Undefined("needs an offset for each dimension of its source")
    sizes = [*[1] * dropped, *shape]
    require_inside(offsets, source.shape)
    require_inside([at + size - 1 for at, size in zip(offsets, sizes, strict=True)], source.shape)
    return source.view(shape, source.strides[dropped:], source.position(offsets))


@semantics(ttg.MemDescIndex)
def _index(m: Machine, op: ttg.MemDescIndex) -> Buffer:
    source = buffer_of(m, op.source)
    return _part(source, [m.number(op.index), *[0] * (len(source.shape) - 1)], op.result)


@semantics(ttg.MemDescSubview, ttg.MemDescDynamicSubslice, ttg.MemDescSubslice)
def _subslice(m: Machine, op: ttg.MemDescSubview | ttg.MemDescSubslice) -> Buffer:
    return _part(buffer_of(m, op.source), m.numbers(op.offsets), op.result)


@semantics(ttng.TmemSubslice)
def _tmem_subslice(m: Machine, op: ttng.TmemSubslice) -> Buffer:
    source = buffer_of(m, op.source)
    axis = len(source.shape) - 1 if op.dim is None else op.dim
    return _part(source, [op.start * (at == axis) for at in range(len(source.shape))], op.result)


@semantics(ttg.MemDescTrans)
def _transpose(m: Machine, op: ttg.MemDescTrans) -> Buffer:
    return buffer_of(m, op.source).transposed(op.order or ())


@semantics(ttg.MemDescReshape)
def _reshape(m: Machine, op: ttg.MemDescReshape) -> Buffer:
    source, (shape, _) = buffer_of(m, op.source), shape_and_element(op.result)
    if prod(shape) != prod(source.shape):
        raise Undefined("must keep the number of elements")
    if source.strides == row_major(source.shape):
        return source.view(shape, None, source.offset)
    places = np.reshape(source.position(list(np.indices(source.shape))), shape)
    strides = [int(np.diff(places, axis=axis).max(initial=0)) for axis in range(len(shape))]
    view = source.view(shape, strides, source.offset)
    if not np.array_equal(view.position(list(np.indices(shape))), places):
        raise Unsupported("reshapes a view whose elements are not evenly spaced")
    return view


@semantics(ttg.MemDescReinterpret)
def _reinterpret(m: Machine, op: ttg.MemDescReinterpret) -> Buffer:
    source, (shape, element) = buffer_of(m, op.source), shape_and_element(op.result)
    dtype, strides = dtype_of(element), None
    if lane := program_of(m).lane_bytes.get(source.allocation):
        if source.shape[-2:-1] != tuple(shape[-2:-1]) or len(shape) < 2 or lane % dtype.itemsize:
            raise Unsupported("changes the number of rows of a buffer in tensor memory")
        strides = _lane_major(shape, lane // dtype.itemsize)
    elif not source.is_same_view(source.view(source.shape, None, source.offset)):
        raise Unsupported("reinterprets a view whose place in memory depends on its layout")
    return Buffer(source.allocation, dtype, shape, strides, base=source.first_byte)

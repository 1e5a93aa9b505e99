"""Values as MLIR lowers them to LLVM's types: a memref as its descriptor, and so on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from irtool.dialects.llvm import types as llvm
from irtool.dialects.scalar_ops import signless
from irtool.interp.addresses import address_in, addresses, pointer, pointer_into
from irtool.interp.arrays.complex_numbers import from_parts, parts_of
from irtool.interp.faults import Divergent, Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.storage import layout_of, load, store
from irtool.interp.values.constants import static_shape
from irtool.interp.values.data import Data, joined, require_rank, require_sizes
from irtool.interp.values.memory import Buffer, Owner
from irtool.interp.values.numerics import dtype_of
from irtool.interp.values.vector_memory import VectorBuffer
from irtool.ir.types import (
    I8,
    I64,
    INDEX,
    AnyMemRef,
    ComplexType,
    IntegerType,
    MemRefType,
    RankedType,
    ShapedType,
    Type,
    VectorType,
    bit_width,
)

POINTER = llvm.Pointer()
UNRANKED = llvm.Struct((I64, POINTER))


def descriptor_type(rank: int) -> llvm.Struct:
    index = IntegerType(bit_width(INDEX))
    return llvm.Struct((POINTER, POINTER, index, *[llvm.Array(rank, index)] * (2 if rank else 0)))


def lowered_type(type: Type) -> Type:
    """A tensor counts as the memref that it is bufferized to."""
    if isinstance(type, VectorType):
        *outer, last = static_shape(type) or (1,)
        lowered: Type = VectorType([last], lowered_type(type.element))
        for size in reversed(outer):
            lowered = llvm.Array(size, lowered)
        return lowered
    if isinstance(type, ShapedType):
        return descriptor_type(type.rank) if isinstance(type, RankedType) else UNRANKED
    if isinstance(type, ComplexType):
        return llvm.Struct((type.element, type.element))
    return IntegerType(bit_width(INDEX)) if type is INDEX else signless(type)


def lowered(m: Machine, value: Any, type: Type, owner: Owner = "stack") -> Any:
    """`value` in LLVM's types. `owner` owns the descriptor that an unranked memref points to."""
    if isinstance(type, AnyMemRef):
        if m.in_lanes:
            raise Divergent
        descriptor = _descriptor(m, value)
        if isinstance(type, MemRefType):
            return descriptor
        rank = len(value.shape)
        return Data(np.int64(rank)), spilled(m, descriptor, descriptor_type(rank), owner)
    if isinstance(type, ComplexType):
        return tuple(parts_of(type, value))
    return (
        _rows(value if type.rank else value.reshaped([1]))
        if isinstance(type, VectorType)
        else value
    )


def spilled(m: Machine, value: Any, type: Type, owner: Owner) -> Data:
    """A pointer to new memory that holds `value`."""
    place = pointer_into(m, m.allocate([layout_of(type).size], I8, owner))
    store(m, address_in(place), type, value)
    return place


def _rows(data: Data) -> Any:
    return data if len(data.shape) == 1 else tuple(_rows(data[n]) for n in range(data.shape[0]))


def _descriptor(m: Machine, buffer: Buffer) -> tuple[Any, ...]:
    if isinstance(buffer, VectorBuffer):
        _require_no_padding(buffer.lanes)
    lists = [tuple(map(Data.index, each)) for each in (buffer.shape, buffer.strides) if each]
    start = pointer(addresses(m).of(buffer.allocation))
    return start, pointer_into(m, buffer), Data.index(buffer.offset), *lists


def _require_no_padding(lanes: Sequence[int]) -> None:
    if lanes and lanes[-1].bit_count() != 1:
        raise Unsupported("needs a memref of vectors that LLVM pads")


def raised(m: Machine, value: Any, type: Type) -> Any:
    """Undoes `lowered`."""
    if isinstance(type, VectorType):
        return _stacked(value).reshaped(static_shape(type))
    if isinstance(type, ShapedType):
        if m.in_lanes:
            raise Divergent
        descriptor = value if isinstance(type, RankedType) else ranked_descriptor(m, *value)
        return buffer_of(m, descriptor, type.element)
    return from_parts(m, type, value) if isinstance(type, ComplexType) else value


def _stacked(rows: Any) -> Data:
    return rows if isinstance(rows, Data) else joined(np.stack, list(map(_stacked, rows)))


def ranked_descriptor(m: Machine, rank: Data, place: Data) -> Any:
    if (count := int(rank.defined("a rank"))) < 0:
        raise Undefined(f"has a negative rank: {count}")
    require_rank(count)
    return load(m, address_in(place), descriptor_type(count))


def buffer_of(m: Machine, descriptor: Sequence[Any], element: Type) -> Buffer:
    start, aligned, offset, *lists = descriptor
    shape, strides = (
        [int(n.defined("a size or stride")) for n in each] for each in lists or ((), ())
    )
    require_sizes(shape)
    place = shape, strides, int(offset.defined("an offset"))
    lanes = static_shape(element)
    number = element.element if isinstance(element, VectorType) else element
    if 0 in shape and aligned.undefined is None and not address_in(aligned):
        start = aligned = pointer_into(m, m.allocate([0], number, "heap"))
    allocation, base = addresses(m).locate(address_in(aligned))
    if base < 0:
        raise Unsupported("has a memref whose pointer lies before the start of its memory")
    buffer = Buffer(allocation, dtype_of(number), *place, base)
    buffer.is_view = start.undefined is not None or start.array != addresses(m).of(allocation)
    _require_no_padding(lanes)
    return VectorBuffer(buffer, lanes) if isinstance(element, VectorType) else buffer

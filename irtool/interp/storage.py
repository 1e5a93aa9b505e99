"""How the values of LLVM's types lie in memory."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from irtool.dialects.llvm import types as llvm
from irtool.interp.addresses import memory_at
from irtool.interp.arrays.bits import as_bits, of_bits
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.values.constants import static_shape
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import dtype_of, is_integer, wrap
from irtool.ir.types import I64, Type, VectorType, bit_width, element_of

BYTE = np.dtype(np.uint8)
Aggregate = llvm.Array | llvm.Struct


class Layout(NamedTuple):
    size: int
    """With the padding that follows it in an array."""
    alignment: int
    offsets: Sequence[int] = ()


def number_type(type: Type) -> Type:
    element = element_of(type)
    return I64 if isinstance(element, llvm.Pointer) else element


@cache
def layout_of(type: Type) -> Layout:
    if isinstance(type, llvm.Array):
        size, alignment, _ = layout_of(type.element)
        offsets = range(0, size * type.length, size) if size else [0] * min(type.length, 1 << 16)
        return Layout(size * type.length, alignment, offsets)
    if isinstance(type, llvm.Struct):
        if type.members is None:
            raise Unsupported(f"needs the members of {type}")
        end, alignment, offsets = 0, 1, []
        for member in map(layout_of, type.members):
            step = 1 if type.packed else member.alignment
            offsets.append(end + -end % step)
            end, alignment = offsets[-1] + member.size, max(alignment, step)
        return Layout(end + -end % alignment, alignment, offsets)
    size = 1 << (_stored_bytes(type) - 1).bit_length()
    return Layout(size, size)


def _stored_bytes(type: Type) -> int:
    shape, element = static_shape(type), number_type(type)
    if len(shape) > 1 or dtype_of(element).kind in "Oc":
        raise Unsupported(f"needs {type} in memory, which the interpreter cannot lay out")
    return -(-bit_width(element) * (shape[0] if shape else 1) // 8)


def _is_unpacked(type: Type) -> bool:
    """Whether its elements have the same bytes in memory as in a NumPy array."""
    element = number_type(type)
    if isinstance(type, VectorType):
        return bit_width(element) == 8 * dtype_of(element).itemsize
    return _stored_bytes(type) == dtype_of(element).itemsize


def filled(m: Machine, type: Type, leaf: Callable[[Type], Data]) -> Any:
    """A value with `leaf` for each number or vector in it."""
    if isinstance(type, llvm.Array):
        m.reserve([type.length], np.dtype(np.int64))
        return (filled(m, type.element, leaf),) * type.length
    if isinstance(type, llvm.Struct):
        return tuple([filled(m, member, leaf) for member in llvm.members_of(type)])
    if isinstance(type, VectorType):
        m.reserve(static_shape(type), dtype_of(type.element))
    return leaf(type)


def load(m: Machine, address: int, type: Type) -> Any:
    if isinstance(type, Aggregate):
        memory_at(m, address, BYTE, [layout_of(type).size])
        m.spend(len(layout_of(type).offsets))
        members = zip(layout_of(type).offsets, llvm.members_of(type), strict=False)
        return tuple([load(m, address + offset, member) for offset, member in members])
    element, shape, size = number_type(type), static_shape(type), _stored_bytes(type)
    if not _is_unpacked(type):
        raw, count = memory_at(m, address, BYTE, [size]).read(), bit_width(element)
        bits = Data.marked(np.unpackbits(raw.array, bitorder="little"), np.repeat(raw.mask, 8))
        return of_bits(bits[: count * (shape[0] if shape else 1)], element, shape)
    buffer = memory_at(m, address, dtype_of(element), shape)
    data = buffer.read() if shape else buffer.load(())
    if is_integer(element) and bit_width(element) % 8:
        return Data(wrap(data.array, bit_width(element)), data.undefined)
    return data


def store(m: Machine, address: int, type: Type, value: Any) -> None:
    if isinstance(type, Aggregate):
        m.spend(len(value))
        members = zip(layout_of(type).offsets, llvm.members_of(type), value, strict=False)
        for offset, member, each in members:
            store(m, address + offset, member, each)
        return
    shape, size = static_shape(type), _stored_bytes(type)
    if not _is_unpacked(type):
        bits = as_bits(value, number_type(type))
        raw, marks = (np.packbits(each, bitorder="little") for each in (bits.array, bits.mask))
        memory_at(m, address, BYTE, [size]).write(Data.marked(raw, marks != 0))
    elif shape:
        memory_at(m, address, dtype_of(number_type(type)), shape).write(value)
    else:
        memory_at(m, address, dtype_of(number_type(type))).store((), value)

"""Passing the elements of tiles between slots and work-items."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from irtool.dialects import llvm
from irtool.ir.core import Value
from irtool.ir.types import I8, Type, bit_width
from irtool.passes.to_llvm.lowering import Tile
from irtool.passes.triton_to_llvm.code import Code
from irtool.passes.triton_to_llvm.layout import index_bits, stored_type
from irtool.passes.triton_to_llvm.lowering import Lowering

_ALIGNMENT = 8

Origins = Sequence[int | None]
"""For each bit of a source element's index, the bit of the result's index that it equals."""


class Published(NamedTuple):
    """A tile in local memory, in row-major order."""

    address: Value
    held: Type

    def moved(self, code: Code, count: Value | int) -> Published:
        return self._replace(address=code.moved(self.address, count, stored_type(self.held)))

    def read(self, code: Code, index: Value | int) -> Value:
        return code.load(self.moved(code, index).address, self.held)


def publish(lo: Lowering, tiles: Sequence[Tile]) -> list[Published]:
    """They are read at once, so every exchange of every function can use the same bytes."""
    code, size, used, buffers = lo.code, lo.group.size, 0, []
    lo.begin("exchange")
    for tile in tiles:
        buffers.append(Published(code.moved(lo.local_memory, used, I8), tile[0].type))
        own = buffers[-1].moved(code, code.item)
        for slot, value in enumerate(tile):
            code.store(own.moved(code, slot * size).address, value)
        used += len(tile) * size * bit_width(stored_type(own.held)) // 8
        used += -used % _ALIGNMENT
    lo.local_bytes = max(lo.local_bytes, used)
    lo.barrier()
    lo.begin("exchange")
    return buffers


def first_index(lo: Lowering, type: Type) -> Value:
    """The index of the element in this work-item's first slot."""
    bits, item = index_bits(type), lo.code.item
    return item if bits >= lo.group.bits else lo.code.binary(llvm.And, item, (1 << bits) - 1)


def indices(lo: Lowering, type: Type) -> list[Value]:
    """The index of the element in each slot."""
    first, slots = first_index(lo, type), range(lo.group.slots(type))
    return [lo.code.binary(llvm.Add, first, slot * lo.group.size) for slot in slots]


def coordinate(code: Code, index: Value, bits: range) -> Value:
    """Where an element is along the dimension that these `bits` of its index count."""
    return code.binary(llvm.And, code.binary(llvm.LShr, index, bits.start), (1 << len(bits)) - 1)


def slot_offsets(lo: Lowering, origins: Origins, slots: int) -> list[int]:
    """For each slot of the result, the part of a source element's index that depends on that."""
    return [
        sum((index >> at & 1) << bit for bit, at in enumerate(origins) if at is not None)
        for index in range(0, slots * lo.group.size, lo.group.size)
    ]


def item_offset(lo: Lowering, origins: Origins) -> Value | int:
    """The part of a source element's index that depends on the work-item."""
    code, offset = lo.code, None
    moves = [(bit, at) for bit, at in enumerate(origins) if at is not None and at < lo.group.bits]
    for shift, run in groupby(moves, lambda move: move[0] - move[1]):
        part = code.binary(llvm.And, code.item, sum(1 << origin for _, origin in run))
        part = code.binary(llvm.Shl if shift > 0 else llvm.LShr, part, abs(shift))
        offset = part if offset is None else code.binary(llvm.Or, offset, part)
    return offset or 0


def fetch(
    lo: Lowering, tiles: Sequence[Tile], origins: Origins, slots: int
) -> list[list[list[Value]]]:
    """For each tile and each slot of the result, the source elements that `origins` selects.

    A bit without an origin takes both values, so each such bit doubles the length of the rows.
    """
    size, item_bits = lo.group.size, lo.group.bits
    free = [0]
    for bit in (bit for bit, origin in enumerate(origins) if origin is None):
        free += [offset | 1 << bit for offset in free]
    rows = [[start | offset for offset in free] for start in slot_offsets(lo, origins, slots)]
    stays_in_item = all(
        origin == bit if bit < item_bits else origin is None or origin >= item_bits
        for bit, origin in enumerate(origins)
    )
    if stays_in_item:
        return [[[tile[index // size] for index in row] for row in rows] for tile in tiles]
    code, fetched = lo.code, []
    buffers, own = publish(lo, tiles), item_offset(lo, origins)
    for buffer in buffers:
        base = buffer.moved(code, own)
        wanted = dict.fromkeys(index for row in rows for index in row)
        loaded = {index: base.read(code, index) for index in wanted}
        fetched.append([[loaded[index] for index in row] for row in rows])
    return fetched


def where_first(lo: Lowering, type: Type, mask: Value | None) -> Value | None:
    """`mask`, in just the first of the work-items that hold an element of a small tile."""
    if (bits := index_bits(type)) >= lo.group.bits:
        return mask
    is_first = lo.code.compare("ult", lo.code.item, 1 << bits)
    return lo.code.binary(llvm.And, mask, is_first) if mask else is_first


def from_first(lo: Lowering, type: Type, tile: Tile) -> Tile:
    """Gives all holders of an element what the first of them has."""
    if index_bits(type) >= lo.group.bits:
        return tile
    return [publish(lo, [tile])[0].read(lo.code, first_index(lo, type))]

"""Ops that make tiles, or move elements between slots and work-items."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from irtool.dialects import arith, llvm, tt, ttg, ub
from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.types import I8, I32, I64, Type, bit_width
from irtool.passes.triton_to_llvm.code import Code
from irtool.passes.triton_to_llvm.layout import (
    Refused,
    dimension_bits,
    held_type,
    index_bits,
    stored_type,
)
from irtool.passes.triton_to_llvm.lowering import Lowering, Tile, lowers

_LARGEST_TABLE = 4096
_BITS_PER_EXCHANGE = 4
_ALIGNMENT = 8

Origins = Sequence[int | None]
"""For each bit of a source element's index, the bit of the result's index that it equals."""


def _first_index(lo: Lowering, type: Type) -> Value:
    """The index of the element in this work-item's first slot."""
    bits, item = index_bits(type), lo.code.item
    return item if bits >= lo.group.bits else lo.code.binary(llvm.And, item, (1 << bits) - 1)


def _literal(code: Code, attr: Attribute, held: Type) -> Value:
    if isinstance(attr, FloatAttr):
        return code.constant(attr, held) if attr.type is held else code.number(attr.bits, held)
    if isinstance(attr, IntegerAttr):
        return code.number(attr.value, held)
    raise Refused("its elements are not written as dense<...>")


@lowers(arith.Constant)
def _constant(lo: Lowering, op: arith.Constant) -> Sequence[Tile]:
    code, attr, type = lo.code, op.constant, op.result.type
    held, size = held_type(type), lo.group.size
    if not isinstance(attr, DenseElementsAttr) or attr.is_splat:
        scalar = attr.element(0) if isinstance(attr, DenseElementsAttr) else attr
        return [[_literal(code, scalar, held)] * lo.group.slots(type)]
    if 1 << index_bits(type) > _LARGEST_TABLE:
        raise Refused(f"it has more than {_LARGEST_TABLE} elements, and is no splat")
    elements, index, tile = attr.elements(), _first_index(lo, type), []
    for start in range(0, len(elements), size):
        chosen, *others = (_literal(code, each, held) for each in elements[start : start + size])
        for item, other in enumerate(others, 1):
            chosen = code.select(code.compare("eq", index, item), other, chosen)
        tile.append(chosen)
    return [tile]


@lowers(ub.Poison)
def _poison(lo: Lowering, op: ub.Poison) -> Sequence[Tile]:
    return [[lo.code.zero(type) for type in lo.group.slot_types(op.result_types)]]


@lowers(tt.MakeRange)
def _range(lo: Lowering, op: tt.MakeRange) -> Sequence[Tile]:
    first, starts = _first_index(lo, op.result.type), range(op.start, op.end, lo.group.size)
    return [[lo.code.binary(llvm.Add, first, start) for start in starts]]


@lowers(tt.Splat)
def _splat(lo: Lowering, op: tt.Splat) -> Sequence[Tile]:
    return [[*lo[op.source]] * lo.group.slots(op.result.type)]


@lowers(tt.ExpandDims, tt.Reshape, ttg.ConvertLayout)
def _same_order(lo: Lowering, op: Operation) -> Sequence[Tile]:
    return [lo[op.operands[0]]]


@lowers(tt.Broadcast, tt.Trans)
def _rearrange(lo: Lowering, op: tt.Broadcast | tt.Trans) -> Sequence[Tile]:
    old, new = dimension_bits(op.source.type), dimension_bits(op.result.type)
    order = op.order if isinstance(op, tt.Trans) else range(len(new))
    origin_of = {
        bit: origin
        for span, dimension in zip(new, order, strict=True)
        for bit, origin in zip(old[dimension], span, strict=False)
    }
    origins = [origin_of[bit] for bit in sorted(origin_of)]
    [rows] = _fetch(lo, [lo[op.source]], origins, lo.group.slots(op.result.type))
    return [[value for [value] in rows]]


@lowers(tt.Reduce)
def _reduce(lo: Lowering, op: tt.Reduce) -> Sequence[Tile]:
    """Folds the bits of the axis away: first those within a work-item, then a few at a time."""
    if op.is_ordered:
        raise Refused("it asks for a fixed order")
    if lo.accesses_in(op):
        raise Refused("its body uses memory or moves elements")
    tiles = [lo[source] for source in op.sources]
    total, axis = index_bits(op.sources[0].type), dimension_bits(op.sources[0].type)[op.axis]
    while axis:
        folded = [bit for bit in axis if bit >= lo.group.bits] or axis[-_BITS_PER_EXCHANGE:]
        total, axis = total - len(folded), axis[: -len(folded)]
        origins = [*range(folded[0]), *[None] * len(folded), *range(folded[0], total)]
        fetched = _fetch(lo, tiles, origins, 1 << max(0, total - lo.group.bits))
        slots = [_fold(lo, op, rows) for rows in zip(*fetched, strict=True)]
        tiles = list(zip(*slots, strict=True))
    return tiles


def _fold(lo: Lowering, op: tt.Reduce, rows: Sequence[Sequence[Value]]) -> Sequence[Value]:
    """Combine a row of each source as a tree, which rounds less than a chain."""
    level: list[Sequence[Value]] = list(zip(*rows, strict=True))
    while len(level) > 1:
        pairs, level = zip(level[::2], level[1::2], strict=True), []
        for left, right in pairs:
            end = lo.inline(op.body.entry, [[value] for value in (*left, *right)])
            if not isinstance(end, tt.ReduceReturn):
                raise Refused(f"its body ends in '{end.name}'")
            level.append(lo.flat(end.operands))
    return level[0]


def _fetch(
    lo: Lowering, tiles: Sequence[Tile], origins: Origins, slots: int
) -> list[list[list[Value]]]:
    """For each tile and each slot of the result, the source elements that `origins` selects.

    A bit without an origin takes both values, so each such bit doubles the length of the rows.
    """
    size, item_bits = lo.group.size, lo.group.bits
    free = [0]
    for bit in (bit for bit, origin in enumerate(origins) if origin is None):
        free += [offset | 1 << bit for offset in free]
    starts = [
        sum(
            (index >> origin & 1) << bit for bit, origin in enumerate(origins) if origin is not None
        )
        for index in range(0, slots * size, size)
    ]
    rows = [[start | offset for offset in free] for start in starts]
    stays_in_item = all(
        origin == bit if bit < item_bits else origin is None or origin >= item_bits
        for bit, origin in enumerate(origins)
    )
    if stays_in_item:
        return [[[tile[index // size] for index in row] for row in rows] for tile in tiles]
    code, fetched = lo.code, []
    buffers, own = _publish(lo, tiles), _item_offset(lo, origins)
    for tile, buffer in zip(tiles, buffers, strict=True):
        held, stored = tile[0].type, stored_type(tile[0].type)
        base = code.moved(buffer, own, stored)
        wanted = dict.fromkeys(index for row in rows for index in row)
        loaded = {index: code.load(code.moved(base, index, stored), held) for index in wanted}
        fetched.append([[loaded[index] for index in row] for row in rows])
    return fetched


def _item_offset(lo: Lowering, origins: Origins) -> Value | int:
    """The part of a source element's index that depends on the work-item."""
    code, offset = lo.code, None
    moves = [(bit, at) for bit, at in enumerate(origins) if at is not None and at < lo.group.bits]
    for shift, run in groupby(moves, lambda move: move[0] - move[1]):
        part = code.binary(llvm.And, code.item, sum(1 << origin for _, origin in run))
        part = code.binary(llvm.Shl if shift > 0 else llvm.LShr, part, abs(shift))
        offset = part if offset is None else code.binary(llvm.Or, offset, part)
    return offset or 0


def _publish(lo: Lowering, tiles: Sequence[Tile]) -> list[Value]:
    """Put the tiles into local memory, in row-major order, and give the address of each.

    They are read at once, so every exchange of every function can use the same bytes.
    """
    code, size, used, buffers = lo.code, lo.group.size, 0, []
    lo.begin("exchange")
    for tile in tiles:
        stored = stored_type(tile[0].type)
        buffers.append(code.moved(lo.local_memory, used, I8))
        own = code.moved(buffers[-1], code.item, stored)
        for slot, value in enumerate(tile):
            code.store(code.moved(own, slot * size, stored), value)
        used += len(tile) * size * bit_width(stored) // 8
        used += -used % _ALIGNMENT
    lo.local_bytes = max(lo.local_bytes, used)
    lo.barrier()
    lo.begin("exchange")
    return buffers


@lowers(tt.GetProgramId, tt.GetNumPrograms)
def _grid(lo: Lowering, op: tt.GetProgramId | tt.GetNumPrograms) -> Sequence[Tile]:
    name = "_Z12get_group_idj" if isinstance(op, tt.GetProgramId) else "_Z14get_num_groupsj"
    wide = lo.code.call(name, [lo.code.number(op.dimension, I32)], I64)
    return [[lo.code.cast(llvm.Trunc, wide, I32)]]

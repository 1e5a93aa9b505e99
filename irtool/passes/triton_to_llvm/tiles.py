"""Ops that make tiles, or move elements between slots and work-items."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import arith, llvm, tt, ttg, ub
from irtool.ir.core import Operation
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.types import I32, I64
from irtool.passes.to_llvm.code import Refused
from irtool.passes.to_llvm.lowering import Tile
from irtool.passes.triton_to_llvm.exchange import (
    fetch,
    first_index,
    indices,
    item_offset,
    publish,
    slot_offsets,
)
from irtool.passes.triton_to_llvm.layout import dimension_bits, held_type, index_bits
from irtool.passes.triton_to_llvm.lowering import Lowering, lowers

_LARGEST_TABLE = 4096


@lowers(arith.Constant)
def _constant(lo: Lowering, op: arith.Constant) -> Sequence[Tile]:
    code, attr, type = lo.code, op.constant, op.result.type
    held, size = held_type(type), lo.group.size
    if not isinstance(attr, DenseElementsAttr) or attr.is_splat:
        scalar = attr.element(0) if isinstance(attr, DenseElementsAttr) else attr
        return [[code.literal(scalar, held)] * lo.group.slots(type)]
    if 1 << index_bits(type) > _LARGEST_TABLE:
        raise Refused(f"it has more than {_LARGEST_TABLE} elements, and they are not all the same")
    elements, index, tile = attr.elements(), first_index(lo, type), []
    for start in range(0, len(elements), size):
        chosen, *others = (code.literal(each, held) for each in elements[start : start + size])
        for item, other in enumerate(others, 1):
            chosen = code.select(code.compare("eq", index, item), other, chosen)
        tile.append(chosen)
    return [tile]


@lowers(ub.Poison)
def _poison(lo: Lowering, op: ub.Poison) -> Sequence[Tile]:
    return [[lo.code.zero(type) for type in lo.group.slot_types(op.result_types)]]


@lowers(tt.MakeRange)
def _range(lo: Lowering, op: tt.MakeRange) -> Sequence[Tile]:
    first, starts = first_index(lo, op.result.type), range(op.start, op.end, lo.group.size)
    return [[lo.code.binary(llvm.Add, first, start) for start in starts]]


@lowers(tt.Splat)
def _splat(lo: Lowering, op: tt.Splat) -> Sequence[Tile]:
    return [[*lo[op.source]] * lo.group.slots(op.result.type)]


@lowers(tt.ExpandDims, tt.Reshape, tt.Unsplat, ttg.ConvertLayout)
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
    [rows] = fetch(lo, [lo[op.source]], origins, lo.group.slots(op.result.type))
    return [[value for [value] in rows]]


@lowers(tt.Split)
def _split(lo: Lowering, op: tt.Split) -> Sequence[Tile]:
    origins = [None, *range(index_bits(op.lhs.type))]
    [pairs] = fetch(lo, [lo[op.source]], origins, lo.group.slots(op.lhs.type))
    return list(zip(*pairs, strict=True))


@lowers(tt.Join, tt.Cat)
def _pair(lo: Lowering, op: tt.Join | tt.Cat) -> Sequence[Tile]:
    """One bit of the result's index tells the operand."""
    code, total = lo.code, index_bits(op.result.type)
    bit, own = 0 if isinstance(op, tt.Join) else total - 1, indices(lo, op.result.type)
    origins = [origin for origin in range(total) if origin != bit]
    left, right = fetch(lo, [lo[op.lhs], lo[op.rhs]], origins, len(own))
    is_right = [code.compare("ne", code.binary(llvm.And, index, 1 << bit), 0) for index in own]
    return [[code.select(c, b, a) for c, [a], [b] in zip(is_right, left, right, strict=True)]]


@lowers(tt.Gather)
def _gather(lo: Lowering, op: tt.Gather) -> Sequence[Tile]:
    old, new = (dimension_bits(each.type)[op.axis] for each in (op.source, op.result))
    origins = [*range(old.start), *[None] * len(old), *range(new.stop, index_bits(op.result.type))]
    code, (buffer,), tile = lo.code, publish(lo, [lo[op.source]]), []
    base, places = buffer.moved(code, item_offset(lo, origins)), lo[op.indices]
    for start, place in zip(slot_offsets(lo, origins, len(places)), places, strict=True):
        # An index outside the source may give anything, but must not read outside the memory.
        place = code.binary(llvm.And, code.resize(place, I32, signed=True), (1 << len(old)) - 1)
        tile.append(base.moved(code, start).read(code, code.binary(llvm.Shl, place, old.start)))
    return [tile]


@lowers(tt.GetProgramId, tt.GetNumPrograms)
def _grid(lo: Lowering, op: tt.GetProgramId | tt.GetNumPrograms) -> Sequence[Tile]:
    name = "_Z12get_group_idj" if isinstance(op, tt.GetProgramId) else "_Z14get_num_groupsj"
    wide = lo.code.call(name, [lo.code.number(op.dimension, I32)], I64)
    return [[lo.code.cast(llvm.Trunc, wide, I32)]]

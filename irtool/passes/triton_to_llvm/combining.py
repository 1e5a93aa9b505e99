"""Reductions, scans, histograms and matrix products."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import llvm, tt
from irtool.ir.core import Block, Operation, Value
from irtool.ir.types import F32, F64, I32, I64, FloatType, IntegerType, Type, element_of
from irtool.passes.to_llvm.code import Refused
from irtool.passes.to_llvm.control import lower_blocks
from irtool.passes.to_llvm.float_formats import rounded, widened
from irtool.passes.to_llvm.lowering import Tile
from irtool.passes.triton_to_llvm.exchange import (
    Origins,
    coordinate,
    fetch,
    indices,
    item_offset,
    publish,
    slot_offsets,
)
from irtool.passes.triton_to_llvm.layout import dimension_bits, held_type, index_bits
from irtool.passes.triton_to_llvm.lowering import Lowering, lowers

_BITS_PER_EXCHANGE = 4


def _require_plain_body(lo: Lowering, op: Operation) -> None:
    if lo.accesses_in(op):
        raise Refused("its body uses memory or moves elements")


def _combined(
    lo: Lowering, op: tt.Combining, left: Sequence[Value], right: Sequence[Value]
) -> Sequence[Value]:
    end = lo.inline(op.body.entry, [[value] for value in (*left, *right)])
    if not isinstance(end, tt.CombiningReturn):
        raise Refused(f"its body ends in '{end.name}'")
    return lo.flat(end.operands)


@lowers(tt.Reduce)
def _reduce(lo: Lowering, op: tt.Reduce) -> Sequence[Tile]:
    """Folds the bits of the axis away: first those within a work-item, then a few at a time."""
    if op.is_ordered:
        raise Refused("it asks for a fixed order")
    _require_plain_body(lo, op)
    tiles = [lo[source] for source in op.sources]
    total, axis = index_bits(op.sources[0].type), dimension_bits(op.sources[0].type)[op.axis]
    while axis:
        folded = [bit for bit in axis if bit >= lo.group.bits] or axis[-_BITS_PER_EXCHANGE:]
        total, axis = total - len(folded), axis[: -len(folded)]
        origins = [*range(folded[0]), *[None] * len(folded), *range(folded[0], total)]
        fetched = fetch(lo, tiles, origins, 1 << max(0, total - lo.group.bits))
        slots = [_fold(lo, op, rows) for rows in zip(*fetched, strict=True)]
        tiles = list(zip(*slots, strict=True))
    return tiles


def _fold(lo: Lowering, op: tt.Reduce, rows: Sequence[Sequence[Value]]) -> Sequence[Value]:
    """Combine a row of each source as a tree, which rounds less than a chain."""
    level: list[Sequence[Value]] = list(zip(*rows, strict=True))
    while len(level) > 1:
        level = [_combined(lo, op, *pair) for pair in zip(level[::2], level[1::2], strict=True)]
    return level[0]


@lowers(tt.Scan)
def _scan(lo: Lowering, op: tt.Scan) -> Sequence[Tile]:
    """Each step doubles the number of elements that each one covers."""
    _require_plain_body(lo, op)
    code, type, tiles = lo.code, op.sources[0].type, [lo[source] for source in op.sources]
    axis, own = dimension_bits(type)[op.axis], indices(lo, type)
    counted = [code.binary(llvm.XOr, index, -1) if op.reverse else index for index in own]
    places = [coordinate(code, index, axis) for index in counted]
    for power, bit in enumerate(axis):
        buffers, slots = publish(lo, tiles), []
        for index, place, mine in zip(own, places, zip(*tiles, strict=True), strict=True):
            has_partner = code.compare("uge", place, 1 << power)
            partner = code.binary(llvm.Add if op.reverse else llvm.Sub, index, 1 << bit)
            partner = code.select(has_partner, partner, index)
            both = _combined(lo, op, [buffer.read(code, partner) for buffer in buffers], mine)
            slots.append([code.select(has_partner, *pair) for pair in zip(both, mine, strict=True)])
        tiles = list(zip(*slots, strict=True))
    return tiles


@lowers(tt.MapElementwise)
def _map(lo: Lowering, op: tt.MapElementwise) -> Sequence[Tile]:
    """A pack is of any elements, so it is filled up with copies where a work-item has too few."""
    _require_plain_body(lo, op)
    count, pack = len(lo[op.sources[0]]), op.pack
    tiles: list[list[Value]] = [[] for _ in op.results]
    for start in range(0, count, pack):
        arguments = [[lo[each][(start + n) % count]] for each in op.sources for n in range(pack)]
        after = Block([held_type(type) for type in op.result_types for _ in range(pack)])

        def leave(end: Operation, after: Block = after) -> None:
            lo.code.jump(after, lo.flat(end.operands))

        lower_blocks(lo, op, arguments, tt.MapElementwiseReturn, leave)
        lo.code.enter(after)
        for number, tile in enumerate(tiles):
            tile += after.args[number * pack : (number + 1) * pack]
    return [tile[:count] for tile in tiles]


@lowers(tt.Histogram)
def _histogram(lo: Lowering, op: tt.Histogram) -> Sequence[Tile]:
    """Each work-item looks at all elements, and counts those of its own bins."""
    code, type = lo.code, I64 if held_type(op.source.type) is I64 else I32
    values = [code.resize(value, type, signed=True) for value in lo[op.source]]
    if op.mask:
        values = [code.select(*pair, -1) for pair in zip(lo[op.mask], values, strict=True)]
    bins = [code.resize(index, type, signed=False) for index in indices(lo, op.result.type)]
    (buffer,) = publish(lo, [values])

    def count(index: Value, counts: Sequence[Value]) -> Sequence[Value]:
        value = buffer.read(code, index)
        hits = [code.cast(llvm.ZExt, code.compare("eq", value, each), I32) for each in bins]
        return [code.binary(llvm.Add, *pair) for pair in zip(counts, hits, strict=True)]

    counts = code.repeat(1 << index_bits(op.source.type), [code.zero(I32)] * len(bins), count)
    return [[code.resize(each, held_type(op.result.type), signed=False) for each in counts]]


def _sum_type(op: tt.Dot) -> Type:
    elements = [element_of(type) for type in op.operand_types]
    if all(isinstance(element, FloatType) for element in elements):
        return F64 if F64 in elements else F32
    if not all(isinstance(element, IntegerType) for element in elements) or elements[2] is not I32:
        raise Refused("it needs floats, or integers that it sums in an i32")
    return I32


@lowers(tt.Dot)
def _dot(lo: Lowering, op: tt.Dot) -> Sequence[Tile]:
    """Both factors go to local memory, and each work-item sums up its own elements."""
    code, wide, slots = lo.code, _sum_type(op), len(lo[op.c])
    *_, rows, columns = dimension_bits(op.result.type)
    depth, total = [None] * len(dimension_bits(op.a.type)[-1]), index_bits(op.result.type)
    origins: list[Origins] = [
        [*depth, *range(rows.start, total)],
        [*columns, *depth, *range(rows.stop, total)],
    ]
    pairs = zip(publish(lo, [lo[op.a], lo[op.b]]), origins, strict=True)
    buffers = [buffer.moved(code, item_offset(lo, each)) for buffer, each in pairs]

    def converted(value: Value, source: Value) -> Value:
        if wide is I32:
            return code.resize(value, wide, signed=True)
        return code.cast(llvm.FPExt, widened(code, value, element_of(source.type)), wide)

    def factors(side: int, offset: Value) -> list[Value]:
        base, wanted = buffers[side].moved(code, offset), slot_offsets(lo, origins[side], slots)
        read = {n: converted(base.read(code, n), op.operands[side]) for n in dict.fromkeys(wanted)}
        return [read[n] for n in wanted]

    def add_products(k: Value, sums: Sequence[Value]) -> Sequence[Value]:
        add, multiply = (llvm.Add, llvm.Mul) if wide is I32 else (llvm.FAdd, llvm.FMul)
        terms = zip(
            sums, factors(0, k), factors(1, code.binary(llvm.Shl, k, len(columns))), strict=True
        )
        return [code.binary(add, sum, code.binary(multiply, a, b)) for sum, a, b in terms]

    sums = code.repeat(1 << len(depth), [converted(c, op.c) for c in lo[op.c]], add_products)
    return [sums if wide is I32 else [rounded(code, each, op.result.type.element) for each in sums]]

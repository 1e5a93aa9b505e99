"""Loads and stores."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from irtool.dialects import llvm, tt
from irtool.ir.core import Value
from irtool.passes.triton_to_llvm.layout import Refused, held_type, index_bits
from irtool.passes.triton_to_llvm.lowering import Lowering, Tile, lowers
from irtool.passes.triton_to_llvm.masks import MaskedAccess, access_in_place


def _runs(lo: Lowering, op: tt.Load | tt.Store) -> Iterator[tuple[Value | None, list[int]]]:
    """The slots, with those together that follow each other under one condition."""
    if tt.pointee_of(op.ptr.type) is None:
        raise Refused("it needs pointers to scalars")
    slots = range(len(lo[op.ptr]))
    for mask, run in groupby(slots, lambda slot: op.mask and lo[op.mask][slot]):
        yield mask, list(run)


def _masked(
    lo: Lowering, mask: Value, pointers: Sequence[Value], values: Sequence[Value], *, is_load: bool
) -> Sequence[Value]:
    if lo.is_straight:
        return access_in_place(lo.code, mask, pointers, values, is_load=is_load)
    access = MaskedAccess(is_load, pointers[0].type, values[0].type)
    lo.masked_accesses.add(access)
    pairs = zip(pointers, values, strict=True)
    return [loaded for pair in pairs for loaded in access.call(lo.code, mask, *pair)]


@lowers(tt.Load)
def _load(lo: Lowering, op: tt.Load) -> Sequence[Tile]:
    if op.is_volatile:
        raise Refused("it is volatile, so work-items could disagree on what it read")
    code, held, pointers = lo.code, held_type(op.result.type), lo[op.ptr]
    tile: list[Value] = []
    lo.begin("read")
    for mask, slots in _runs(lo, op):
        if mask is None:
            tile += [code.load(pointers[slot], held) for slot in slots]
            continue
        others = [lo[op.other][slot] if op.other else code.zero(held) for slot in slots]
        tile += _masked(lo, mask, [pointers[slot] for slot in slots], others, is_load=True)
    return [tile]


@lowers(tt.Store)
def _store(lo: Lowering, op: tt.Store) -> Sequence[Tile]:
    code, bits = lo.code, index_bits(op.ptr.type)
    lo.begin("write")
    for mask, slots in _runs(lo, op):
        if bits < lo.group.bits:
            # Several work-items hold each element, and the first of them writes it.
            is_first = code.compare("ult", code.item, 1 << bits)
            mask = code.binary(llvm.And, mask, is_first) if mask else is_first
        pointers, values = ([lo[each][slot] for slot in slots] for each in (op.ptr, op.value))
        if mask:
            _masked(lo, mask, pointers, values, is_load=False)
            continue
        for pointer, value in zip(pointers, values, strict=True):
            code.store(pointer, value)
    return []

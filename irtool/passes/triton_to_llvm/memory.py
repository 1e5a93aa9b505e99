"""Loads and stores, through tiles of pointers and through block pointers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import nan

from irtool.dialects import llvm, tt
from irtool.ir.attributes import FloatAttr
from irtool.ir.core import Operation, Value
from irtool.ir.types import I64, FloatType, TensorType, element_of
from irtool.passes.to_llvm.code import Refused
from irtool.passes.to_llvm.lowering import Tile
from irtool.passes.triton_to_llvm.exchange import coordinate, from_first, indices, where_first
from irtool.passes.triton_to_llvm.layout import dimension_bits, held_type, stored_type
from irtool.passes.triton_to_llvm.lowering import Lowering, lowers
from irtool.passes.triton_to_llvm.masks import MaskedAccess, access_in_place

Masks = Sequence[Value | None]


@lowers(tt.MakeTensorPtr)
def _point_to_block(lo: Lowering, op: tt.MakeTensorPtr) -> Sequence[Tile]:
    base, *numbers = lo.flat(op.operands)
    return [[base, *[lo.code.resize(number, I64, signed=True) for number in numbers]]]


@lowers(tt.Advance)
def _advance(lo: Lowering, op: tt.Advance) -> Sequence[Tile]:
    parts, kept = lo[op.ptr], len(lo[op.ptr]) - len(op.offsets)
    steps = [lo.code.resize(step, I64, signed=True) for step in lo.flat(op.offsets)]
    moved = [lo.code.binary(llvm.Add, *pair) for pair in zip(parts[kept:], steps, strict=True)]
    return [[*parts[:kept], *moved]]


def _block_lanes(lo: Lowering, op: tt.Load | tt.Store, block: TensorType) -> tuple[Tile, Masks]:
    code, (base, *numbers), rank = lo.code, lo[op.ptr], block.rank
    pointers, masks = [], []
    for index in indices(lo, block):
        distance, mask = code.zero(I64), None
        for axis, bits in enumerate(dimension_bits(block)):
            size, stride, offset = numbers[axis::rank]
            inside = code.resize(coordinate(code, index, bits), I64, signed=False)
            place = code.binary(llvm.Add, offset, inside)
            distance = code.binary(llvm.Add, distance, code.binary(llvm.Mul, place, stride))
            if axis in (op.boundary_check or ()):
                for holds in (code.compare("sge", place, 0), code.compare("slt", place, size)):
                    mask = code.binary(llvm.And, mask, holds) if mask else holds
        pointers.append(code.moved(base, distance, stored_type(held_type(block))))
        masks.append(mask)
    return pointers, masks


def _lanes(lo: Lowering, op: tt.Load | tt.Store) -> tuple[Tile, Masks]:
    """The pointer and the mask of each slot."""
    if (block := tt.block_of(op.ptr.type)) and op.mask is None:
        return _block_lanes(lo, op, block)
    if tt.pointee_of(op.ptr.type) is None:
        raise Refused("it needs pointers to scalars")
    return lo[op.ptr], lo[op.mask] if op.mask else [None] * len(lo[op.ptr])


def _runs(masks: Masks) -> Iterator[tuple[Value | None, slice]]:
    """The slots, with those together that follow each other under one condition."""
    start = 0
    for mask, run in groupby(masks):
        yield mask, slice(start, start := start + len(list(run)))


def _masked(
    lo: Lowering, mask: Value, pointers: Sequence[Value], values: Sequence[Value], *, is_load: bool
) -> Sequence[Value]:
    if lo.is_straight:
        return access_in_place(lo.code, mask, pointers, values, is_load=is_load)
    access = MaskedAccess(is_load, pointers[0].type, values[0].type)
    lo.added.add(access)
    pairs, results = zip(pointers, values, strict=True), [access.held] if is_load else []
    return [v for pair in pairs for v in lo.code.call_defined(access.name, [mask, *pair], results)]


def _padding(lo: Lowering, op: tt.Load) -> Value:
    element = element_of(op.result.type)
    if op.padding != "nan":
        return lo.code.zero(held_type(element))
    if not isinstance(element, FloatType):
        raise Refused("it pads integers with NaN")
    return lo.code.literal(FloatAttr.of(nan, element), held_type(element))


@lowers(tt.Load)
def _load(lo: Lowering, op: tt.Load) -> Sequence[Tile]:
    (pointers, masks), held = _lanes(lo, op), held_type(op.result.type)
    tile: list[Value] = []
    lo.begin("read")
    for mask, slots in _runs(masks):
        if mask is None:
            tile += [lo.code.load(pointer, held) for pointer in pointers[slots]]
            continue
        others = lo[op.other] if op.other else [_padding(lo, op)] * len(pointers)
        tile += _masked(lo, mask, pointers[slots], others[slots], is_load=True)
    # Memory that another program changes could look different to each holder of an element.
    return [from_first(lo, op.result.type, tile) if op.is_volatile else tile]


@lowers(tt.Store)
def _store(lo: Lowering, op: tt.Store) -> Sequence[Tile]:
    (pointers, masks), values = _lanes(lo, op), lo[op.value]
    lo.begin("write")
    for mask, slots in _runs(masks):
        if mask := where_first(lo, op.value.type, mask):
            _masked(lo, mask, pointers[slots], values[slots], is_load=False)
            continue
        for pointer, value in zip(pointers[slots], values[slots], strict=True):
            lo.code.store(pointer, value)
    return []


@lowers(tt.Assert, tt.GridDependencyWait, tt.GridDependencyLaunch, "gpu.barrier", "ttg.barrier")
def _dropped(lo: Lowering, op: Operation) -> Sequence[Tile]:
    """A kernel cannot stop, and its accesses and the kernels of a queue are in order anyway."""
    if op.results:
        raise Refused("irtool has no lowering for it")
    return []

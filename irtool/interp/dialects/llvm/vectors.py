"""The elements of vectors, their reductions, and masked accesses."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from irtool.dialects import llvm
from irtool.interp.addresses import address_in
from irtool.interp.arrays.atomic_kinds import combine
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.storage import layout_of, load, store
from irtool.interp.values.constants import blank
from irtool.interp.values.data import Canvas, Data, joined
from irtool.interp.values.numerics import unsigned
from irtool.ir.types import Type, bit_width, element_of


def _lane(m: Machine, op: llvm.ExtractElement | llvm.InsertElement) -> int | None:
    position = m[op.position]
    lane = int(unsigned(position.array, bit_width(op.position.type)))
    return lane if position.undefined is None and lane < m[op.vector].shape[0] else None


@semantics(llvm.ExtractElement)
def _extract(m: Machine, op: llvm.ExtractElement) -> Data:
    lane, vector = _lane(m, op), m[op.vector]
    element: Data = blank(op.result.type) if lane is None else vector[lane]
    return element


@semantics(llvm.InsertElement)
def _insert(m: Machine, op: llvm.InsertElement) -> Data:
    lane, vector = _lane(m, op), m[op.vector]
    m.reserve(vector.shape, vector.array.dtype)
    result: Data = blank(op.result.type) if lane is None else vector.updated(lane, m[op.value])
    return result


@semantics(llvm.ShuffleVector)
def _shuffle(m: Machine, op: llvm.ShuffleVector) -> Data:
    both, mask = joined(np.concatenate, m.all(op.operands)), np.array(op.mask)
    m.reserve(mask.shape, both.array.dtype)
    is_poison = (mask < 0) | (mask >= both.shape[0])
    picked = both[np.where(is_poison, 0, mask)]
    return Data.marked(picked.array, picked.undefined, is_poison)


def _fold(m: Machine, kind: str, type: Type, terms: list[Data], *, is_free: bool) -> Data:
    total, *rest = terms
    m.spend(len(rest))
    for term in rest:
        total = combine(m, kind, type, total, term, is_free=is_free)
    return total


@semantics(llvm.Reduction)
def _reduce(m: Machine, op: llvm.Reduction) -> Data:
    *start, vector = m.all(op.operands)
    terms = [*start, *(vector[lane] for lane in range(vector.shape[0]))]
    is_free = isinstance(op, llvm.HasFastMath) and "reassoc" in op.fastmath.cases
    return _fold(m, op.kind, op.result.type, terms, is_free=is_free)


@semantics(llvm.PredicatedReduction)
def _reduce_some(m: Machine, op: llvm.PredicatedReduction) -> Data:
    start, vector, mask, _ = m.all(op.operands)
    lanes = np.flatnonzero(mask.array[: m.number(op.count, "its count")])
    terms = [start, *(vector[lane] for lane in lanes)]
    total = _fold(m, op.kind, op.result.type, terms, is_free=False)
    return Data.marked(total.array, total.undefined, np.any(mask.mask))


def _places(m: Machine, op: llvm.MaskedAccess, element: Type) -> Iterator[tuple[int, int]]:
    """Each lane that is on, and its address."""
    lanes = np.flatnonzero(m[op.mask].defined("its mask")).tolist()
    base, size = m[op.address], layout_of(element).size
    is_dense = isinstance(op, llvm.ExpandLoad | llvm.CompressStore)
    m.spend(len(lanes))
    for count, lane in enumerate(lanes):
        if base.shape:
            yield lane, address_in(base[lane])
        else:
            yield lane, address_in(base) + (count if is_dense else lane) * size


@semantics(llvm.MaskedRead)
def _masked_read(m: Machine, op: llvm.MaskedRead) -> Data:
    canvas = Canvas(m[op.pass_thru] if op.pass_thru else blank(op.result.type))
    element = op.result.type.element
    for lane, address in _places(m, op, element):
        canvas[lane] = load(m, address, element)
    return canvas.finish()


@semantics(llvm.MaskedWrite)
def _masked_write(m: Machine, op: llvm.MaskedWrite) -> None:
    element = element_of(op.value.type)
    for lane, address in _places(m, op, element):
        store(m, address, element, m[op.value][lane])

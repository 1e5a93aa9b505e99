"""The memref dialect."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import prod
from typing import Any

from irtool.analysis.reductions import accumulating_ops
from irtool.dialects import memref
from irtool.interp.addresses import address_in, addresses, pointer_into
from irtool.interp.arrays.atomic_kinds import combine
from irtool.interp.arrays.slices import collapsed_shape, expanded_shape, reshaped_shape, window_of
from irtool.interp.dialects.tensor import rank
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.layouts import allocate_as, conformed, holding
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.constants import data_of, static_shape
from irtool.interp.values.data import Data, require_inside, require_shape, require_sizes
from irtool.interp.values.memory import Buffer, row_major
from irtool.interp.values.numerics import dtype_of, is_integer
from irtool.ir.core import Operation
from irtool.ir.types import INDEX, bit_width

semantics(memref.Rank)(rank)


@semantics(memref.Alloc, memref.Alloca)
def _allocate(m: Machine, op: memref.Alloc | memref.Alloca) -> Buffer:
    shape, symbols = m.numbers(op.sizes), m.numbers(op.symbols)
    if isinstance(op, memref.Alloc):
        return allocate_as(m, op.result.type, shape, "heap", symbols)
    return allocate_as(m, op.result.type, shape, "stack", symbols)


def free(buffer: Buffer) -> None:
    allocation = buffer.allocation
    allocation.require_alive()
    if allocation.owner in ("stack", "global"):
        raise Undefined(f"frees {allocation.owner} memory")
    if buffer.is_view:
        raise Undefined("frees a view, not the memref that was allocated")
    allocation.release("was freed")


@semantics(memref.Dealloc)
def _deallocate(m: Machine, op: memref.Dealloc) -> None:
    free(m[op.memref])


@semantics(memref.Realloc)
def _reallocate(m: Machine, op: memref.Realloc) -> Buffer:
    old = m[op.source]
    new = allocate_as(m, op.result.type, m.shape(op.result.type, op.operands[1:]), "heap")
    kept = min(old.shape, new.shape)
    new.view(kept, new.strides, new.offset).write(old.view(kept, old.strides, old.offset).read())
    free(old)
    return new


@semantics(memref.AllocaScope)
def _scope(m: Machine, op: memref.AllocaScope) -> list[Any]:
    return m.run(op.body)


@semantics(memref.GetGlobal)
def _get_global(m: Machine, op: memref.GetGlobal) -> Buffer:
    symbol = m.program.lookup(op, op.symbol)
    if not isinstance(symbol, memref.Global):
        raise Unsupported(f"needs @{op.symbol}, which is not a global that irtool knows")
    return global_memory(m, symbol)


def global_memory(m: Machine, op: memref.Global) -> Buffer:
    if op not in m.globals:
        if op.elements is not None:
            contents = data_of(op.elements)
        elif op.initial_value is not None:
            contents = Data.blank(static_shape(op.type), dtype_of(op.type.element))
        elif m.stubs is not None:
            contents = m.stubs.contents(m, op.sym_name, op.type)
        else:
            raise Unsupported(f"needs @{op.sym_name}, whose contents are not in the file")
        m.globals[op] = holding(m, op.type, contents, "global")
        m.globals[op].allocation.read_only = op.constant
    return m.globals[op]


@semantics(memref.Load, lanewise=True)
def _load(m: Machine, op: memref.Load) -> Any:
    return m[op.operands[0]].load(m.indices(op.operands[1:]))


@semantics(memref.Store)
def _store(m: Machine, op: memref.Store) -> None:
    value, buffer, *indices = op.operands
    m[buffer].store(m.indices(indices), m[value])


@semantics(memref.Copy)
def _copy(m: Machine, op: memref.Copy) -> None:
    copy(m, m[op.source], m[op.target])


def copy(m: Machine, source: Buffer, target: Buffer) -> None:
    require_shape(source.shape, target.shape, "its source")
    m.reserve(source.shape, source.dtype)
    if source.is_same_view(target):
        source.allocation.require_alive()
    elif source.overlaps(target):
        raise Undefined("copies between memrefs that overlap")
    else:
        target.write(source.read())


@semantics(memref.AtomicRMW)
def _atomic(m: Machine, op: memref.AtomicRMW) -> Any:
    buffer, indices = m[op.memref], m.indices(op.indices)
    with m.tasks.atomically():
        old = buffer.load(indices)
        buffer.store(indices, combine(m, op.kind, op.value.type, old, m[op.value]))
    return old


@semantics(memref.GenericAtomicRMW)
def _generic_atomic(m: Machine, op: memref.GenericAtomicRMW) -> Data:
    buffer, indices = m[op.memref], m.indices(op.indices)
    with m.tasks.atomically():
        old: Data = buffer.load(indices)
    with m.mode(free_order=accumulating_ops(op.body, op.body.entry.args)):
        (new,) = m.run(op.body, [old])
    with m.tasks.atomically():
        buffer.store(indices, new)
    return old


@semantics(memref.Prefetch, memref.DmaWait)
def do_nothing(m: Machine, op: Operation) -> None:
    """A hint changes no value, and a transfer ends as soon as it starts."""


@semantics(memref.DmaStart)
def _dma(m: Machine, op: memref.DmaStart) -> None:
    dma = op.transfer
    ends = [(m[place.memref], m.numbers(place.indices)) for place in (dma.source, dma.target)]
    transfer(m, ends, m.numbers([dma.element_count, *dma.striding]))


def transfer(m: Machine, ends: Sequence[tuple[Buffer, list[int]]], counts: Sequence[int]) -> None:
    """Copy `counts[0]` adjacent elements, from an element of one memref to one of another."""
    if len(counts) > 1:
        raise Unsupported("has a stride, and does not say to which end it applies")
    runs = []
    for buffer, indices in ends:
        require_inside(indices, buffer.shape)
        runs.append(buffer.view(counts, [1], buffer.position(indices)))
    if runs[0].dtype != runs[1].dtype:
        raise Unsupported("copies between two element types")
    copy(m, *runs)


@semantics(memref.Cast, memref.MemorySpaceCast, memref.AssumeAlignment)
def _cast(m: Machine, op: Operation) -> Buffer:
    return conformed(m[op.operands[0]], op.results[0].type)


@semantics(memref.DistinctObjects)
def _distinct(m: Machine, op: memref.DistinctObjects) -> list[Buffer]:
    buffers = m.all(op.operands)
    if any(a.overlaps(b) for n, a in enumerate(buffers) for b in buffers[:n]):
        raise Undefined("has operands that overlap")
    return buffers


@semantics(memref.Subview)
def _subview(m: Machine, op: memref.Subview) -> Buffer:
    source = m[op.source]
    window = window_of(m, op, source.shape)
    strides = [a * b for a, b in zip(source.strides, window.strides, strict=True)]
    start = source.position(window.offsets)
    view = source.view(window.kept(window.sizes), window.kept(strides), start)
    return conformed(view, op.result.type)


@semantics(memref.ReinterpretCast)
def _reinterpret(m: Machine, op: memref.ReinterpretCast) -> Buffer:
    sizes, strides, (offset,) = m.numbers(op.sizes), m.numbers(op.strides), m.numbers(op.offsets)
    require_sizes(sizes)
    # MLIR's own passes give an allocation another shape in this way, and then free that.
    source = m[op.source]
    view = source.view(sizes, strides, offset, source.is_view or offset != 0)
    return conformed(view, op.result.type)


@semantics(memref.Reshape)
def _reshape(m: Machine, op: memref.Reshape) -> Buffer:
    source = m[op.source]
    shape = reshaped_shape(m[op.shape].read(), source.shape)
    return conformed(source.view(shape, None, source.offset), op.result.type)


@semantics(memref.CollapseShape)
def _collapse(m: Machine, op: memref.CollapseShape) -> Buffer:
    source, strides = m[op.operands[0]], []
    for group in op.reassociation:
        axes = [axis for axis in group if source.shape[axis] != 1] or [group[-1]]
        for outer, inner in pairwise(axes if 0 not in source.shape else ()):
            if source.strides[outer] != source.strides[inner] * source.shape[inner]:
                raise Undefined(f"merges dimensions {outer} and {inner}, which are not contiguous")
        strides.append(source.strides[axes[-1]])
    view = source.view(collapsed_shape(op, source.shape), strides, source.offset)
    return conformed(view, op.results[0].type)


@semantics(memref.ExpandShape)
def _expand(m: Machine, op: memref.ExpandShape) -> Buffer:
    source = m[op.operands[0]]
    shape = expanded_shape(m, op, source.shape)
    strides = [
        stride * inner
        for stride, group in zip(source.strides, op.reassociation, strict=True)
        for inner in row_major([shape[axis] for axis in group])
    ]
    return conformed(source.view(shape, strides or None, source.offset), op.results[0].type)


@semantics(memref.Transpose)
def _transpose(m: Machine, op: memref.Transpose) -> Buffer:
    return conformed(m[op.source].transposed(op.order), op.result.type)


@semantics(memref.View)
def _view(m: Machine, op: memref.View) -> Buffer:
    source, shift, type = m[op.source], m.number(op.byte_shift), op.result.type
    shape, dtype = m.shape(type, op.dynamic_sizes), dtype_of(type.element)
    if min(shift, *shape, 0) < 0:
        raise Undefined("has a negative size or shift")
    if (end := shift + prod(shape) * dtype.itemsize) > source.shape[0]:
        raise Undefined(
            f"is out of bounds: it needs {end} bytes of {source.shape[0]}", (source.shape[0], end)
        )
    view = Buffer(source.allocation, dtype, shape, base=source.first_byte + shift)
    view.is_view = True
    if is_integer(type.element) and bit_width(type.element) < 8 * dtype.itemsize:
        view.width = bit_width(type.element)
    return view


@semantics(memref.ExtractStridedMetadata)
def _metadata(m: Machine, op: memref.ExtractStridedMetadata) -> list[Any]:
    source = m[op.source]
    numbers = [source.offset, *source.shape, *source.strides]
    return [source.view((), (), 0, is_view=False), *map(Data.index, numbers)]


@semantics(memref.ExtractAlignedPointerAsIndex)
def _address(m: Machine, op: memref.ExtractAlignedPointerAsIndex) -> Data:
    if (width := bit_width(INDEX)) < 64:
        raise Unsupported(f"needs addresses of {width} bits, which the interpreter does not have")
    address = pointer_into(m, m[op.source])
    addresses(m).expose(address_in(address))
    return address

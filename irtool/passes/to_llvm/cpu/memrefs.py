"""The ops of `memref`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

from irtool.dialects import llvm, memref
from irtool.dialects.memref.layouts import has_identity_layout, layouts_may_agree
from irtool.dialects.shaped.rules import mixed_shape
from irtool.ir.core import Block, Operation, Value
from irtool.ir.traits import constant_int
from irtool.ir.types import (
    INDEX,
    IntegerType,
    MemRefType,
    UnrankedMemRefType,
    VectorType,
    bit_width,
)
from irtool.passes.lowering.strided_metadata import View, reinterpreted
from irtool.passes.to_llvm.code import Refused, held_number
from irtool.passes.to_llvm.cpu.lowering import CpuLowering, Descriptor, lowers
from irtool.passes.to_llvm.cpu.types import POINTER, converted
from irtool.passes.to_llvm.lowering import Tile
from irtool.rewrite import Builder
from irtool.rewrite.decomposition import returning
from irtool.transforms.arithmetic import combined
from irtool.transforms.index import sizes_of
from irtool.transforms.loops import Range, Values, for_nest

Entries = Sequence[int | Value]
_VECTOR_ALIGNMENT = 64


def _expanded(lo: CpuLowering, op: Operation, write: Callable[..., Values]) -> Sequence[Tile]:
    """Lower, in place of `op`, what `write(build, *operands)` inserts."""
    block = Block(op.operand_types)
    results = write(Builder(op).at_end(block), *block.args)
    return lo.expand(returning(block, results), op.operands)


def _dense(lo: CpuLowering, allocated: Value, aligned: Value, sizes: Entries) -> Tile:
    strides: list[int | Value] = [1] * len(sizes)
    for dim in reversed(range(len(sizes) - 1)):
        strides[dim] = lo.code.times(strides[dim + 1], sizes[dim + 1])
    return lo.slots_of(Descriptor(allocated, aligned, 0, sizes, strides))


def _room(lo: CpuLowering, type: MemRefType, sizes: Entries) -> int | Value:
    """How many elements a new memref spans."""
    code, (strides, offset) = lo.code, type.strides_and_offset() or ((), None)
    if has_identity_layout(type):
        return reduce(code.times, [1, *sizes])
    if any(number is None or number < 0 for number in (*strides, offset)):
        raise Refused(f"the layout of {type} is neither the identity nor fixed")
    pairs = zip(sizes, strides, strict=True)
    spans = [code.index(code.times(size, stride or 0)) for size, stride in pairs]
    return reduce(partial(code.binary, llvm.Add), spans, code.index((offset or 0) + 1))


def _new(lo: CpuLowering, op: Operation, sizes: Entries) -> Tile:
    type: Any = op.results[0].type
    code, element, count = lo.code, converted(type.element), _room(lo, type, sizes)
    alignment = getattr(op, "alignment", None)
    if isinstance(op, memref.Alloca):
        start = code.on_stack(element, count, alignment)
        return _dense(lo, start, start, sizes)
    if isinstance(type.element, VectorType):
        alignment = alignment or _VECTOR_ALIGNMENT
    return _dense(lo, *lo.allocate(code.bytes_of(element, count), alignment), sizes)


@lowers(memref.Alloc, memref.Alloca)
def _allocation(lo: CpuLowering, op: memref.Alloc) -> Sequence[Tile]:
    # The descriptor may leave the function, so it needs the strides and offset of the type.
    lo.define(op.results, [_new(lo, op, list(map(lo.entry, op.sizes)))])
    return [_with_stated_numbers(lo, op.result)]


@lowers(memref.Realloc)
def _realloc(lo: CpuLowering, op: memref.Realloc) -> Sequence[Tile]:
    code, old, type = lo.code, lo.descriptor(op.source), op.result.type
    size = code.index(lo[op.dynamic_size][0] if op.dynamic_size else type.shape[0] or 0)
    tile, before = _new(lo, op, [size]), code.index(old.sizes[0])
    kept = code.select(code.compare("slt", size, before), size, before)
    code.copy_bytes(tile[1], old.aligned, code.bytes_of(converted(type.element), kept))
    code.call_for_effect("free", old.allocated)
    return [tile]


@lowers("bufferization.clone")
def _clone(lo: CpuLowering, op: Operation) -> Sequence[Tile]:
    def write(build: Builder, source: Value[Any]) -> Values:
        if not isinstance(source.type, MemRefType):
            raise Refused("it copies an unranked memref")
        type = MemRefType(source.type.shape, source.type.element, None, source.type.memory_space)
        sizes = [size for size in sizes_of(build, source) if isinstance(size, Value)]
        copy = build.insert(memref.Alloc.build(dynamic_sizes=sizes, result=type)).result
        if not layouts_may_agree(type, source.type):
            raise Refused(f"new memory cannot have the layout of {source.type}")
        build.insert(memref.Copy([source, copy]))
        return [copy]

    return _expanded(lo, op, write)


def _pointers(lo: CpuLowering, value: Value) -> Sequence[Value]:
    """The allocated and the aligned pointer."""
    if isinstance(value.type, MemRefType):
        return lo[value][:2]
    return [lo.code.load(lo.code.moved(lo[value][1], n, POINTER), POINTER) for n in range(2)]


@lowers(memref.Dealloc)
def _dealloc(lo: CpuLowering, op: memref.Dealloc) -> Sequence[Tile]:
    lo.code.call_for_effect("free", _pointers(lo, op.memref)[0])
    return []


@lowers(memref.AllocaScope)
def _scope(lo: CpuLowering, op: memref.AllocaScope) -> Sequence[Tile]:
    mark = lo.code.make(llvm.StackSave, result=POINTER)
    end = lo.inline(op.body.entry)
    lo.code.insert(llvm.StackRestore.build(mark=mark))
    return [lo[value] for value in end.operands]


@lowers(memref.GetGlobal)
def _global(lo: CpuLowering, op: memref.GetGlobal) -> Sequence[Tile]:
    start = lo.code.make(llvm.AddressOf, symbol=op.symbol, result=POINTER)
    if not has_identity_layout(op.result.type):
        raise Refused("the global does not have the identity layout")
    return [_dense(lo, start, start, [size or 0 for size in op.result.type.shape])]


def _read(lo: CpuLowering, op: Any) -> tuple[Value, Tile]:
    address, element = lo.address(op.memref, lo.flat(op.indices)), op.memref.type.element
    return address, lo.unpacked(element, lo.code.load(address, converted(element)))


@lowers(memref.Load)
def _load(lo: CpuLowering, op: memref.Load) -> Sequence[Tile]:
    return [_read(lo, op)[1]]


@lowers(memref.Store)
def _store(lo: CpuLowering, op: memref.Store) -> Sequence[Tile]:
    lo.code.store(lo.address(op.memref, lo.flat(op.indices)), lo.packed(op.value))
    return []


def _update(lo: CpuLowering, op: Any, change: Callable[[Tile], Tile]) -> tuple[Tile, Tile]:
    """A compare-and-swap loop that applies `change`. It gives the old and the new value."""
    code, (address, [first]) = lo.code, _read(lo, op)
    if bit_width(first.type) not in (8, 16, 32, 64):
        raise Refused(f"LLVM has no atomic update of {op.memref.type.element}")
    bits = IntegerType(bit_width(first.type))
    again, after = Block([first.type]), Block()
    code.jump(again, [first])
    code.enter(again)
    [new] = change(again.args)
    outcome = code.make(
        llvm.CmpXchg,
        address=address,
        expected=code.cast(llvm.Bitcast, again.args[0], bits),
        value=code.cast(llvm.Bitcast, new, bits),
        ordering="acq_rel",
        failure_ordering="monotonic",
    )
    found = code.cast(llvm.Bitcast, code.member(outcome, 0), first.type)
    code.branch(code.member(outcome, 1), (after, ()), (again, [found]))
    code.enter(after)
    return again.args, [new]


@lowers(memref.AtomicRMW)
def _atomic(lo: CpuLowering, op: memref.AtomicRMW) -> Sequence[Tile]:
    def change(old: Tile) -> Tile:
        block = Block([op.value.type] * 2)
        new = combined(Builder(op).at_end(block), op.kind, *block.args)
        lo.define([op.result], [old])
        return lo.expand(returning(block, [new]), [op.result, op.value])[0]

    return [_update(lo, op, change)[0]]


@lowers(memref.GenericAtomicRMW)
def _generic_atomic(lo: CpuLowering, op: memref.GenericAtomicRMW) -> Sequence[Tile]:
    return [_update(lo, op, lambda old: lo[lo.inline(op.body.entry, [old]).operands[0]])[0]]


@lowers(memref.Copy)
def _copy(lo: CpuLowering, op: memref.Copy) -> Sequence[Tile]:
    def write(build: Builder, source: Value, target: Value) -> Values:
        def body(inside: Builder, at: Values, _: Values) -> Values:
            element = inside.insert(memref.Load.build(memref=source, indices=at)).result
            inside.insert(memref.Store.build(value=element, memref=target, indices=at))
            return ()

        return for_nest(build, [Range(0, size) for size in sizes_of(build, source)], body)

    if not all(isinstance(type, MemRefType) for type in op.operand_types):
        raise Refused("it copies an unranked memref")
    return _expanded(lo, op, write)


@lowers(memref.Prefetch)
def _hint(lo: CpuLowering, op: Operation) -> Sequence[Tile]:
    return []


@lowers(memref.AssumeAlignment, memref.DistinctObjects, memref.MemorySpaceCast)
def _same(lo: CpuLowering, op: Operation) -> Sequence[Tile]:
    return [lo[operand] for operand in op.operands]


def _with_stated_numbers(lo: CpuLowering, value: Value) -> Tile:
    return lo.slots_of(lo.descriptor(value))


@lowers(memref.Cast)
def _cast(lo: CpuLowering, op: memref.Cast) -> Sequence[Tile]:
    code, source, target = lo.code, op.source.type, op.result.type
    if isinstance(source, UnrankedMemRefType):
        return [lo.unpacked(target, code.load(lo[op.source][1], converted(target)))]
    tile = _with_stated_numbers(lo, op.source)
    return [tile if isinstance(target, MemRefType) else _unranked(lo, source, tile)]


def _unranked(lo: CpuLowering, type: MemRefType, tile: Tile) -> Tile:
    place = lo.code.on_stack(converted(type))
    lo.code.store(place, lo.code.pack(type, tile))
    return [lo.code.index(type.rank), place]


@lowers(View)
def _view(lo: CpuLowering, op: View) -> Sequence[Tile]:
    return _expanded(lo, op, lambda build, *operands: [reinterpreted(op, build, *operands)])


@lowers(memref.ReinterpretCast)
def _reinterpret(lo: CpuLowering, op: memref.ReinterpretCast) -> Sequence[Tile]:
    [offset], sizes, strides = ([*map(lo.entry, e)] for e in (op.offsets, op.sizes, op.strides))
    allocated, aligned = _pointers(lo, op.source)
    return [lo.slots_of(Descriptor(allocated, aligned, offset, sizes, strides))]


@lowers(memref.Reshape)
def _reshape(lo: CpuLowering, op: memref.Reshape) -> Sequence[Tile]:
    if not isinstance(type := op.result.type, MemRefType):
        raise Refused("its result is unranked")
    code, shape = lo.code, op.shape

    def size(dim: int) -> Value:
        number = code.load(lo.address(shape, [code.index(dim)]), converted(shape.type.element))
        return code.resize(number, held_number(INDEX), signed=True)

    allocated, aligned = _pointers(lo, op.source)
    return [_dense(lo, allocated, aligned, [size(dim) for dim in range(type.rank)])]


@lowers(memref.View)
def _bytes_as(lo: CpuLowering, op: memref.View) -> Sequence[Tile]:
    allocated, aligned, *_ = lo[op.source]
    start = lo.code.moved(aligned, lo[op.byte_shift][0], op.source.type.element)
    sizes = mixed_shape(op.result.type, op.dynamic_sizes)
    return [_dense(lo, allocated, start, list(map(lo.entry, sizes)))]


@lowers("vector.type_cast")
def _as_vector(lo: CpuLowering, op: Any) -> Sequence[Tile]:
    vector = op.result.type.element
    width = bit_width(vector.element) * (vector.shape[-1] if vector.rank else 1)
    if width.bit_count() != 1 or bit_width(vector.element) < 8:
        raise Refused(f"in memory, LLVM pads or packs the rows of {vector}")
    view = lo.descriptor(op.source)
    start = lo.code.moved(view.aligned, view.offset, converted(op.source.type.element))
    return [_dense(lo, view.allocated, start, op.result.type.shape)]


@lowers(memref.ExtractStridedMetadata)
def _metadata(lo: CpuLowering, op: memref.ExtractStridedMetadata) -> Sequence[Tile]:
    allocated, aligned, *numbers = _with_stated_numbers(lo, op.source)
    return [_dense(lo, allocated, aligned, ()), *([number] for number in numbers)]


@lowers(memref.ExtractAlignedPointerAsIndex)
def _as_index(lo: CpuLowering, op: memref.ExtractAlignedPointerAsIndex) -> Sequence[Tile]:
    return [[lo.code.cast(llvm.PtrToInt, _pointers(lo, op.source)[1], held_number(INDEX))]]


@lowers(memref.Rank)
def _rank(lo: CpuLowering, op: memref.Rank) -> Sequence[Tile]:
    type = op.source.type
    return [[lo.code.index(type.rank) if isinstance(type, MemRefType) else lo[op.source][0]]]


@lowers(memref.Dim)
def _dim(lo: CpuLowering, op: memref.Dim) -> Sequence[Tile]:
    code, [dim] = lo.code, lo[op.index]
    if isinstance(op.source.type, UnrankedMemRefType):
        numbers = code.moved(lo[op.source][1], 2, POINTER)
        place = code.moved(numbers, code.binary(llvm.Add, dim, 1), dim.type)
        return [[code.load(place, dim.type)]]
    sizes = [code.index(size) for size in lo.descriptor(op.source).sizes]
    if (known := constant_int(op.index)) in range(len(sizes)):
        return [[sizes[known or 0]]]
    size = code.index(0)
    for number, other in enumerate(sizes):
        size = code.select(code.compare("eq", dim, number), other, size)
    return [[size]]

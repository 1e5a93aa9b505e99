"""Pointers, globals, loads and stores."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from irtool.dialects import llvm
from irtool.interp.addresses import (
    address_in,
    addresses,
    memory_at,
    place_of,
    pointer,
    pointer_into,
)
from irtool.interp.dialects.llvm.values import constant_of, elements_of, leaves
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.library.c import memcpy, memmove, memset
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.storage import Aggregate, layout_of, load, store
from irtool.interp.values.data import Data
from irtool.interp.values.memory import Allocation
from irtool.interp.values.numerics import signed, unsigned, wrap
from irtool.ir.attributes import ArrayAttr
from irtool.ir.core import Operation, Value
from irtool.ir.symbols import FunctionLike
from irtool.ir.traits import constant_int
from irtool.ir.types import I8, Type, VectorType, bit_width, element_of

_BYTE_INTRINSICS = {"llvm.intr.memcpy": memcpy, "llvm.intr.memmove": memmove}


class Offset(NamedTuple):
    """How far an `llvm.getelementptr` moves, in bytes."""

    constant: int
    scaled: Sequence[tuple[Value, int]]
    stays_inside: bool
    """Whether `inbounds` needs a check of its own, as more than accesses use the result."""


def offset_of(op: llvm.GetElementPtr) -> Offset:
    constant, scaled = 0, []
    type: Type = llvm.types.Array(0, op.elem_type)
    for index in op.indices:
        if isinstance(type, llvm.types.Array | VectorType):
            type = type.element
            if isinstance(index, int):
                constant += index * layout_of(type).size
            else:
                scaled.append((index, layout_of(type).size))
            continue
        field = index if isinstance(index, int) else constant_int(index)
        if field is None or (member := llvm.types.member_type(type, [field])) is None:
            raise Unsupported(f"has an index that names no member of {type}")
        constant, type = constant + layout_of(type).offsets[field], member
    is_only_accessed = all(
        isinstance(user, llvm.Load)
        or (isinstance(user, llvm.Store) and user.value is not op.result)
        for user in op.result.users
    )
    return Offset(constant, scaled, "inbounds" in op.no_wrap and not is_only_accessed)


@semantics(llvm.GetElementPtr)
def _element_pointer(m: Machine, op: llvm.GetElementPtr) -> Data:
    constant, scaled, stays_inside = m.program.once(offset_of, op)
    targets, is_forward = addresses(m).targets, "nuw" in op.no_wrap

    def moved(base: int, *indices: int) -> tuple[int, bool]:
        offset = constant + sum(n * size for n, (_, size) in zip(indices, scaled, strict=True))
        address = (base + offset + (1 << 63)) % (1 << 64) - (1 << 63)
        # No arithmetic makes a pointer to one allocation into a pointer to another.
        is_poison = place_of(address) != place_of(base) and place_of(address) in targets
        target = targets.get(place_of(base))
        if stays_inside and offset and isinstance(target, Allocation) and not target.dead:
            start = addresses(m).of(target)
            is_poison |= not start <= address <= start + target.elements.nbytes
        return address, is_poison or (is_forward and offset < 0)

    operands = [m[op.base], *(m[value] for value, _ in scaled)]
    widths = [64, *(bit_width(element_of(value.type)) for value, _ in scaled)]
    arrays = [signed(data.array, width) for data, width in zip(operands, widths, strict=True)]
    marks = [data.undefined for data in operands]
    if not isinstance(op.result.type, VectorType):
        address, is_poison = moved(*map(int, arrays))
        return Data.marked(np.int64(address), np.True_ if is_poison else None, *marks)
    m.spend(op.result.type.size or 0)
    found, poisoned = zip(*[moved(*map(int, each)) for each in np.broadcast(*arrays)], strict=True)
    return Data.marked(np.array(found, np.int64), np.array(poisoned), *marks)


@semantics(llvm.PtrToInt)
def _to_integer(m: Machine, op: llvm.PtrToInt) -> Data:
    data = m[op.source]
    for address in np.ravel(data.array).tolist():
        addresses(m).expose(address)
    width = bit_width(element_of(op.result.type))
    return Data(wrap(unsigned(data.array, 64), width), data.undefined)


@semantics(llvm.IntToPtr)
def _to_pointer(m: Machine, op: llvm.IntToPtr) -> Data:
    data = m[op.source]
    array = wrap(unsigned(data.array, bit_width(element_of(op.source.type))), 64)
    made_up = [addresses(m).is_made_up(address) for address in np.ravel(array).tolist()]
    return Data.marked(
        array, data.undefined, np.reshape(made_up, data.shape) if any(made_up) else None
    )


@semantics(llvm.AddrSpaceCast, lanewise=True)
def _same_place(m: Machine, op: llvm.AddrSpaceCast) -> Any:
    return m[op.source]


@semantics(llvm.Alloca)
def _alloca(m: Machine, op: llvm.Alloca) -> Data:
    size = m.number(op.count, "its count") * layout_of(op.elem_type).size
    return pointer_into(m, m.allocate([size], I8, "stack"))


@semantics(llvm.StackSave)
def _save(m: Machine, op: llvm.StackSave) -> Data:
    mark = m.allocate([0], I8, "stack")
    m.state.setdefault(_save, {})[mark.allocation] = m.stack_height
    return pointer_into(m, mark)


@semantics(llvm.StackRestore)
def _restore(m: Machine, op: llvm.StackRestore) -> None:
    mark, _ = addresses(m).locate(address_in(m[op.mark]))
    mark.require_alive()
    if (height := m.state.get(_save, {}).get(mark)) is None:
        raise Undefined("needs a mark from 'llvm.intr.stacksave'")
    m.unwind(height)


@semantics(llvm.Load)
def _load(m: Machine, op: llvm.Load) -> Any:
    return load(m, address_in(m[op.address]), op.result.type)


@semantics(llvm.Store)
def _store(m: Machine, op: llvm.Store) -> None:
    store(m, address_in(m[op.address]), op.value.type, m[op.value])


@semantics(llvm.MemoryIntrinsic)
def _on_bytes(m: Machine, op: llvm.MemoryIntrinsic) -> None:
    _BYTE_INTRINSICS.get(op.name, memset)(m, *m.all(op.operands))


@semantics(llvm.Assume)
def _assume(m: Machine, op: llvm.Assume) -> None:
    if not m.number(op.condition, "its condition"):
        raise Undefined("assumes something that is false")
    if op.alignment:
        address, alignment = m.numbers(op.alignment)
        if alignment > 0 and address % alignment:
            raise Undefined(f"assumes an alignment of {alignment}, which the pointer lacks")


@semantics("llvm.intr.prefetch")
def _hint(m: Machine, op: Operation) -> None:
    """It changes no value."""


@semantics(llvm.AddressOf)
def _address_of(m: Machine, op: llvm.AddressOf) -> Data:
    symbol = m.program.lookup(op, op.symbol)
    if isinstance(symbol, FunctionLike):
        return pointer(addresses(m).of(symbol))
    if not isinstance(symbol, llvm.Global):
        raise Unsupported(f"needs @{op.symbol}, which is not a global that irtool knows")
    if symbol not in m.globals:
        m.globals[symbol] = buffer = m.allocate([layout_of(symbol.type).size], I8, "global")
        _initialize(m, symbol, address_in(pointer_into(m, buffer)))
        buffer.allocation.read_only = symbol.constant
    return pointer_into(m, m.globals[symbol])


def _initialize(m: Machine, op: llvm.Global, address: int) -> None:
    if op.initializer.blocks:
        values = m.run_for(op, op.initializer, [])
        if [*op.initializer.entry.terminator.operand_types] != [op.type]:
            raise Unsupported(f"needs @{op.sym_name}, whose initializer gives another type")
        store(m, address, op.type, values[0])
    elif op.value is None:
        if op.linkage.case in ("external", "extern_weak"):
            raise Unsupported(f"needs @{op.sym_name}, whose contents are not in the file")
    elif isinstance(op.value, ArrayAttr) or isinstance(leaves(op.type)[1], Aggregate | VectorType):
        store(m, address, op.type, constant_of(m, op.value, op.type))
    else:
        data = elements_of(op.value, op.type).reshaped([-1])
        memory_at(m, address, data.array.dtype, data.shape).write(data)

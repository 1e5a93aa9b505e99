"""The llvm dialect. Its arithmetic is compiled from its scalar bodies."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects import llvm
from irtool.interp.addresses import HALF_SPACING, SPACING_BITS, addresses
from irtool.interp.compiled.frame import Frame
from irtool.interp.compiled.loops import BRANCHES, Edge
from irtool.interp.compiled.scalars import is_plain
from irtool.interp.compiled.source import RULES, UNUSUAL, Source
from irtool.interp.compiled.structures import read, write
from irtool.interp.dialects.llvm.memory import offset_of
from irtool.interp.dialects.llvm.values import holds_pointers, inserted, position_of
from irtool.interp.storage import Aggregate, number_type
from irtool.interp.values.numerics import DType, dtype_of
from irtool.ir.core import Value
from irtool.ir.types import I1, Type, bit_width

Lines = Sequence[str] | None


@BRANCHES.register(llvm.Br, llvm.CondBr)
def _branch(op: llvm.Br | llvm.CondBr) -> tuple[Value | None, Sequence[Edge]]:
    return op.condition if isinstance(op, llvm.CondBr) else None, op.edges


@RULES.register(llvm.ICmp)
def _compare(source: Source, op: llvm.ICmp, result: str, *operands: str) -> Lines:
    return None if holds_pointers(op.lhs.type) else source.meaning(op, [result], operands)


@RULES.register(llvm.Select)
def _select(source: Source, op: llvm.Select, result: str, condition: str, a: str, b: str) -> Lines:
    if isinstance(op.result.type, Aggregate) or holds_pointers(op.result.type):
        return [f"{result} = {a} if +{condition} else {b}"]
    return source.meaning(op, [result], [condition, a, b])


@RULES.register(llvm.ExtractValue)
def _extract(source: Source, op: llvm.ExtractValue, result: str, container: str) -> Lines:
    if not is_plain(op.container.type):
        return None
    return [f"{result} = {container}{''.join(f'[{int(n)}]' for n in position_of(op))}"]


@RULES.register(llvm.InsertValue)
def _insert(source: Source, op: llvm.InsertValue, result: str, container: str, value: str) -> Lines:
    position = source.refer(position_of(op))
    return [f"{result} = {source.refer(inserted)}({container}, {position}, {value})"]


@RULES.register(llvm.GetElementPtr)
def _element_pointer(source: Source, op: llvm.GetElementPtr, result: str, *operands: str) -> Lines:
    constant, scaled, stays_inside = offset_of(op)
    if stays_inside or any(value.type is I1 for value, _ in scaled):
        return None
    terms = [f"{source.name(value)} * {size}" for value, size in scaled]
    base, low = operands[0], 0 if "nuw" in op.no_wrap else -HALF_SPACING
    place = f"+ {HALF_SPACING} >> {SPACING_BITS}"
    return [
        f"at = {' + '.join([*terms, str(constant)] if constant or not terms else terms)}",
        f"{result} = {base} + at",
        f"if at < {low} or {result} {place} != {base} {place} or {result} >> 63: {UNUSUAL}",
    ]


def _access(source: Source, type: Type, address: str, name: str, *, writes: bool) -> Lines:
    if isinstance(type, Aggregate) or not is_plain(type):
        return None
    element = number_type(type)
    dtype = dtype_of(element)
    if element is not I1 and bit_width(element) != 8 * dtype.itemsize:
        return None
    *view, start = (source.fresh() for _ in range(4))
    opened = f"{source.refer(_open)}(frame, {address}, {source.refer(dtype)})"
    source.reopen = [f"{', '.join(view)}, {start} = {opened}"]
    lines = [
        f"at = {address} - {start}",
        f"if at < 0 or at & {dtype.itemsize - 1}: {UNUSUAL}",
        f"at >>= {dtype.itemsize.bit_length() - 1}",
    ]
    return lines + (write(view, name) if writes else read(element, view, name))


def _open(frame: Frame, address: int, dtype: DType) -> tuple[Any, ...]:
    allocation, offset = addresses(frame.m).locate(address)
    return *(frame.window(allocation, dtype) or (None,) * 3), address - offset


@RULES.register(llvm.Load)
def _load(source: Source, op: llvm.Load, result: str, address: str) -> Lines:
    return _access(source, op.result.type, address, result, writes=False)


@RULES.register(llvm.Store)
def _store(source: Source, op: llvm.Store, value: str, address: str) -> Lines:
    return _access(source, op.value.type, address, value, writes=True)

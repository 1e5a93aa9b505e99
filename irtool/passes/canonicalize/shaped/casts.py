"""Casts vanish, merge, and are absorbed by the ops that use them."""

from __future__ import annotations

from irtool.dialects import memref, tensor
from irtool.dialects.shaped.access import DimQuery, ElementAccess
from irtool.ir.core import Operation
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import (
    AnyCast,
    before_cast,
    cast_to,
    checked,
    strip_cast,
)

# What these ops give does not depend on how much the types of their operands say.
_Indifferent = (
    DimQuery
    | tensor.Rank
    | tensor.Concat
    | tensor.Reshape
    | memref.Rank
    | memref.Copy
    | memref.DmaStart
    | memref.ExtractAlignedPointerAsIndex
    | memref.View
)


@canonical
def merge_casts(op: AnyCast, build: Builder) -> Outcome:
    source, type = op.operands[0], op.results[0].type
    if source.type is type:
        return source
    inner = source.producer
    return cast_to(build, inner.operands[0], type) if isinstance(inner, AnyCast) else None


@canonical
def merge_conversions(op: tensor.Bitcast | memref.MemorySpaceCast, build: Builder) -> Outcome:
    source = op.operands[0]
    if source.type is op.results[0].type:
        return source
    inner = source.producer
    if inner is None or type(inner) is not type(op):
        return None
    return checked(build, op.remake(inner.operands, op.result_types))


@canonical
def absorb_casts(op: _Indifferent, build: Builder) -> Outcome:
    operands = tuple(map(strip_cast, op.operands))
    if operands == op.operands:
        return None
    return checked(build, op.remake(operands, op.result_types))


@canonical
def access_before_cast(op: ElementAccess, build: Builder) -> Outcome:
    """One element is the same under any type."""
    container = op.container
    source = before_cast(container)
    if source is container or isinstance(op, tensor.Insert):
        return None
    return _swap_operand(op, op.operands.index(container), build)


@canonical
def use_memory_before_cast(op: memref.Dealloc | memref.ReinterpretCast, build: Builder) -> Outcome:
    """These use only the memory behind their operand."""
    return before_cast(op.operands[0]) is not op.operands[0] and _swap_operand(op, 0, build)


def _swap_operand(op: Operation, index: int, build: Builder) -> bool:
    build.set_operand(op, index, before_cast(op.operands[index]))
    return True

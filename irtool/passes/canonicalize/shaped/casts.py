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
    """Two casts become one, and a cast to the same type is removed.

    Before: tensor.cast(tensor.cast(%t : tensor<4x8xf32> to tensor<?x?xf32>) to tensor<4x?xf32>)
    After:  tensor.cast(%t : tensor<4x8xf32> to tensor<4x?xf32>)
    """
    source, type = op.operands[0], op.results[0].type
    if source.type is type:
        return source
    inner = source.producer
    return cast_to(build, inner.operands[0], type) if isinstance(inner, AnyCast) else None


@canonical
def merge_conversions(op: tensor.Bitcast | memref.MemorySpaceCast, build: Builder) -> Outcome:
    """Two `tensor.bitcast` or `memref.memory_space_cast` ops become one.

    Such an op is removed if it does not change the type.

    Before: tensor.bitcast(tensor.bitcast(%t : tensor<4xf32> to tensor<4xi32>) to tensor<4xui32>)
    After:  tensor.bitcast(%t : tensor<4xf32> to tensor<4xui32>)
    """
    source = op.operands[0]
    if source.type is op.results[0].type:
        return source
    inner = source.producer
    if inner is None or type(inner) is not type(op):
        return None
    return checked(build, op.remake(inner.operands, op.result_types))


@canonical
def absorb_casts(op: _Indifferent, build: Builder) -> Outcome:
    """An op whose result does not depend on static sizes skips a cast that only hides sizes.

    These ops are `dim`, `rank`, `tensor.concat`, `tensor.reshape`, and memref's `copy`,
    `dma_start`, `view` and `extract_aligned_pointer_as_index`.

    Before: memref.copy memref.cast(%a : memref<8xf32> to memref<?xf32>), %b
    After:  memref.copy %a, %b
    """
    operands = tuple(map(strip_cast, op.operands))
    if operands == op.operands:
        return None
    return checked(build, op.remake(operands, op.result_types))


@canonical
def access_before_cast(op: ElementAccess, build: Builder) -> Outcome:
    """An op that accesses one element uses the ranked value behind a cast.

    For `tensor.insert`, see `update-before-cast`.

    Before: tensor.extract tensor.cast(%t)[%i]
    After:  tensor.extract %t[%i]
    """
    container = op.container
    source = before_cast(container)
    if source is container or isinstance(op, tensor.Insert):
        return None
    return _swap_operand(op, op.operands.index(container), build)


@canonical
def use_memory_before_cast(op: memref.Dealloc | memref.ReinterpretCast, build: Builder) -> Outcome:
    """A `memref.dealloc` or `memref.reinterpret_cast` uses the ranked memref behind a cast.

    Before: memref.dealloc memref.cast(%m)
    After:  memref.dealloc %m
    """
    return before_cast(op.operands[0]) is not op.operands[0] and _swap_operand(op, 0, build)


def _swap_operand(op: Operation, index: int, build: Builder) -> bool:
    build.set_operand(op, index, before_cast(op.operands[index]))
    return True

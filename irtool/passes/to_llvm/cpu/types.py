"""What stands for each type on a CPU, as in MLIR's calling convention.

Inside a function, a vector is held as its elements, a complex number as its two parts, and a memref
as the members of its descriptor. Those slots are packed only where a value leaves the function.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from irtool.dialects.llvm.types import Array, LlvmType, Pointer, Struct
from irtool.ir.types import (
    BF16,
    INDEX,
    AnyMemRef,
    ComplexType,
    FunctionType,
    MemRefType,
    TensorType,
    Type,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
)
from irtool.passes.to_llvm.code import Refused, held_number

POINTER = Pointer()
_MOST_LANES = 1 << 16


def slot_types(type: Type) -> list[Type]:
    match type:
        case MemRefType():
            if type.strides_and_offset() is None:
                raise Refused(f"the layout of {type} is not strided")
            return [POINTER, POINTER, *[held_number(INDEX)] * (1 + 2 * type.rank)]
        case UnrankedMemRefType():
            return [held_number(INDEX), POINTER]
        case VectorType():
            count = prod(size or 0 for size in type.shape)
            if any(type.scalable) or count > _MOST_LANES:
                raise Refused(f"{type} is scalable, or has more than {_MOST_LANES} elements")
            return slot_types(type.element) * count
        case ComplexType():
            return [held_number(type.element)] * 2
        case TensorType() | UnrankedTensorType():
            raise Refused(f"it has a {type}; run --one-shot-bufferize first")
    return [type if isinstance(type, LlvmType) else held_number(type)]


def converted(type: Type) -> Type:
    """The one type in which a value is stored, or handed to an op of the llvm dialect."""
    slots = slot_types(type)
    match type:
        case MemRefType():
            return Struct((*slots[:3], *[Array(type.rank, slots[2])] * (2 if type.rank else 0)))
        case UnrankedMemRefType():
            return Struct(tuple(slots))
        case ComplexType():
            return Struct((converted(type.element),) * 2)
        case VectorType():
            *outer, last = [size or 0 for size in type.shape] or [1]
            nested: Type = VectorType([last], converted(type.element))
            for size in reversed(outer):
                nested = Array(size, nested)
            return nested
    return BF16 if type is BF16 else slots[0]


def argument_types(type: Type) -> list[Type]:
    """A memref is passed as the members of its descriptor."""
    return slot_types(type) if isinstance(type, AnyMemRef) else [converted(type)]


def packed_results(types: Sequence[Type]) -> list[Type]:
    """A function has at most one result."""
    results = [converted(type) for type in types]
    return [Struct(tuple(results))] if len(results) > 1 else results


def converted_signature(signature: FunctionType) -> FunctionType:
    inputs = [each for type in signature.inputs for each in argument_types(type)]
    return FunctionType(inputs, packed_results(signature.results))

"""Which work-item holds which element of a tile, and in what type.

In a work-group of T items, item t holds the elements t, t + T, ... of the row-major order, one in
each of its *slots*. A tile of N < T elements has one slot, which holds element t mod N. Every item
holds every scalar. All sizes are powers of two, so an element's index is a row of bits: the low
ones name the item, and the rest the slot.

The slots of a block pointer hold its base, and then its shape, its strides and its offsets.
"""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import llvm, tt
from irtool.dialects.tt.pointers import GLOBAL
from irtool.ir.types import (
    I1,
    I8,
    I16,
    I32,
    I64,
    INDEX,
    FloatType,
    TensorType,
    Type,
    element_of,
)
from irtool.passes.to_llvm.code import Refused, held_number

LOCAL_POINTER = llvm.types.Pointer(3)

_MOST_SLOTS = 1024
_INTEGERS = (I1, I8, I16, I32, I64, INDEX)
_SPACES = range(4)
_CONSTANT = ("constant", 4)


def held_type(type: Type) -> Type:
    """The LLVM type of a scalar, or of each element of a tile."""
    element = element_of(type) if isinstance(type, TensorType) else type
    if element in _INTEGERS or isinstance(element, FloatType):
        return held_number(element)
    space = element.space if isinstance(element, tt.Pointer) else None
    # A device's constant memory is small, and any buffer can be passed as global memory.
    space = GLOBAL if space in _CONSTANT else space
    if not isinstance(space, int) or space not in _SPACES or tt.pointee_of(element) is None:
        raise Refused(f"OpenCL has no type for {element}")
    return llvm.types.Pointer(space)


def stored_type(held: Type) -> Type:
    """What stands for a value of type `held` in memory."""
    if llvm.types.address_space(held) is not None:
        return I64
    return I8 if held is I1 else held


def struct_of(members: Sequence[Type]) -> Type:
    """Pointers go in as integers: in a struct, LLVM's SPIR-V back end gives them the wrong type."""
    return llvm.types.Struct(
        tuple([I64 if isinstance(member, llvm.types.Pointer) else member for member in members])
    )


def dimension_bits(type: Type) -> Sequence[range]:
    """For each dimension, the bits of an element's index that count along it."""
    spans, low = [], 0
    for size in reversed(type.shape) if isinstance(type, TensorType) else ():
        if size is None or size.bit_count() != 1:
            raise Refused(f"the sizes of {type} are not all powers of two")
        spans.append(range(low, low := low + size.bit_length() - 1))
    return spans[::-1]


def index_bits(type: Type) -> int:
    return sum(map(len, dimension_bits(type)))


class WorkGroup:
    def __init__(self, warps: int, threads_per_warp: int) -> None:
        self.threads_per_warp = threads_per_warp
        self.size = warps * threads_per_warp
        self.bits = self.size.bit_length() - 1

    def slots(self, type: Type) -> int:
        if block := tt.block_of(type):
            return 1 + 3 * block.rank
        count = 1 << max(0, index_bits(type) - self.bits)
        if count > _MOST_SLOTS:
            raise Refused(
                f"each work-item would hold {count} elements of {type}, "
                f"and the limit is {_MOST_SLOTS}; raise num-warps"
            )
        return count

    def slot_types(self, types: Sequence[Type]) -> list[Type]:
        return [held for type in types for held in self._slot_types(type)]

    def _slot_types(self, type: Type) -> list[Type]:
        if isinstance(type, tt.Pointer) and (block := tt.block_of(type)):
            self.slots(block)
            return [held_type(type.replace(pointee=block.element)), *[I64] * 3 * block.rank]
        return [held_type(type)] * self.slots(type)

    def packed_type(self, type: Type) -> Type:
        """The one type in which a value enters or leaves a function."""
        is_tile = isinstance(type, TensorType) or tt.block_of(type)
        return struct_of(self.slot_types([type])) if is_tile else held_type(type)

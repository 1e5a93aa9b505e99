"""`!tt.ptr`, and the comparison of types that Triton's ops share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irtool.ir.constraints import Constraint, instance_of
from irtool.ir.core import Operation
from irtool.ir.traits import require_types
from irtool.ir.types import DialectType, FloatType, IntegerType, TensorType, Type, element_of

GLOBAL = 1


class Pointer(DialectType, name="tt.ptr"):
    pointee: Type
    space: int | str = GLOBAL
    """Older releases number the address spaces, and newer ones name them."""

    syntax = "`<` $pointee (`,` $space^)? `>`"
    lenient = True

    def normalized(self) -> Self:
        return self.replace(space=GLOBAL) if self.space == "global" else self


def is_pointer(type: Type) -> bool:
    return isinstance(type, Pointer)


def pointee_of(type: Type) -> Type | None:
    """What a pointer, or each in a tensor of them, points to; None unless that is a scalar."""
    match element_of(type):
        case Pointer(IntegerType(sign="") | FloatType() | Pointer() as pointee):
            return pointee
    return None


def block_of(type: Type) -> TensorType | None:
    """What a block pointer points to."""
    match type:
        case Pointer(TensorType(is_static=True) as block):
            return block
    return None


POINTER = instance_of("a pointer", Pointer)
BLOCK_POINTER: Constraint[Pointer] = Constraint(
    "a pointer to a block", lambda type: block_of(type) is not None
)


def shape_of(type: Type) -> tuple[int, ...]:
    """The sizes of a tile; none for a scalar."""
    return tuple([size or 0 for size in type.shape]) if isinstance(type, TensorType) else ()


def with_element(type: Type, element: Type) -> Type:
    return type.with_element(element) if isinstance(type, TensorType) else element


def loaded_type(pointers: Type) -> Type | None:
    """The type of what a load through `pointers` gives, if they point to scalars or a block."""
    pointee = pointee_of(pointers)
    return with_element(pointers, pointee) if pointee else block_of(pointers)


def require_alike(op: Operation, what: str, given: Sequence[Type], wanted: Sequence[Type]) -> None:
    """The types must be equal but for their layouts, whose rules differ between releases."""
    if list(map(_without_layout, given)) != list(map(_without_layout, wanted)):
        require_types(op, what, given, wanted)


def _without_layout(type: Type) -> Type:
    if isinstance(type, Pointer):
        return type.replace(pointee=_without_layout(type.pointee))
    return TensorType(type.shape, type.element) if isinstance(type, TensorType) else type

"""Constraints and rules that several memref ops share."""

from __future__ import annotations

from irtool.dialects.memref.layouts import has_identity_layout
from irtool.ir.attributes import OpaqueAttr
from irtool.ir.constraints import Constraint
from irtool.ir.core import Operation
from irtool.ir.fields import OptionalAttr
from irtool.ir.kinds import integer
from irtool.ir.types import AnyMemRef, MemRefType, Type


def has_foreign_layout(type: Type) -> bool:
    """Only the dialect of such a layout could check a rule about it, so the rule counts as met."""
    return isinstance(type, MemRefType) and isinstance(type.layout, OpaqueAttr)


STRIDED_MEMREF: Constraint[MemRefType] = Constraint(
    "a strided memref",
    lambda type: (
        isinstance(type, MemRefType)
        and (type.strides_and_offset() is not None or has_foreign_layout(type))
    ),
)


def require_same_space(op: Operation, left: AnyMemRef, right: AnyMemRef) -> None:
    if left.memory_space is not right.memory_space:
        raise op.error(f"needs one memory space in {left} and {right}")


def require_identity_layouts(op: Operation, *types: AnyMemRef) -> None:
    for type in types:
        if isinstance(type, MemRefType) and not has_identity_layout(type):
            raise op.error(f"needs the identity layout, but {type} has another")


def require_power_of_two(op: Operation, alignment: int) -> None:
    if alignment <= 0 or alignment.bit_count() != 1:
        raise op.error(f"needs an alignment that is a power of two, but has {alignment}")


class Aligned(Operation):
    """May state that its address is a multiple of `alignment` bytes."""

    alignment = OptionalAttr(integer())

    def verify_signature(self) -> None:
        if self.alignment is not None:
            require_power_of_two(self, self.alignment)

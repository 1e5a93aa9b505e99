"""Reads `!tt.ptr<...>`, which stays an opaque type so that it prints as it came."""

from __future__ import annotations

import re
from collections.abc import Sequence

from irtool.ir.core import Operation
from irtool.ir.floats import FORMATS
from irtool.ir.traits import require_types
from irtool.ir.types import FloatType, IntegerType, OpaqueType, TensorType, Type, element_of

_POINTER = re.compile(r"!tt\.ptr<(?:i(\d{1,3})|(\w+)|(!tt\.ptr<[^<>]*>))(?:, [^<>]*)?>")


def is_pointer(type: Type) -> bool:
    return isinstance(type, OpaqueType) and type.text.startswith("!tt.ptr<")


def pointee_of(type: Type) -> Type | None:
    """What a pointer, or each in a tensor of them, points to; None unless that is a scalar."""
    pointer = element_of(type)
    match = _POINTER.fullmatch(pointer.text) if isinstance(pointer, OpaqueType) else None
    if match is None:
        return None
    width, name, inner_pointer = match.groups()
    if width:
        return IntegerType(int(width))
    if inner_pointer:
        return OpaqueType(inner_pointer)
    return FloatType(name) if name in FORMATS else None


def with_element(type: Type, element: Type) -> Type:
    return type.with_element(element) if isinstance(type, TensorType) else element


def loaded_type(pointers: Type) -> Type | None:
    """The type of what a load through `pointers` gives, if they point to scalars."""
    pointee = pointee_of(pointers)
    return pointee and with_element(pointers, pointee)


def may_be_equal(first: Type, second: Type) -> bool:
    """Whether Triton could take the two for one type: its own can be spelled in several ways."""
    if isinstance(first, TensorType) and isinstance(second, TensorType):
        return first.shape == second.shape and may_be_equal(first.element, second.element)
    return first is second or (isinstance(first, OpaqueType) and isinstance(second, OpaqueType))


def require_alike(op: Operation, what: str, given: Sequence[Type], wanted: Sequence[Type]) -> None:
    if len(given) != len(wanted) or not all(map(may_be_equal, given, wanted)):
        require_types(op, what, given, wanted)

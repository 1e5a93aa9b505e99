"""Scalars as compiled code holds them: a bool for an i1, a signed int, or a float.

An undefined one stays a `Data`, on which arithmetic raises. A struct is a tuple of these.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from irtool.dialects.llvm import types as llvm
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import dtype_of, is_integer
from irtool.ir.types import F32, F64, Type, bit_width

QUIET_BIT = 1 << 22
"""Clear in a signalling NaN of f32, which a Python float would not give back as it came."""
_MOST_MEMBERS = 16


def is_plain(type: Type) -> bool:
    if is_integer(type):
        return 0 < bit_width(type) <= 64
    if isinstance(type, llvm.Array):
        return type.length <= _MOST_MEMBERS and is_plain(type.element)
    if isinstance(type, llvm.Struct):
        return type.members is not None and all(map(is_plain, type.members))
    return type in (F32, F64) or isinstance(type, llvm.Pointer)


def unboxed(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(unboxed, value))
    if not isinstance(value, Data) or value.undefined is not None or value.shape:
        return value
    number = value.array.item()
    if number != number and value.array.itemsize == 4:
        return number if value.array.view(np.uint32) & QUIET_BIT else value
    return number


def boxer(type: Type) -> Callable[[Any], Any]:
    """Undoes `unboxed` for the values of a plain type."""
    if isinstance(type, llvm.Array | llvm.Struct):
        members = list(map(boxer, llvm.members_of(type)))
        return lambda value: tuple([box(each) for box, each in zip(members, value, strict=True)])
    make = dtype_of(type).type
    return lambda value: Data(make(value)) if isinstance(value, int | float) else value
